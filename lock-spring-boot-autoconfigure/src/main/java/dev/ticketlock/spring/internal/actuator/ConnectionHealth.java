package dev.ticketlock.spring.internal.actuator;

import dev.ticketlock.client.ClientStatus;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** The client's health, in terms that do not depend on Spring Boot's version. */
public record ConnectionHealth(String status, Map<String, String> details) {
    public static ConnectionHealth of(ClientStatus client) {
        Map<String, String> details = new LinkedHashMap<>();
        details.put("server", client.server());
        if (client.connected()) {
            return new ConnectionHealth("UP", details);
        }
        details.put("reason", Objects.toString(client.lastFailure(), "The first connection has not been made yet"));
        return new ConnectionHealth("DOWN", details);
    }
}
