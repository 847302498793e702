package dev.ticketlock.sample;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Calls one port on loopback. */
record Http(int port) {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    record Answer(HttpResponse<String> response) {
        int status() {
            return response.statusCode();
        }

        JsonNode json() {
            return JsonMapper.shared().readTree(response.body());
        }

        long number(String field) {
            return json().required(field).asLong();
        }

        String text(String pointer) {
            return json().requiredAt(pointer).asString();
        }
    }

    /** Sends all the requests before it waits for any answer. */
    static List<Answer> atOnce(int count, IntFunction<CompletableFuture<Answer>> request) {
        List<CompletableFuture<Answer>> sent =
                IntStream.range(0, count).mapToObj(request).toList();
        return sent.stream().map(CompletableFuture::join).toList();
    }

    String url(String path) {
        return "http://127.0.0.1:" + port + path;
    }

    Answer get(String path) {
        return send("GET", path, "").join();
    }

    CompletableFuture<Answer> post(String path) {
        return send("POST", path, "");
    }

    CompletableFuture<Answer> send(String method, String path, String json) {
        HttpRequest request = HttpRequest.newBuilder(URI.create(url(path)))
                .method(method, BodyPublishers.ofString(json))
                .header("Content-Type", "application/json")
                .timeout(Duration.ofMinutes(2))
                .build();
        return CLIENT.sendAsync(request, BodyHandlers.ofString()).thenApply(Answer::new);
    }
}
