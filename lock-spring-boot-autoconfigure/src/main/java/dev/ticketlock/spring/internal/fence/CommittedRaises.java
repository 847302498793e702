package dev.ticketlock.spring.internal.fence;

import dev.ticketlock.client.Ticket;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import javax.sql.DataSource;

/** Which rows each live ticket has raised for good, so that re-entry costs no further transaction or connection. */
final class CommittedRaises {
    private record Row(DataSource dataSource, String key) {}

    private final Map<Ticket, Set<Row>> rows = new WeakHashMap<>();

    synchronized Raise stillToDo(DataSource dataSource, Raise raise) {
        Set<String> done = new HashSet<>();
        raise.tickets().forEach((key, ticket) -> {
            if (rows.getOrDefault(ticket, Set.of()).contains(new Row(dataSource, key))) {
                done.add(key);
            }
        });
        return raise.without(done);
    }

    synchronized void add(DataSource dataSource, Raise raise) {
        raise.tickets()
                .forEach((key, ticket) ->
                        rows.computeIfAbsent(ticket, unused -> new HashSet<>()).add(new Row(dataSource, key)));
    }
}
