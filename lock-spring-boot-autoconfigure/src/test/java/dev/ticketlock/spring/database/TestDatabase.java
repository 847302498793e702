package dev.ticketlock.spring.database;

import java.util.List;
import java.util.Locale;
import java.util.UUID;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * A new, empty database: in H2, or in the server on loopback that -Dtest.database and -Dtest.database.port name. A
 * server that is not there fails the test.
 */
final class TestDatabase {
    enum Product {
        H2,
        POSTGRESQL,
        MARIADB
    }

    static final Product PRODUCT =
            Product.valueOf(System.getProperty("test.database", "h2").toUpperCase(Locale.ROOT));
    static final int PORT = Integer.getInteger("test.database.port", 0);
    static final String USER_AND_PASSWORD = "ticketlock";

    /** Statements that succeed on PostgreSQL, and make it refuse the commit. */
    static final List<String> BREAK_DEFERRED_CONSTRAINT = List.of(
            "CREATE TEMPORARY TABLE once (id INT UNIQUE DEFERRABLE INITIALLY DEFERRED)",
            "INSERT INTO once VALUES (1), (1)");

    private final String name = "test_" + UUID.randomUUID().toString().replace("-", "");

    TestDatabase() {
        if (PRODUCT != Product.H2) {
            // PostgreSQL cannot copy its template for two callers at once.
            synchronized (TestDatabase.class) {
                connect(url("jdbc", PORT, "ticketlock")).execute("CREATE DATABASE " + name);
            }
        }
    }

    String jdbcUrl(int port) {
        return PRODUCT == Product.H2
                ? "jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=20000"
                : url("jdbc", port, name);
    }

    String r2dbcUrl(int port) {
        return PRODUCT == Product.H2 ? "r2dbc:h2:mem:///" + name : url("r2dbc", port, name);
    }

    DataSource dataSource() {
        return dataSource(jdbcUrl(PORT));
    }

    /** Sees what is committed, outside any pool and any transaction. */
    JdbcTemplate observer() {
        return connect(jdbcUrl(PORT));
    }

    private static String url(String scheme, int port, String database) {
        return scheme + ":" + PRODUCT.name().toLowerCase(Locale.ROOT) + "://127.0.0.1:" + port + "/" + database;
    }

    private static DataSource dataSource(String url) {
        return new DriverManagerDataSource(url, USER_AND_PASSWORD, USER_AND_PASSWORD);
    }

    private static JdbcTemplate connect(String url) {
        // With a new DataSource each time, Spring finds no connection that it has bound to the caller's transaction.
        return new JdbcTemplate(dataSource(url)) {
            @Override
            protected DataSource obtainDataSource() {
                return dataSource(url);
            }
        };
    }
}
