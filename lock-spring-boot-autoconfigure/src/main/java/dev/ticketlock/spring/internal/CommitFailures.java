package dev.ticketlock.spring.internal;

import java.sql.SQLException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.transaction.UnexpectedRollbackException;

/** Tells a commit that the database refused from one that may still land. */
final class CommitFailures {
    /** SQLSTATE classes: bad data, a broken constraint, a rolled-back transaction, an error raised by a trigger. */
    private static final Set<String> REFUSALS = Set.of("22", "23", "40", "P0");

    private static final String COMPLETION_UNKNOWN = "40003";
    private static final int MAX_CAUSES = 32;

    private CommitFailures() {}

    /** The database's own code decides. Without one, only Spring's exceptions for a refusal count. */
    static boolean isClearRefusal(@Nullable Throwable failure) {
        boolean refused = false;
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
            if (cause instanceof SQLException sql && sql.getSQLState() != null) {
                return isRefusal(sql.getSQLState());
            }
            refused |= cause instanceof ConcurrencyFailureException
                    || cause instanceof DataIntegrityViolationException
                    || cause instanceof UnexpectedRollbackException;
            cause = cause.getCause();
        }
        return refused;
    }

    private static boolean isRefusal(String sqlState) {
        return REFUSALS.stream().anyMatch(sqlState::startsWith) && !sqlState.equals(COMPLETION_UNKNOWN);
    }
}
