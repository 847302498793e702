package dev.ticketlock.verification.faults.network;

import dev.ticketlock.verification.process.Waiting;
import java.util.HashSet;
import java.util.Set;

/** Which traffic is held up at present. Processes are named by their ids. */
public final class Cuts {
    private final Set<Direction> bytes = new HashSet<>();
    private final Set<Direction> calls = new HashSet<>();

    private record Direction(String from, String to) {}

    Cuts() {}

    /** Nothing that one sends reaches the other, whichever of them opened the connection. */
    public synchronized void cutBytes(String from, String to) {
        bytes.add(new Direction(from, to));
    }

    /** Connections that one opens to the other carry nothing, as behind a firewall. The other's own still work. */
    public synchronized void cutCalls(String from, String to) {
        calls.add(new Direction(from, to));
    }

    public synchronized void cutBothWays(String one, String other) {
        cutBytes(one, other);
        cutBytes(other, one);
    }

    /** Undoes {@link #cutBothWays}. */
    public synchronized void mend(String one, String other) {
        bytes.remove(new Direction(one, other));
        bytes.remove(new Direction(other, one));
        notifyAll();
    }

    /** What was held up is delivered late, as TCP's retransmissions would be. */
    public synchronized void heal() {
        bytes.clear();
        calls.clear();
        notifyAll();
    }

    /** Waits until bytes may pass on a connection that the caller opened: towards the callee, or back. */
    synchronized void awaitPassage(String caller, String callee, boolean towardsCallee) {
        Direction call = new Direction(caller, callee);
        Direction flow = towardsCallee ? call : new Direction(callee, caller);
        try {
            while (calls.contains(call) || bytes.contains(flow)) {
                wait();
            }
        } catch (InterruptedException e) {
            throw Waiting.interrupted(e);
        }
    }
}
