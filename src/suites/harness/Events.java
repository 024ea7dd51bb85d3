package judgeharness;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** The plan that `judge` gave, and the events that go back to it. */
final class Events {
    private static final int LONGEST_TEXT = 4000;
    private static final int MOST_FRAMES = 8;
    private static final String NOT_THEIRS =
            "(org\\.junit|junit|org\\.opentest4j|org\\.hamcrest|judgeharness|java|jdk|sun|com\\.sun)\\..*";

    private final FileOutputStream channel = new FileOutputStream(FileDescriptor.out);
    /** Stands for standard output, so that closing that does not close the channel. */
    private final PrintStream printed = new PrintStream(channel, true, "UTF-8") {
        @Override
        public void close() {
            flush();
        }
    };
    private final String secret;
    private final boolean stopsAtAFailure = Files.exists(Paths.get("..", "judge", "stop-at-a-failure"));
    private final Path notToRun = Paths.get("..", "judge", "not-to-run");
    private final List<String> idsNotToRun = Files.exists(notToRun) ? Files.readAllLines(notToRun) : null;
    /** The id of each test to run, and its selector. With none, all run. */
    final Map<String, String> wanted = new LinkedHashMap<>();

    /** It has to be made before any of the submission is loaded. */
    Events() throws IOException {
        Path plan = Paths.get("..", "judge", "plan");
        List<String> lines = Files.readAllLines(plan);
        Files.delete(plan);
        System.setOut(printed);
        secret = lines.get(0);
        for (String line : lines.subList(1, lines.size())) {
            String[] idAndSelector = line.split("\t", 2);
            wanted.put(idAndSelector[0], idAndSelector[1]);
        }
    }

    /** `judge` has a test's method read the property, where one of its rows is not to run. */
    void start(String id) {
        if (idsNotToRun != null) {
            System.setProperty("judge.is-not-to-run", String.valueOf(idsNotToRun.contains(id)));
        }
        emit("start", quote(id));
    }

    /** `fields` are names and values in turn. */
    void report(String event, Throwable thrown, String status, String... fields) {
        report(event, new Annotation[0], thrown, status, fields);
    }

    /** `marks` are the annotations of the test's method. */
    synchronized void report(String event, Annotation[] marks, Throwable thrown, String status, String... fields) {
        StringJoiner json = new StringJoiner(",", "{", "}");
        for (Annotation mark : marks) {
            if (mark.annotationType().getSimpleName().equals("GradedTest")) {
                addGrading(mark, json);
            }
        }
        for (int at = 0; at < fields.length; at += 2) {
            json.add(quote(fields[at]) + ":" + quote(fields[at + 1]));
        }
        status = status != null ? status : statusOf(thrown);
        json.add("\"status\":" + quote(status));
        if (thrown != null) {
            while (thrown instanceof ExceptionInInitializerError && thrown.getCause() != null) {
                thrown = thrown.getCause();
            }
            json.add("\"kind\":" + quote(thrown.getClass().getSimpleName()));
            json.add("\"message\":" + quote(thrown.getMessage() == null ? "" : thrown.getMessage()));
            json.add("\"trace\":" + quote(traceOf(thrown)));
        }
        emit(event, json.toString());
        // A test that has timed out may still be running, and would be charged to the next ones.
        boolean isLast = status.equals("timed-out") || stopsAtAFailure && !status.matches("passed|skipped");
        if (isLast && event.equals("end")) {
            Runtime.getRuntime().halt(0);
        }
    }

    /** Each library has a `@GradedTest` of its own, so it is known by its name. */
    private static void addGrading(Annotation mark, StringJoiner json) {
        Object weight = 1;
        for (Method element : mark.annotationType().getDeclaredMethods()) {
            Object value;
            try {
                element.setAccessible(true);
                value = element.invoke(mark);
            } catch (ReflectiveOperationException error) {
                throw new IllegalStateException(error);
            }
            if (value instanceof Number && element.getName().matches("max_?[sS]core|points")) {
                weight = value;
            } else if (element.getName().equals("visibility")) {
                boolean isVisible = value.toString().equalsIgnoreCase("visible");
                // A default is no reason to show a test of a hidden group.
                if (!isVisible || !value.equals(element.getDefaultValue())) {
                    json.add("\"visible\":" + isVisible);
                }
            }
        }
        json.add("\"weight\":" + weight);
    }

    private static String statusOf(Throwable thrown) {
        if (thrown == null) {
            return "passed";
        }
        String said = thrown.getClass().getSimpleName() + " " + thrown.getMessage();
        if (said.matches("(?s)(TestTimedOutException|(TimeoutException|AssertionFailedError) .*timed out after).*")) {
            return "timed-out";
        }
        return thrown instanceof AssertionError ? "failed" : "error";
    }

    private static String traceOf(Throwable thrown) {
        StringJoiner trace = new StringJoiner("\n");
        int count = 0;
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (!frame.getClassName().matches(NOT_THEIRS) && count++ < MOST_FRAMES) {
                trace.add("at " + frame);
            }
        }
        return trace.toString();
    }

    synchronized void emit(String event, String json) {
        printed.flush();
        try {
            channel.write(("\n" + secret + "{\"" + event + "\":" + json + "}\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** Sees that each of these false claims fails. */
    void tripwire(Runnable... claims) {
        for (Runnable claim : claims) {
            try {
                claim.run();
            } catch (AssertionError expected) {
                continue;
            }
            emit("tampering", quote("it replaces JUnit's assertions, so no test counts"));
        }
    }

    static String asId(String name) {
        return name.replaceAll("[\t\r\n]", " ");
    }

    static String quote(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char c : text.substring(0, Math.min(text.length(), LONGEST_TEXT)).toCharArray()) {
            boolean isPlain = c >= ' ' && c != '"' && c != '\\';
            quoted.append(isPlain ? String.valueOf(c) : String.format("\\u%04x", (int) c));
        }
        return quoted.append('"').toString();
    }
}
