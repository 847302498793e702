package dev.ticketlock.standalone.admin;

import static io.netty.handler.codec.http.HttpResponseStatus.BAD_REQUEST;
import static io.netty.handler.codec.http.HttpResponseStatus.FORBIDDEN;
import static io.netty.handler.codec.http.HttpResponseStatus.INTERNAL_SERVER_ERROR;
import static io.netty.handler.codec.http.HttpResponseStatus.METHOD_NOT_ALLOWED;
import static io.netty.handler.codec.http.HttpResponseStatus.NOT_FOUND;
import static io.netty.handler.codec.http.HttpResponseStatus.OK;
import static io.netty.handler.codec.http.HttpResponseStatus.SERVICE_UNAVAILABLE;
import static io.netty.handler.codec.http.HttpResponseStatus.UNAUTHORIZED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ticketlock.protocol.AuthToken;
import dev.ticketlock.protocol.Printable;
import dev.ticketlock.standalone.config.OperatorException;
import dev.ticketlock.standalone.node.AdminAction;
import dev.ticketlock.standalone.node.Readiness;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides the answer to each request on the admin port. Called on that port's only thread. */
final class AdminRoutes {
    static final String ACTION_PREFIX = "/v1/";
    static final String STATUS = ACTION_PREFIX + "status";
    static final int ACTION_SECONDS = 120;
    private static final int READ_SECONDS = 5;
    private static final Logger log = LoggerFactory.getLogger(AdminRoutes.class);

    private final AdminView node;
    private final Supplier<List<AuthToken>> tokens;
    private final Challenges challenges = new Challenges(System::nanoTime);

    AdminRoutes(AdminView node, Supplier<List<AuthToken>> tokens) {
        this.node = node;
        this.tokens = tokens;
    }

    /** Always completes normally, and in bounded time. */
    CompletableFuture<FullHttpResponse> answer(HttpRequest request) {
        return completedFuture(request).thenCompose(this::route).exceptionally(AdminRoutes::failure);
    }

    private CompletableFuture<FullHttpResponse> route(HttpRequest request) {
        if (request.decoderResult().isFailure()) {
            throw new OperatorException("The request is too long, or is not HTTP");
        }
        Map<String, String> parameters = new HashMap<>();
        String path;
        try {
            QueryStringDecoder target = new QueryStringDecoder(request.uri());
            path = target.path();
            target.parameters().forEach((name, values) -> parameters.put(name, values.get(0)));
        } catch (IllegalArgumentException e) {
            throw new OperatorException("The request's address has a bad escape", e);
        }
        AdminAction action =
                path.startsWith(ACTION_PREFIX) ? node.actions().get(path.substring(ACTION_PREFIX.length())) : null;
        if (action != null) {
            return act(request, action, parameters);
        }
        return switch (path) {
            case "/health/live" -> within(READ_SECONDS, node.heartbeat().thenApply(beat -> Map.of("status", "UP")));
            case "/health/ready" -> completedFuture(health(node.readiness()));
            case "/metrics" ->
                node.metrics()
                        .thenApply(text -> response(OK, "text/plain; version=0.0.4; charset=utf-8", text))
                        .orTimeout(READ_SECONDS, SECONDS);
            case STATUS -> within(READ_SECONDS, node.status());
            default ->
                completedFuture(error(
                        NOT_FOUND,
                        "This server has no " + Printable.of(path) + ". It has /health/live, /health/ready, /metrics, "
                                + STATUS + " and the actions " + node.actions().keySet()));
        };
    }

    private CompletableFuture<FullHttpResponse> act(
            HttpRequest request, AdminAction action, Map<String, String> parameters) {
        // Browsers name the origin of every POST. So no web page can act on a loopback server that has no token.
        if (!request.method().equals(HttpMethod.POST)) {
            FullHttpResponse refusal = error(METHOD_NOT_ALLOWED, "Use POST");
            refusal.headers().set(HttpHeaderNames.ALLOW, HttpMethod.POST);
            return completedFuture(refusal);
        }
        if (request.headers().contains(HttpHeaderNames.ORIGIN)) {
            return completedFuture(error(FORBIDDEN, "Requests from web pages are refused"));
        }
        List<AuthToken> accepted = tokens.get();
        String authorization = request.headers().get(HttpHeaderNames.AUTHORIZATION, "");
        if (!accepted.isEmpty() && !challenges.accept(authorization, request.uri(), accepted)) {
            FullHttpResponse refusal = error(UNAUTHORIZED, "Sign the challenge with an auth token");
            refusal.headers().set(HttpHeaderNames.WWW_AUTHENTICATE, challenges.issue());
            return completedFuture(refusal);
        }
        return within(ACTION_SECONDS, action.run(parameters));
    }

    private static CompletableFuture<FullHttpResponse> within(
            int seconds, CompletableFuture<? extends Map<String, ?>> document) {
        // Not on the thread that completes it, which may be the one that grants locks.
        return document.thenApplyAsync(content -> json(OK, content)).orTimeout(seconds, SECONDS);
    }

    private static FullHttpResponse health(Readiness readiness) {
        Map<String, String> page = new LinkedHashMap<>();
        page.put("status", readiness.ready() ? "UP" : "DOWN");
        page.put("reason", readiness.reason());
        return json(readiness.ready() ? OK : SERVICE_UNAVAILABLE, page);
    }

    private static FullHttpResponse failure(Throwable thrown) {
        Throwable cause =
                thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
        if (cause instanceof OperatorException) {
            return error(BAD_REQUEST, String.valueOf(cause.getMessage()));
        }
        if (cause instanceof TimeoutException) {
            return error(SERVICE_UNAVAILABLE, "The server did not finish in time. A change may still take effect");
        }
        if (cause instanceof RejectedExecutionException) {
            return error(SERVICE_UNAVAILABLE, "The server is stopping, or has too many admin requests");
        }
        log.warn("An admin request failed", cause);
        return error(INTERNAL_SERVER_ERROR, "The request failed. The server's log has the cause");
    }

    private static FullHttpResponse error(HttpResponseStatus status, String message) {
        return json(status, Map.of("error", message));
    }

    private static FullHttpResponse json(HttpResponseStatus status, Map<String, ?> document) {
        return response(status, "application/json", Json.write(document));
    }

    private static FullHttpResponse response(HttpResponseStatus status, String type, String body) {
        FullHttpResponse response =
                new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, status, Unpooled.wrappedBuffer(body.getBytes(UTF_8)));
        response.headers()
                .set(HttpHeaderNames.CONTENT_TYPE, type)
                .set(HttpHeaderNames.CONTENT_LENGTH, response.content().readableBytes())
                .set(HttpHeaderNames.CONNECTION, "close")
                .set("x-content-type-options", "nosniff");
        return response;
    }
}
