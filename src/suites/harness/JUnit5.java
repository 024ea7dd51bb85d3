package judgeharness;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Assertions;
import org.junit.platform.commons.support.ReflectionSupport;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs JUnit 5's tests. A test's selector is its unique id. */
final class JUnit5 implements Launcher.Version, TestExecutionListener {
    private Events events;
    private final Map<String, String> fileOfClass = new HashMap<>();
    private final Map<String, String> idOfSelector = new HashMap<>();

    @Override
    public void run(Events events, Map<Class<?>, String> files) {
        this.events = events;
        files.forEach((type, file) -> fileOfClass.put(type.getName(), file));
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
                .filters(EngineFilter.excludeEngines("junit-vintage", "junit-platform-suite"))
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        if (events.wanted.isEmpty()) {
            files.keySet().forEach(type -> request.selectors(DiscoverySelectors.selectClass(type)));
        }
        events.wanted.forEach((id, selector) -> {
            if (!selector.isEmpty()) {
                idOfSelector.put(selector, id);
                request.selectors(DiscoverySelectors.selectUniqueId(selector));
            }
        });
        LauncherFactory.create().execute(request.build(), this);
        events.tripwire(() -> Assertions.assertEquals(1, 2), () -> Assertions.assertEquals("a", "b"),
                () -> Assertions.assertTrue(false), () -> Assertions.assertFalse(true),
                () -> Assertions.assertNull(""));
    }

    /** What a unique id says: `Class$Nested`, then `.method`, then `[2]` for each invocation. */
    private static String[] partsOf(TestIdentifier test) {
        String[] parts = {"", "", ""};
        for (UniqueId.Segment segment : UniqueId.parse(test.getUniqueId()).getSegments()) {
            String value = segment.getValue();
            if (segment.getType().contains("class") && !value.startsWith("#")) {
                parts[0] += parts[0].isEmpty() ? value : "$" + value;
            } else if (value.startsWith("#")) {
                parts[2] += "[" + value.substring(1) + "]";
            } else if (!segment.getType().equals("engine")) {
                parts[1] = "." + value.split("\\(")[0];
            }
        }
        return parts;
    }

    /** Overloaded methods are told apart as `name`, `name (2)` and so on. */
    private String idOf(TestIdentifier test) {
        if (!idOfSelector.containsKey(test.getUniqueId())) {
            String name = Events.asId(String.join("", partsOf(test)));
            String id = name;
            for (int count = 2; idOfSelector.containsValue(id); count++) {
                id = name + " (" + count + ")";
            }
            idOfSelector.put(test.getUniqueId(), id);
        }
        return idOfSelector.get(test.getUniqueId());
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        String[] parts = partsOf(test);
        if (test.isTest()) {
            events.start(idOf(test));
        } else if (!parts[1].isEmpty()) {
            // A method makes the tests, or their arguments.
            String within = Events.quote(String.join("", parts) + "[");
            events.emit("hook", "{\"file\":" + Events.quote(fileOf(parts)) + ",\"within\":" + within + "}");
        }
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        events.report("end", null, "skipped", "id", idOf(test), "message", reason);
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        String[] parts = partsOf(test);
        String file = fileOf(parts);
        Throwable thrown = result.getThrowable().orElse(null);
        String status = result.getStatus() == TestExecutionResult.Status.ABORTED ? "skipped" : null;
        if (test.isTest()) {
            boolean isNamed = !("." + test.getDisplayName()).startsWith(parts[1] + "(");
            events.report("end", marksOf(test), thrown, status, "id", idOf(test), "file", file, "class", parts[0],
                    "selector", test.getUniqueId(), "description", isNamed ? test.getDisplayName() : "");
        } else if (thrown != null) {
            events.report("broken", thrown, status, "file", file, "class", parts[0],
                    "id", parts[1].isEmpty() ? "" : idOf(test));
        } else if (!parts[1].isEmpty()) {
            events.emit("idle", "{}");
        }
    }

    /** The annotations of its method, or of the one that it inherits. */
    private static Annotation[] marksOf(TestIdentifier test) {
        Object source = test.getSource().orElse(null);
        if (!(source instanceof MethodSource)) {
            return new Annotation[0];
        }
        MethodSource method = (MethodSource) source;
        try {
            Class<?> type = Class.forName(method.getClassName(), false, JUnit5.class.getClassLoader());
            return ReflectionSupport.findMethod(type, method.getMethodName(), method.getMethodParameterTypes())
                    .map(Method::getAnnotations).orElse(new Annotation[0]);
        } catch (ClassNotFoundException | RuntimeException notAMethod) {
            return new Annotation[0];
        }
    }

    private String fileOf(String[] parts) {
        return fileOfClass.getOrDefault(parts[0].split("\\$")[0], "");
    }
}
