package judgeharness;

import java.lang.annotation.Annotation;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Map;
import org.junit.Assert;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs JUnit 4's tests, and those of JUnit 3. */
final class JUnit4 extends RunListener implements Launcher.Version {
    private Events events;
    private String file;
    private boolean isInATest;
    private Throwable thrown;
    private String status;

    @Override
    public void run(Events events, Map<Class<?>, String> files) {
        this.events = events;
        JUnitCore core = new JUnitCore();
        core.addListener(this);
        files.forEach((type, path) -> {
            file = path;
            boolean isWanted = events.wanted.isEmpty()
                    || events.wanted.keySet().stream().anyMatch(id -> id.startsWith(type.getName()));
            if (isWanted && holdsTests(type)) {
                Request all = Request.aClass(type);
                tellOf(all.getRunner().getDescription());
                boolean hasOne = new Wanted().shouldRun(all.getRunner().getDescription());
                if (hasOne) {
                    core.run(events.wanted.isEmpty() ? all : all.filterWith(new Wanted()));
                }
            }
        });
        events.tripwire(() -> Assert.assertEquals(1, 2), () -> Assert.assertEquals("a", "b"),
                () -> Assert.assertTrue(false), () -> Assert.assertFalse(true), () -> Assert.assertNull(""));
    }

    private void tellOf(Description test) {
        if (test.isTest() && test.getMethodName() != null) {
            String status = test.getAnnotation(org.junit.Ignore.class) == null ? "error" : "skipped";
            events.report("has", null, status, "id", idOf(test), "file", file, "class", test.getClassName());
        }
        test.getChildren().forEach(this::tellOf);
    }

    /** A class that only lists others is left out, since they would run twice. */
    private static boolean holdsTests(Class<?> type) {
        RunWith runWith = type.getAnnotation(RunWith.class);
        boolean isNested = type.getEnclosingClass() != null;
        if (Modifier.isAbstract(type.getModifiers()) || isNested && isRunByItsOuterClass(type)) {
            return false;
        } else if (runWith != null) {
            return runWith.value() != org.junit.runners.Suite.class;
        }
        return junit.framework.TestCase.class.isAssignableFrom(type)
                || Arrays.stream(type.getMethods()).anyMatch(one -> one.isAnnotationPresent(org.junit.Test.class));
    }

    private static boolean isRunByItsOuterClass(Class<?> type) {
        RunWith runWith = type.getEnclosingClass().getAnnotation(RunWith.class);
        return runWith != null && runWith.value().getSimpleName().equals("Enclosed");
    }

    private static String idOf(Description test) {
        return Events.asId(test.getClassName() + "." + test.getMethodName());
    }

    private final class Wanted extends Filter {
        @Override
        public boolean shouldRun(Description test) {
            return events.wanted.isEmpty() || events.wanted.containsKey(idOf(test))
                    || test.getChildren().stream().anyMatch(this::shouldRun);
        }

        @Override
        public String describe() {
            return "the tests that were asked for";
        }
    }

    @Override
    public void testStarted(Description test) {
        isInATest = !"initializationError".equals(test.getMethodName());
        thrown = null;
        status = null;
        if (isInATest) {
            events.start(idOf(test));
        }
    }

    @Override
    public void testFailure(Failure failure) {
        if (!isInATest) {
            String name = failure.getDescription().getClassName();
            events.report("broken", failure.getException(), null, "file", file, "class", name);
        } else if (thrown == null) {
            thrown = failure.getException();
        }
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        status = "skipped";
        if (!isInATest) {
            events.report("left-out", failure.getException(), status, "id", failure.getDescription().getClassName());
        }
    }

    @Override
    public void testIgnored(Description test) {
        events.report("end", null, "skipped", "id", test.getMethodName() == null ? test.getClassName() : idOf(test));
    }

    @Override
    public void testFinished(Description test) {
        if (isInATest) {
            Annotation[] marks = test.getAnnotations().toArray(new Annotation[0]);
            events.report("end", marks, thrown, status, "id", idOf(test), "file", file, "class", test.getClassName());
        }
        isInATest = false;
    }
}
