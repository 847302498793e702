package dev.ticketlock.spring.internal;

import org.jspecify.annotations.Nullable;

/** A setting or an annotation that cannot work. At startup, Boot prints the problem and the remedy. */
public final class LockConfigurationException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    private final String problem;
    private final String remedy;

    public LockConfigurationException(String problem, String remedy) {
        this(problem, remedy, null);
    }

    public LockConfigurationException(String problem, String remedy, @Nullable Throwable cause) {
        super(problem + ". " + remedy, cause);
        this.problem = problem;
        this.remedy = remedy;
    }

    public String problem() {
        return problem;
    }

    public String remedy() {
        return remedy;
    }
}
