package dev.ticketlock.standalone.node;

import dev.ticketlock.server.front.Wire;
import dev.ticketlock.server.log.CommandLog;
import java.util.Map;

/** What differs between one node and a cluster member. The front and the admin port are the same for both. */
public interface NodeMode extends AutoCloseable {
    CommandLog log();

    /** Any thread may ask. It never blocks. */
    Readiness readiness();

    /**
     * The mode's own part of the status, in order and named in camel case. A value is a string, a number, a boolean, or
     * a list of such maps. Any thread may ask. It never blocks.
     */
    Map<String, Object> status();

    /** Further admin actions, by name. */
    default Map<String, AdminAction> actions() {
        return Map.of();
    }

    /** The second wire. Asked for only if the operator wants it; throws an {@code OperatorException} if it cannot be. */
    Wire ticketingWire();

    /** The first step of a graceful stop, while clients are still served. At most 5 s. */
    default void drain() {}

    /** Called after the server and its log have closed, also if the start failed. */
    @Override
    void close();
}
