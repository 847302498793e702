package dev.ticketlock.verification.bench.job;

import dev.ticketlock.verification.bench.server.JdkTools;
import dev.ticketlock.verification.bench.server.Server;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** Records this JVM and the server's until it is closed, into WORKLOAD-client.jfr, WORKLOAD-server1.jfr and so on. */
final class FlightRecording implements AutoCloseable {
    private final Path directory;
    private final Map<Long, Path> filesByPid = new LinkedHashMap<>();

    FlightRecording(Path directory, String workload, Server server) {
        this.directory = directory;
        for (long pid : server.jvmPids()) {
            filesByPid.put(pid, directory.resolve(workload + "-server" + (filesByPid.size() + 1) + ".jfr"));
        }
        filesByPid.put(ProcessHandle.current().pid(), directory.resolve(workload + "-client.jfr"));
        filesByPid.keySet().forEach(pid -> command(pid, "JFR.start", "settings=profile"));
    }

    @Override
    public void close() {
        filesByPid.forEach((pid, file) -> command(pid, "JFR.stop", "filename=\"" + file + "\""));
    }

    private void command(long pid, String command, String option) {
        JdkTools.run(directory, "jcmd", String.valueOf(pid), command, "name=bench", option);
    }
}
