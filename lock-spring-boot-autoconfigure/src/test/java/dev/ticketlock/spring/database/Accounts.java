package dev.ticketlock.spring.database;

import jakarta.persistence.EntityManager;
import java.util.function.BiConsumer;
import java.util.function.LongUnaryOperator;
import org.springframework.jdbc.core.JdbcTemplate;

/** Reads and writes balances in separate statements, which loses updates unless something orders the callers. */
record Accounts(LongUnaryOperator reader, BiConsumer<Long, Long> writer) {
    static Accounts through(JdbcTemplate jdbc) {
        return new Accounts(
                id -> jdbc.queryForObject("SELECT balance FROM account WHERE id = ?", Long.class, id),
                (id, balance) -> jdbc.update("UPDATE account SET balance = ? WHERE id = ?", balance, id));
    }

    static Accounts through(EntityManager entities) {
        return new Accounts(
                id -> entities.createQuery("from Account where id = :id", Account.class)
                        .setParameter("id", id)
                        .getSingleResult()
                        .balance(),
                (id, balance) -> entities.find(Account.class, id).balance = balance);
    }

    long read(long id) {
        return reader.applyAsLong(id);
    }

    void write(long id, long balance) {
        writer.accept(id, balance);
    }

    void add(long id, long amount) {
        add(id, amount, () -> {});
    }

    void add(long id, long amount, Runnable afterReading) {
        long balance = read(id);
        afterReading.run();
        write(id, balance + amount);
    }
}
