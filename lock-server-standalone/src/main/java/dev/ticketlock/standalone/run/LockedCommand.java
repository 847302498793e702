package dev.ticketlock.standalone.run;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.ticketlock.client.ReleaseResult;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.protocol.Printable;
import dev.ticketlock.standalone.config.OperatorException;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Runs a command for as long as a ticket allows, and releases it only once every process of the command has ended. */
final class LockedCommand {
    static final String TOKEN_VARIABLE = "TICKETLOCK_TOKEN";
    private static final Duration MAX_TERM_PERIOD = Duration.ofSeconds(5);
    private static final Duration MAX_KILL_PERIOD = Duration.ofSeconds(1);

    private final List<String> command;
    private final Duration termPeriod;
    private final Duration killPeriod;

    /** The end of the lease is set aside: first a period after SIGTERM, then one after SIGKILL. */
    LockedCommand(List<String> command, Duration lease) {
        this.command = command;
        this.termPeriod = shorter(MAX_TERM_PERIOD, lease.dividedBy(5));
        this.killPeriod = shorter(MAX_KILL_PERIOD, lease.dividedBy(5));
    }

    /** Returns the command's exit code, also when {@code stop} ended it. */
    int run(Ticket ticket, CompletableFuture<?> stop) {
        ProcessTree tree = start(ticket);
        CompletableFuture<Integer> exit = tree.exit();
        long workNanos = ticket.remaining().minus(termPeriod).minus(killPeriod).toNanos();
        boolean outOfTime = CompletableFuture.anyOf(exit, stop)
                .thenApply(first -> false)
                .completeOnTimeout(true, workNanos, NANOSECONDS)
                .join();

        if (!tree.terminate(shorter(termPeriod, ticket.remaining().minus(killPeriod))) && !tree.kill(MAX_TERM_PERIOD)) {
            throw new OperatorException("A process of the command could not be stopped, and may outlast the lease");
        }
        boolean overran = ticket.remaining().isZero();
        ReleaseResult released = ticket.release();
        // NOT_HELD is no sign of an overrun: it also answers a retry, and comes from a server that crashed meanwhile.
        if (overran) {
            throw new OperatorException(
                    RunCommand.OUT_OF_TIME,
                    "The lease was over before the command was seen to end: it may have run without the lock");
        }
        if (released == ReleaseResult.UNCONFIRMED) {
            System.err.println(
                    "ticketlock: The server did not confirm the release: the key may stay taken until the lease ends");
        }
        if (outOfTime) {
            throw new OperatorException(
                    RunCommand.OUT_OF_TIME,
                    "Stopped the command, as its lease was about to end. Raise --lease, or split the work");
        }
        return exit.join();
    }

    private ProcessTree start(Ticket ticket) {
        try {
            return new ProcessTree(command, Map.of(TOKEN_VARIABLE, String.valueOf(ticket.token())));
        } catch (IOException e) {
            ticket.close();
            throw new OperatorException(RunCommand.CANNOT_START, Printable.of(String.valueOf(e.getMessage())));
        }
    }

    private static Duration shorter(Duration one, Duration other) {
        return Collections.min(List.of(one, other));
    }
}
