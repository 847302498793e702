package dev.ticketlock.spring.internal;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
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
        for (Throwable cause : causes(failure)) {
            if (cause instanceof SQLException sql && sql.getSQLState() != null) {
                return isRefusal(sql.getSQLState());
            }
            refused |= cause instanceof ConcurrencyFailureException
                    || cause instanceof DataIntegrityViolationException
                    || cause instanceof UnexpectedRollbackException;
        }
        return refused;
    }

    /** A body may catch a failed commit and fail later for another reason, which says nothing about that commit. */
    static boolean cameFromCommit(Throwable failure) {
        return causes(failure).stream()
                .flatMap(cause -> Arrays.stream(cause.getStackTrace()))
                .anyMatch(frame -> frame.getMethodName().equals("doCommit"));
    }

    private static List<Throwable> causes(@Nullable Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .limit(MAX_CAUSES)
                .toList();
    }

    private static boolean isRefusal(String sqlState) {
        return REFUSALS.stream().anyMatch(sqlState::startsWith) && !sqlState.equals(COMPLETION_UNKNOWN);
    }
}
