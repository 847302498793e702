package dev.ticketlock.verification.bench.server;

import dev.ticketlock.verification.process.ChildProcess;
import dev.ticketlock.verification.process.Ports;
import dev.ticketlock.verification.process.Waiting;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** What the replicated peers have in common. */
final class Ensemble {
    static final int SIZE = 3;

    private Ensemble() {}

    static List<Integer> freePorts() {
        return IntStream.range(0, SIZE).mapToObj(member -> Ports.free()).toList();
    }

    /** Waits for a leader and gives clients its address. That spares them a forwarding hop, as ours are spared. */
    static Server atLeader(
            List<ChildProcess> members, List<Long> jvmPids, List<Integer> clientPorts, IntPredicate leadsOnPort) {
        int port = Waiting.forValue("a leader", Waiting.PATIENCE, () -> {
            members.forEach(member -> member.exit().ifPresent(exit -> {
                throw new IllegalStateException(exit);
            }));
            return clientPorts.stream().filter(leadsOnPort::test).findAny();
        });
        return new Server(Ports.address(port), jvmPids, () -> members.forEach(ChildProcess::close));
    }
}
