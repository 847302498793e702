package dev.ticketlock.spring;

import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** An H2 database with a table of notes, whose commits a test can watch or break. */
public final class NoteDatabase extends DelegatingDataSource implements AutoCloseable {
    private final HikariDataSource pool = new HikariDataSource();
    private final JdbcTemplate outside = new JdbcTemplate(pool);
    private final AtomicReference<CommitHook> nextCommit = new AtomicReference<>();
    private volatile CommitHook everyCommit = Connection::commit;

    /** Stands in for the driver's commit. */
    public interface CommitHook {
        void commit(Connection connection) throws SQLException;
    }

    public NoteDatabase() {
        pool.setJdbcUrl("jdbc:h2:mem:" + UUID.randomUUID() + ";LOCK_TIMEOUT=60000");
        setTargetDataSource(pool);
        outside.execute("create table note (id varchar(80) primary key)");
    }

    public void onNextCommit(CommitHook hook) {
        nextCommit.set(hook);
    }

    public void onEveryCommit(CommitHook hook) {
        everyCommit = hook;
    }

    /** Writes in the thread's transaction. */
    public void write(String note) {
        new JdbcTemplate(this).update("insert into note values (?)", note);
    }

    /** Reads on a connection of its own. */
    public boolean hasCommitted(String note) {
        return outside.queryForObject("select count(*) from note where id = ?", Integer.class, note) == 1;
    }

    public int connectionsInUse() {
        return pool.getHikariPoolMXBean().getActiveConnections();
    }

    @Override
    public Connection getConnection() throws SQLException {
        Connection connection = pool.getConnection();
        return (Connection) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Connection.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("commit")) {
                        Objects.requireNonNullElse(nextCommit.getAndSet(null), everyCommit)
                                .commit(connection);
                        return null;
                    }
                    try {
                        return method.invoke(connection, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    @Override
    public void close() {
        pool.close();
    }
}
