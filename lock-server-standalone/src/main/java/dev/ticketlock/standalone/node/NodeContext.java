package dev.ticketlock.standalone.node;

import dev.ticketlock.protocol.Address;
import io.micrometer.core.instrument.MeterRegistry;
import java.nio.file.Path;
import java.util.function.Consumer;

/**
 * What every mode is given.
 *
 * @param listen where clients connect
 * @param tokenFloor new tokens are above this; 0 if the operator gave none
 * @param fatal logs a line and ends the process at once with exit code 1
 */
public record NodeContext(
        Path dataDir,
        Address listen,
        long tokenFloor,
        boolean insecure,
        MeterRegistry meters,
        Consumer<String> fatal) {}
