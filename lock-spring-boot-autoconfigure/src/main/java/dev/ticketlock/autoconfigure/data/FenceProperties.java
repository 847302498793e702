package dev.ticketlock.autoconfigure.data;

import dev.ticketlock.spring.internal.LockConfigurationException;
import dev.ticketlock.spring.internal.fence.SchemaInitialization;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** The upkeep of the fence's table. */
@ConfigurationProperties("ticketlock.fence")
public class FenceProperties {
    /** Far above the longest lease, so that no row is deleted while an earlier holder may still be at work. */
    private static final Duration MIN_RETENTION = Duration.ofHours(1);

    private static final Duration MAX_DURATION = Duration.ofDays(3650);
    private static final Duration MIN_PRUNE_INTERVAL = Duration.ofSeconds(1);

    /** When to create the table ticketlock_fence if it is missing. */
    private SchemaInitialization initializeSchema = SchemaInitialization.EMBEDDED;

    /** How long a key's row is kept after its last use. At least an hour. */
    private Duration retention = Duration.ofDays(1);

    /** How often idle rows are deleted. At least a second, or 0 to leave it to others. */
    private Duration pruneInterval = Duration.ofHours(1);

    public SchemaInitialization getInitializeSchema() {
        return initializeSchema;
    }

    public void setInitializeSchema(SchemaInitialization initializeSchema) {
        this.initializeSchema = initializeSchema;
    }

    public Duration getRetention() {
        return retention;
    }

    public void setRetention(Duration retention) {
        this.retention = retention;
    }

    public Duration getPruneInterval() {
        return pruneInterval;
    }

    public void setPruneInterval(Duration pruneInterval) {
        this.pruneInterval = pruneInterval;
    }

    void validate() {
        requireInRange("retention", retention, MIN_RETENTION, "1h to 3650d");
        if (!pruneInterval.isZero()) {
            requireInRange("prune-interval", pruneInterval, MIN_PRUNE_INTERVAL, "1s to 3650d, or to 0 for no pruning");
        }
    }

    private static void requireInRange(String name, Duration value, Duration least, String range) {
        if (value.compareTo(least) < 0 || value.compareTo(MAX_DURATION) > 0) {
            throw new LockConfigurationException(
                    "ticketlock.fence." + name + " is " + value + ", which is out of range",
                    "Set it, with a unit, to " + range);
        }
    }
}
