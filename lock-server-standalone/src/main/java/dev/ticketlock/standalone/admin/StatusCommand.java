package dev.ticketlock.standalone.admin;

import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code status} command. */
@Command(name = "status", description = "Show a server's role, readiness and usage.")
public final class StatusCommand implements Runnable {
    @Spec
    @SuppressWarnings("NullAway.Init")
    private CommandSpec spec;

    @Mixin
    private AdminClient admin = new AdminClient();

    @Option(names = "--json", description = "Print JSON.")
    private boolean json;

    @Override
    public void run() {
        Tables.print(spec.commandLine().getOut(), admin.status(), json);
    }
}
