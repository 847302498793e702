package dev.ticketlock.autoconfigure;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;

/** The {@code ticketlock.*} settings. */
@ConfigurationProperties("ticketlock")
public class TicketLockProperties {
    /** The lock server, or the nodes of one cluster, as host:port. The port defaults to 5225. */
    private List<String> addresses = new ArrayList<>();

    /** Secret that the server expects, of at least 16 bytes. */
    private @Nullable String authToken;

    /** Text put before every key, to keep applications or environments on one server apart. */
    private String keyPrefix = "";

    /** How long a call waits for its lock, up to 255 seconds. */
    private Duration maxWait = Duration.ofSeconds(5);

    /** When the server frees a key that was not released, 1 to 250 seconds. Raised to cover a lock's budget. */
    private Duration lease = Duration.ofSeconds(30);

    /** Least time that must remain of the lease when the work starts, if its transaction has no timeout. */
    private Duration minWorkBudget = Duration.ofSeconds(5);

    /** Least time that must remain of the lease for a transaction to commit. */
    private Duration commitMargin = Duration.ofMillis(250);

    /** Order of the lock's advice. It must be lower than that of the transaction advice. */
    private int adviceOrder = 1000;

    private final Ssl ssl = new Ssl();
    private final Embedded embedded = new Embedded();
    private final Fence fence = new Fence();

    public List<String> getAddresses() {
        return addresses;
    }

    public void setAddresses(List<String> addresses) {
        this.addresses = addresses;
    }

    public @Nullable String getAuthToken() {
        return authToken;
    }

    public void setAuthToken(@Nullable String authToken) {
        this.authToken = authToken;
    }

    public String getKeyPrefix() {
        return keyPrefix;
    }

    public void setKeyPrefix(String keyPrefix) {
        this.keyPrefix = keyPrefix;
    }

    public Duration getMaxWait() {
        return maxWait;
    }

    public void setMaxWait(Duration maxWait) {
        this.maxWait = maxWait;
    }

    public Duration getLease() {
        return lease;
    }

    public void setLease(Duration lease) {
        this.lease = lease;
    }

    public Duration getMinWorkBudget() {
        return minWorkBudget;
    }

    public void setMinWorkBudget(Duration minWorkBudget) {
        this.minWorkBudget = minWorkBudget;
    }

    public Duration getCommitMargin() {
        return commitMargin;
    }

    public void setCommitMargin(Duration commitMargin) {
        this.commitMargin = commitMargin;
    }

    public int getAdviceOrder() {
        return adviceOrder;
    }

    public void setAdviceOrder(int adviceOrder) {
        this.adviceOrder = adviceOrder;
    }

    public Ssl getSsl() {
        return ssl;
    }

    public Embedded getEmbedded() {
        return embedded;
    }

    public Fence getFence() {
        return fence;
    }

    /** TLS to the server. */
    public static class Ssl {
        /** Name of the SSL bundle that turns on TLS. A key in it is the client's certificate. */
        private @Nullable String bundle;

        public @Nullable String getBundle() {
            return bundle;
        }

        public void setBundle(@Nullable String bundle) {
            this.bundle = bundle;
        }
    }

    /** The server inside the application. */
    public static class Embedded {
        /** Whether to run a lock server on loopback and connect to it. For one instance only. */
        private boolean enabled;

        /** Port of the embedded server. 0 takes a free one. */
        private int port = 0;

        public boolean isEnabled() {
            return enabled;
        }

        public void setEnabled(boolean enabled) {
            this.enabled = enabled;
        }

        public int getPort() {
            return port;
        }

        public void setPort(int port) {
            this.port = port;
        }
    }

    /** The check of tokens in the database. */
    public static class Fence {
        /** Whether every lock is fenced, whatever its own attribute says. */
        private boolean enabled;

        public boolean isEnabled() {
            return enabled;
        }

        public void setEnabled(boolean enabled) {
            this.enabled = enabled;
        }
    }
}
