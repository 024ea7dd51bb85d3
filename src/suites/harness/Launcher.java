package judgeharness;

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
                files.put(found, arguments[at]);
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

    private static Class<?> load(String name) {
        try {
            return Class.forName(name, false, Launcher.class.getClassLoader());
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }
}
