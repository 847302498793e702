package dev.ticketlock.sample;

import static java.util.stream.Collectors.joining;

import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.MethodArgumentNotValidException;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import tools.jackson.core.JacksonException.Reference;
import tools.jackson.databind.exc.MismatchedInputException;

/** Names the fields at fault, which Spring's own answers do not. */
@RestControllerAdvice
@Order(Ordered.HIGHEST_PRECEDENCE)
class InvalidInput {
    @ExceptionHandler
    ProblemDetail outOfRange(MethodArgumentNotValidException failure) {
        String fields = failure.getFieldErrors().stream()
                .map(error -> error.getField() + " " + error.getDefaultMessage())
                .sorted()
                .collect(joining("; "));
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, fields);
    }

    @ExceptionHandler
    ProblemDetail wrongType(MismatchedInputException failure) {
        String field = failure.getPath().stream()
                .map(Reference::getPropertyName)
                .findFirst()
                .orElse("The body");
        return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, field + " is missing or of the wrong type");
    }
}
