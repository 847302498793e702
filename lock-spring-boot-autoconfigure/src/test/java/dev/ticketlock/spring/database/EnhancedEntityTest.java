package dev.ticketlock.spring.database;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.spring.database.BankApp.Manager;
import jakarta.persistence.EntityManager;
import java.util.Set;
import org.hibernate.engine.spi.SelfDirtinessTracker;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.dao.OptimisticLockingFailureException;

/** Entities that track their own changes and load columns lazily, as Hibernate's build plugin makes them. */
class EnhancedEntityTest {
    private final BankApp app = BankApps.shared(Manager.JPA);
    private final EntityManager entities = app.entityManager();
    private final long id = LockingApp.newId();

    @BeforeAll
    static void createTables() {
        BankApp app = BankApps.shared(Manager.JPA);
        app.observer.execute("CREATE TABLE memo (id BIGINT PRIMARY KEY, title VARCHAR(20), body VARCHAR(20))");
        app.observer.execute("CREATE TABLE memo_reader (memo BIGINT, reader VARCHAR(20))");
    }

    @BeforeEach
    void saveMemo() {
        app.observer.update("INSERT INTO memo VALUES (?, 'old', 'old')", id);
        app.observer.update("INSERT INTO memo_reader VALUES (?, 'ann')", id);
    }

    @Test
    void lazyColumnsAndCollectionsAreReadAgain() {
        app.inTransaction(() -> {
            Memo memo = entities.find(Memo.class, id);
            Set<String> readers = memo.readers();
            assertThat((Object) memo).isInstanceOf(SelfDirtinessTracker.class);
            assertThat(memo.body() + readers).isEqualTo("old[ann]");
            app.observer.update("UPDATE memo SET title = 'new', body = 'new' WHERE id = ?", id);
            app.observer.update("UPDATE memo_reader SET reader = 'bob' WHERE memo = ?", id);
            lock();
            assertThat(memo.title() + memo.body() + memo.readers()).isEqualTo("newnew[bob]");
            readers.add("cy");
        });
        assertThat(stored()).isEqualTo("new new [bob, cy]");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void pendingChangesAreStillSaved(boolean readsFirst) {
        app.inTransaction(() -> {
            Memo memo = entities.find(Memo.class, id);
            memo.title("mine");
            memo.body(readsFirst ? memo.body().replace("old", "mine") : "mine");
            memo.readers().add("bob");
            lock();
            assertThat(memo.body()).isEqualTo("mine");
        });
        assertThat(stored()).isEqualTo("mine mine [ann, bob]");
    }

    @Test
    void changeToALazyColumnOnBothSidesIsRefused() {
        assertThatThrownBy(() -> app.inTransaction(() -> {
                    Memo memo = entities.find(Memo.class, id);
                    memo.body(memo.body() + "mine");
                    app.observer.update("UPDATE memo SET body = 'theirs' WHERE id = ?", id);
                    lock();
                }))
                .isInstanceOf(OptimisticLockingFailureException.class);
    }

    @Test
    void referenceThatWasNeverLoadedStaysUsable() {
        app.inTransaction(() -> {
            Memo memo = entities.getReference(Memo.class, id);
            lock();
            memo.title(memo.title() + "er");
        });
        assertThat(stored()).isEqualTo("older old [ann]");
    }

    private void lock() {
        app.locks().run("memo:" + id, ticket -> {});
    }

    private String stored() {
        return app.observer.queryForObject(
                        "SELECT CONCAT(title, ' ', body, ' ') FROM memo WHERE id = ?", String.class, id)
                + app.observer.queryForList(
                        "SELECT reader FROM memo_reader WHERE memo = ? ORDER BY 1", String.class, id);
    }
}
