package dev.ticketlock.standalone;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;

/** The result of a command that was run inside the test's JVM. Not for those that wait for a signal. */
public record Tool(int exitCode, String out, String err) {
    public static Tool run(String... args) {
        return run(Map.of(), args);
    }

    public static Tool run(Map<String, String> variables, String... args) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = Main.commandLine(variables)
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(args);
        return new Tool(exitCode, out.toString(), err.toString());
    }
}
