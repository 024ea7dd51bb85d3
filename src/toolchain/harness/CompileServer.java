import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A javac that stays up. For each byte on its input it compiles what the case folder holds, with a
 * new compiler that knows nothing of the one before. It never runs a student's code.
 */
public class CompileServer {
    /** Smaller than javac's own, so that a source which would overflow that one fails here too. */
    private static final long STACK = 256 * 1024;

    public static void main(String[] args) {
        new Thread(null, () -> serve(args[0], args[1]), "javac", STACK).start();
    }

    private static void serve(String caseFolder, String ownFolder) {
        try {
            reply(0);
            while (System.in.read() >= 0) {
                reply(compile(caseFolder, ownFolder));
            }
        } catch (IOException | Error failure) {
            System.exit(1);
        }
    }

    private static int compile(String caseFolder, String ownFolder) throws IOException {
        // Plug-ins start by themselves from the class path, unless another path is named for them.
        String arguments = "-processorpath\0" + ownFolder + "\0"
                + Files.readString(Path.of(caseFolder, "javac-arguments")).replace("{case}", caseFolder);
        StringWriter messages = new StringWriter();
        int code = com.sun.tools.javac.Main.compile(arguments.split("\0"), new PrintWriter(messages));
        Files.writeString(Path.of(caseFolder, "javac-messages"), messages.toString());
        return code;
    }

    /** A wait status, and no CPU time or memory: the helper holds a build to the clock instead. */
    private static void reply(int code) throws IOException {
        System.out.write(((code << 8) + " 0 0").getBytes(StandardCharsets.US_ASCII));
        System.out.flush();
    }
}
