package dev.ticketlock.verification.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;

/** Requests to a port on loopback. */
public final class Http {
    private Http() {}

    /** When no answer came, the status is 0 and the body says why. */
    public record Response(int status, String body) {
        public boolean isSuccess() {
            return status / 100 == 2;
        }

        /** The document of a successful answer. */
        public Optional<JsonObject> json() {
            return isSuccess() ? Optional.of(JsonParser.parseString(body).getAsJsonObject()) : Optional.empty();
        }
    }

    public static Response send(String method, int port, String path, Duration timeout) {
        return send(method, port, path, "", timeout);
    }

    /** Any method but GET sends the JSON, which may be empty. */
    public static Response send(String method, int port, String path, String json, Duration timeout) {
        try {
            HttpURLConnection http = (HttpURLConnection)
                    URI.create("http://" + Ports.address(port) + path).toURL().openConnection(Proxy.NO_PROXY);
            http.setRequestMethod(method);
            http.setConnectTimeout((int) timeout.toMillis());
            http.setReadTimeout((int) timeout.toMillis());
            if (!method.equals("GET")) {
                // Unless it streams, this client silently repeats a request whose connection broke.
                http.setDoOutput(true);
                byte[] body = json.getBytes(UTF_8);
                http.setFixedLengthStreamingMode(body.length);
                http.setRequestProperty("Content-Type", "application/json");
                try (OutputStream out = http.getOutputStream()) {
                    out.write(body);
                }
            }
            int status = http.getResponseCode();
            try (InputStream in = status < 400 ? http.getInputStream() : http.getErrorStream()) {
                return new Response(status, in == null ? "" : new String(in.readAllBytes(), UTF_8));
            }
        } catch (IOException e) {
            return new Response(0, e.toString());
        }
    }
}
