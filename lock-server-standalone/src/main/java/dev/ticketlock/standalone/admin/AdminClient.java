package dev.ticketlock.standalone.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonParseException;
import dev.ticketlock.protocol.Address;
import dev.ticketlock.protocol.AuthToken;
import dev.ticketlock.standalone.config.AuthOptions;
import dev.ticketlock.standalone.config.Converters;
import dev.ticketlock.standalone.config.OperatorException;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URLEncoder;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Calls a node's admin port. Every failure is an {@link OperatorException}. As a mixin it brings its own options. */
public final class AdminClient {
    private static final int CONNECT_MILLIS = 5_000;
    private static final int STATUS_MILLIS = 10_000;
    private static final int ACTION_MILLIS = (AdminRoutes.ACTION_SECONDS + 5) * 1000;
    private static final int MAX_ANSWER_BYTES = 64 << 20;

    @Option(
            names = "--admin",
            paramLabel = "HOST:PORT",
            converter = Converters.AdminAddress.class,
            description = "The server's admin port. Default: 127.0.0.1:5280.")
    private Address address = new Address("127.0.0.1", Converters.DEFAULT_ADMIN_PORT);

    @Mixin
    private AuthOptions auth = new AuthOptions();

    private Supplier<List<AuthToken>> tokens = () -> auth.tokens().get();

    private record Answer(int status, @Nullable String challenge, String body) {}

    public AdminClient() {}

    public AdminClient(Address address, @Nullable AuthToken token) {
        this.address = address;
        this.tokens = () -> token == null ? List.of() : List.of(token);
    }

    public Map<String, Object> status() {
        return document(send("GET", AdminRoutes.STATUS, null, STATUS_MILLIS));
    }

    /** Runs an action, signing the server's challenge if it sends one. */
    public Map<String, Object> call(String action, Map<String, String> parameters) {
        String uri = AdminRoutes.ACTION_PREFIX + action + "?"
                + parameters.entrySet().stream()
                        .map(entry -> entry.getKey() + "=" + URLEncoder.encode(entry.getValue(), UTF_8))
                        .collect(Collectors.joining("&"));
        Answer answer = send("POST", uri, null, ACTION_MILLIS);
        String challenge = answer.challenge();
        if (challenge != null && Challenges.isChallenge(challenge)) {
            AuthToken token = tokens.get().stream()
                    .findFirst()
                    .orElseThrow(() -> new OperatorException("The server at " + address
                            + " asks for its auth token. Give --auth-tokens-file, or set TICKETLOCK_AUTH_TOKENS"));
            answer = send("POST", uri, Challenges.answer(challenge, uri, token), ACTION_MILLIS);
            if (answer.status() == HttpURLConnection.HTTP_UNAUTHORIZED) {
                throw new OperatorException("The server at " + address + " refused the auth token");
            }
        }
        return document(answer);
    }

    private Map<String, Object> document(Answer answer) {
        try {
            Map<String, Object> document = Json.read(answer.body());
            if (answer.status() != HttpURLConnection.HTTP_OK) {
                throw new OperatorException(String.valueOf(document.getOrDefault("error", notAnAdminPort())));
            }
            return document;
        } catch (JsonParseException e) {
            throw new OperatorException(notAnAdminPort(), e);
        }
    }

    private String notAnAdminPort() {
        return address + " is not the admin port of a TicketLock server. Check --admin";
    }

    private Answer send(String method, String uri, @Nullable String authorization, int timeoutMillis) {
        try {
            HttpURLConnection http = (HttpURLConnection)
                    URI.create("http://" + address + uri).toURL().openConnection(Proxy.NO_PROXY);
            http.setRequestMethod(method);
            http.setConnectTimeout(CONNECT_MILLIS);
            http.setReadTimeout(timeoutMillis);
            http.setInstanceFollowRedirects(false);
            if (authorization != null) {
                http.setRequestProperty("Authorization", authorization);
            }
            int status = http.getResponseCode();
            if (status < 0) {
                throw new OperatorException(notAnAdminPort());
            }
            try (InputStream in =
                    status < HttpURLConnection.HTTP_BAD_REQUEST ? http.getInputStream() : http.getErrorStream()) {
                String body = in == null ? "" : new String(in.readNBytes(MAX_ANSWER_BYTES), UTF_8);
                return new Answer(status, http.getHeaderField("WWW-Authenticate"), body);
            }
        } catch (UnknownHostException e) {
            throw new OperatorException("--admin names the unknown host " + address.host(), e);
        } catch (IOException e) {
            throw OperatorException.of("No answer from the admin port " + address, e);
        }
    }
}
