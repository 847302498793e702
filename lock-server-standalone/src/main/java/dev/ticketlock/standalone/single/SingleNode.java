package dev.ticketlock.standalone.single;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ticketlock.server.front.Wire;
import dev.ticketlock.server.log.CommandLog;
import dev.ticketlock.server.log.DirectLog;
import dev.ticketlock.server.table.Command;
import dev.ticketlock.server.table.LockTable;
import dev.ticketlock.server.table.TableUsage;
import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.node.DataDirectory;
import dev.ticketlock.standalone.node.NodeContext;
import dev.ticketlock.standalone.node.NodeMode;
import dev.ticketlock.standalone.node.Readiness;
import dev.ticketlock.standalone.ticketing.TicketingWire;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One node: restores the table from the state file at its start, and saves it at a clean stop. */
public final class SingleNode implements NodeMode {
    private static final Logger log = LoggerFactory.getLogger(SingleNode.class);

    /** For each of at most two writes in a row: together less than the 5 s after which clients give a server up. */
    private static final Duration DISK_PATIENCE = Duration.ofSeconds(2);

    private final DataDirectory directory;
    private final LockTable table;
    private final Recorder recorder;
    private final ReservingLog commands;

    private SingleNode(DataDirectory directory, long tokenFloor, LongSupplier nanoTime) {
        this.directory = directory;
        StateFile file = new StateFile(directory);
        StateFile.Contents found = directory.isEmpty()
                ? new StateFile.Contents(new Reservation(DirectLog.tokenFloorFromWallClock(), 0), null)
                : file.read();
        this.table = restore(found, tokenFloor);

        // This replaces a saved table, so that a crash can neither revive its locks nor forget how long they may run.
        Reservation reserved = reservationUpTo(Reservation.blockAfter(table.lastToken()));
        try {
            file.write(new StateFile.Contents(reserved, null));
        } catch (IOException e) {
            throw OperatorException.of("Cannot write the state file " + file.path(), e);
        }
        directory.markInUse();
        this.recorder = new Recorder(file::write, reserved, DISK_PATIENCE);
        this.commands = new ReservingLog(table, recorder, nanoTime);
        logStart(found.table() != null);
    }

    /** Throws an {@link OperatorException} if the directory or its state file is unusable. */
    public static SingleNode open(NodeContext context) {
        return open(context.dataDir(), context.tokenFloor(), System::nanoTime);
    }

    static SingleNode open(Path dataDir, long tokenFloor, LongSupplier nanoTime) {
        DataDirectory directory = DataDirectory.open(dataDir, "single");
        try {
            return new SingleNode(directory, tokenFloor, nanoTime);
        } catch (RuntimeException failure) {
            directory.close();
            throw failure;
        }
    }

    @Override
    public CommandLog log() {
        return commands;
    }

    @Override
    public Readiness readiness() {
        int quiet = commands.quietSecondsLeft();
        if (quiet > 0) {
            return Readiness.notReady(
                    "Granting nothing for another " + quiet + " s, as leases from before a crash may still run");
        }
        String problem = recorder.problem();
        return problem == null ? Readiness.ready("Granting locks") : Readiness.notReady(problem);
    }

    @Override
    public Map<String, Object> status() {
        Map<String, Object> status = new LinkedHashMap<>();
        status.put("mode", "single");
        status.put("role", "single");
        status.put("quietSecondsLeft", commands.quietSecondsLeft());
        status.put("quietSecondsAfterCrash", recorder.certain().leaseSeconds());
        return status;
    }

    @Override
    public Wire ticketingWire() {
        return TicketingWire.single();
    }

    /** The event loop has ended, so the table is this thread's. */
    @Override
    public void close() {
        try (directory) {
            table.apply(new Command.DropWaiters(), table.clock(), reply -> {});
            recorder.finish(new StateFile.Contents(reservationUpTo(table.lastToken()), table));
            log.info(
                    "Saved the state for the next start. Held locks: {}",
                    table.usage().grants());
        }
    }

    private static LockTable restore(StateFile.Contents found, long tokenFloor) {
        LockTable table = found.table();
        if (table == null) {
            table = new LockTable();
            table.apply(new Command.RaiseTokens(found.reservation().tokenCeiling()), 0, reply -> {});
            table.apply(new Command.Quiet(SECONDS.toNanos(found.reservation().leaseSeconds())), 0, reply -> {});
        }
        table.apply(new Command.RaiseTokens(tokenFloor), table.clock(), reply -> {});
        return table;
    }

    private Reservation reservationUpTo(long tokenCeiling) {
        return new Reservation(tokenCeiling, Exposure.secondsRoundedUp(table.longestOutstanding()));
    }

    private void logStart(boolean stoppedCleanly) {
        TableUsage usage = table.usage();
        if (directory.isEmpty()) {
            log.info("First start: {} is empty. Tokens start above {}", directory.path(), usage.lastToken());
        } else if (stoppedCleanly) {
            log.info(
                    "Resuming from a clean stop. Held locks: {}. Tokens go on above {}",
                    usage.grants(),
                    usage.lastToken());
        } else {
            log.warn("The last run did not stop cleanly. Tokens go on above {}", usage.lastToken());
        }
        if (!usage.quietLeft().isZero()) {
            log.warn(
                    "Granting nothing for {} s, as leases from before a crash may still run. Acquires queue meanwhile",
                    Exposure.secondsRoundedUp(usage.quietLeft()));
        }
    }
}
