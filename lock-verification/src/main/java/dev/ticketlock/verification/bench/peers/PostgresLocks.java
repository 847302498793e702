package dev.ticketlock.verification.bench.peers;

import dev.ticketlock.verification.bench.load.BlockingLock;
import dev.ticketlock.verification.bench.load.Client;
import dev.ticketlock.verification.bench.server.PostgresServer;
import dev.ticketlock.verification.bench.server.Server;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Session-level advisory locks: prepared statements on a connection for each thread, with no pool or transaction. */
public record PostgresLocks(Server server) implements Client {
    @Override
    public BlockingLock blocking() throws SQLException {
        Connection connection = DriverManager.getConnection(
                "jdbc:postgresql://" + server.address() + "/postgres?sslmode=disable",
                PostgresServer.USER,
                PostgresServer.PASSWORD);
        PreparedStatement lock = connection.prepareStatement("select pg_advisory_lock(?)");
        PreparedStatement unlock = connection.prepareStatement("select pg_advisory_unlock(?)");
        return (key, section) -> {
            execute(lock, key);
            section.run();
            execute(unlock, key);
        };
    }

    private static void execute(PreparedStatement statement, String key) throws SQLException {
        statement.setLong(1, key.hashCode());
        statement.executeQuery().close();
    }
}
