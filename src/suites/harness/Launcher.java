package judgeharness;

import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;

/** Runs the tests of each version of JUnit that has been compiled in. */
public final class Launcher {
    interface Version {
        /** `files` has each class that may hold tests, and the file that it is in. */
        void run(Events events, Map<Class<?>, String> files);
    }

    /** The arguments are files and the names of their classes, in turn. */
    public static void main(String[] arguments) throws Exception {
        Events events = new Events();
        Map<Class<?>, String> files = new LinkedHashMap<>();
        for (int at = 0; at < arguments.length; at += 2) {
            Class<?> found = load(arguments[at + 1]);
            if (found != null) {
                addWithNested(found, arguments[at], files);
            }
        }
        for (String name : new String[] {"judgeharness.JUnit4", "judgeharness.JUnit5"}) {
            Class<?> version = load(name);
            try {
                if (version != null) {
                    ((Version) version.getDeclaredConstructor().newInstance()).run(events, files);
                }
            } catch (Throwable fatal) {
                fatal.printStackTrace();
                Runtime.getRuntime().halt(1);
            }
        }
        events.emit("done", "{}");
        // Threads that the submission has left are not waited for.
        Runtime.getRuntime().halt(0);
    }

    /** JUnit finds an inner class through its outer one, but a static one only if it is named. */
    private static void addWithNested(Class<?> type, String file, Map<Class<?>, String> files) {
        files.put(type, file);
        Class<?>[] nested = type.getDeclaredClasses();
        Arrays.sort(nested, Comparator.comparing(Class::getName));
        for (Class<?> one : nested) {
            if (Modifier.isStatic(one.getModifiers())) {
                addWithNested(one, file, files);
            }
        }
    }

    private static Class<?> load(String name) {
        try {
            return Class.forName(name, false, Launcher.class.getClassLoader());
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }
}
