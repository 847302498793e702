package dev.ticketlock.sample;

import dev.ticketlock.client.InvalidLockKeyException;
import dev.ticketlock.client.LeaseOverrunException;
import dev.ticketlock.client.LockException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Turns lock failures into HTTP statuses. Their messages name keys and servers, so they go to the log alone. */
@RestControllerAdvice
class LockFailures {
    private static final Logger log = LoggerFactory.getLogger(LockFailures.class);

    /** The work never began, or was rolled back. */
    @ExceptionHandler
    ResponseEntity<ProblemDetail> safeToRepeat(LockException failure) {
        log.warn("A request failed for want of its lock: {}", failure.getMessage());
        return ResponseEntity.of(ProblemDetail.forStatusAndDetail(
                        HttpStatus.SERVICE_UNAVAILABLE, "The shop could not serve this request. Try again."))
                .header(HttpHeaders.RETRY_AFTER, "1")
                .build();
    }

    @ExceptionHandler
    ProblemDetail notSafeToRepeat(LeaseOverrunException failure) {
        log.error("A request finished after its lease had ended", failure);
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.INTERNAL_SERVER_ERROR, "The request took too long. Check its result before repeating it.");
    }

    @ExceptionHandler(InvalidLockKeyException.class)
    ProblemDetail unusableName() {
        return ProblemDetail.forStatusAndDetail(
                HttpStatus.BAD_REQUEST, "A name may not hold control characters, or white space at either end.");
    }
}
