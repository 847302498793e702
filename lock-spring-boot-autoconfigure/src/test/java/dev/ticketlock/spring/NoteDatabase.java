package dev.ticketlock.spring;

import com.zaxxer.hikari.HikariDataSource;
import dev.ticketlock.spring.database.InterceptedCommits;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;

/** An H2 database with a table of notes, whose commits a test can watch or break. */
public final class NoteDatabase extends InterceptedCommits implements AutoCloseable {
    private final HikariDataSource pool;

    public NoteDatabase() {
        super(new HikariDataSource());
        pool = (HikariDataSource) obtainTargetDataSource();
        pool.setJdbcUrl("jdbc:h2:mem:" + UUID.randomUUID() + ";LOCK_TIMEOUT=60000");
        new JdbcTemplate(pool).execute("create table note (id varchar(80) primary key)");
    }

    /** Writes in the thread's transaction. */
    void write(String note) {
        new JdbcTemplate(this).update("insert into note values (?)", note);
    }

    /** Reads on a connection of its own. */
    boolean hasCommitted(String note) {
        return new JdbcTemplate(pool).queryForObject("select count(*) from note where id = ?", Integer.class, note)
                == 1;
    }

    int connectionsInUse() {
        return pool.getHikariPoolMXBean().getActiveConnections();
    }

    @Override
    public void close() {
        pool.close();
    }
}
