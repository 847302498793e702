package dev.ticketlock.spring.database;

import static dev.ticketlock.spring.database.LockingApp.OPENING_BALANCE;
import static dev.ticketlock.spring.database.LockingApp.key;
import static dev.ticketlock.spring.database.LockingApp.newId;
import static dev.ticketlock.spring.database.Pause.finish;
import static dev.ticketlock.spring.database.Pause.inBackground;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.spring.LockOptions;
import dev.ticketlock.spring.database.BankApp.Manager;
import jakarta.persistence.EntityManager;
import jakarta.persistence.LockModeType;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.hibernate.Session;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.dao.OptimisticLockingFailureException;

class PersistenceContextTest {
    private final BankApp app = BankApps.shared(Manager.JPA);
    private final EntityManager entities = app.entityManager();
    private final long id = newId();
    private final long account = app.newAccount();

    @BeforeAll
    static void createTables() {
        Basket.SCHEMA.forEach(BankApps.shared(Manager.JPA).observer::execute);
    }

    @BeforeEach
    void saveBasket() {
        app.inTransaction(() -> {
            Basket basket = new Basket();
            basket.id = id;
            basket.address = new Basket.Address();
            basket.address.city = "Oslo";
            basket.payer = entities.getReference(Account.class, account);
            basket.tags.add("gift");
            basket.notes.put("door", "ring");
            basket.addLine(1);
            basket.addLine(2);
            entities.persist(basket);
        });
    }

    @ParameterizedTest
    @CsvSource({"true, true", "false, true", "true, false", "false, false"})
    void entityLoadedBeforeTheLockLosesAnUpdateOnlyWithoutFreshReads(boolean inView, boolean freshReads) {
        Consumer<Runnable> caller = inView ? app::inView : app::inTransaction;
        caller.accept(() -> {
            app.accounts().read(account);
            finish(inBackground(() -> app.bank().deposit(account, 10)));
            if (freshReads) {
                app.bank().deposit(account, 1);
            } else {
                app.bank().depositWithoutFreshReads(account, 1);
            }
        });
        assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE + (freshReads ? 11 : 1));
    }

    @Test
    void viewOnAPoolWithoutAutoCommitLeavesItsOldSnapshot() {
        try (BankApp manual = new BankApp(Manager.JPA, starting -> {
            starting.pool.setAutoCommit(false);
            starting.pool.setTransactionIsolation("TRANSACTION_REPEATABLE_READ");
        })) {
            long shared = manual.newAccount();
            manual.inView(() -> {
                manual.accounts().read(shared);
                finish(inBackground(() -> manual.bank().deposit(shared, 10)));
                manual.bank().deposit(shared, 1);
            });
            assertThat(manual.committedBalance(shared)).isEqualTo(OPENING_BALANCE + 11);
        }
    }

    @Test
    void everyKindOfMappingIsReloadedInPlaceAndNothingIsWrittenBack() {
        long newPayer = app.newAccount();
        withBasket(basket -> {
            List<Basket.Line> lines = basket.lines;
            Set<String> tags = basket.tags;
            Basket.Line removed = lines.get(0);
            elsewhere("UPDATE basket SET total = 7, visits = 3, city = 'Rome', payer = " + newPayer + " WHERE id = ?");
            elsewhere("DELETE FROM basket_line WHERE quantity = 1 AND basket = ?");
            elsewhere("UPDATE basket_line SET quantity = 9, version = 5 WHERE basket = ?");
            elsewhere("INSERT INTO basket_line VALUES (" + newId() + ", ?, 4, 0)");
            elsewhere("INSERT INTO basket_coupon VALUES (" + newId() + ", ?)");
            elsewhere("DELETE FROM basket_tag WHERE basket = ?");
            elsewhere("UPDATE basket_note SET note = 'knock' WHERE basket = ?");
            lock();

            assertThat(entities.find(Basket.class, id)).isSameAs(basket);
            assertThat(List.of(basket.total, basket.visits, basket.address.city))
                    .isEqualTo(List.of(7L, 3L, "Rome"));
            assertThat(basket.payer).isSameAs(entities.getReference(Account.class, newPayer));
            assertThat(basket.coupon).isNotNull();
            assertThat(basket.lines).isSameAs(lines);
            assertThat(basket.quantities()).containsExactly(4, 9);
            assertThat(basket.tags).isSameAs(tags).isEmpty();
            assertThat(basket.notes).isEqualTo(Map.of("door", "knock"));
            assertThat(entities.contains(removed)).isFalse();
            assertThat(entities.unwrap(Session.class).isDirty()).isFalse();
            lines.get(1).quantity = 10;
            tags.add("late");
        });
        assertThat(stored("quantity", "basket_line")).containsExactly("4", "10");
        assertThat(stored("tag", "basket_tag")).containsExactly("late");
    }

    @Test
    void newOrderOfTheSameElementsIsSeen() {
        withBasket(basket -> {
            elsewhere("UPDATE basket_line SET quantity = 3 WHERE quantity = 1 AND basket = ?");
            lock();
            assertThat(basket.quantities()).containsExactly(2, 3);
        });
    }

    @Test
    void callerMayLockWhileIteratingAndGoOnChangingWhatItHolds() {
        withBasket(basket -> {
            Basket.Address address = basket.address;
            for (Basket.Line line : basket.lines) {
                app.locks().run(key(line.id), ticket -> {});
                line.quantity += 10;
            }
            address.city = "Bern";
            basket.total = 5;
        });
        assertThat(stored("quantity", "basket_line")).containsExactly("11", "12");
        withBasket(basket -> assertThat(basket.address.city + basket.total).isEqualTo("Bern5"));
    }

    @Test
    void pendingChangesBelowAReloadedParentSurvive() {
        withBasket(basket -> {
            basket.lines.get(1).quantity = 20;
            basket.lines.remove(0);
            basket.addLine(30);
            basket.tags.add("new");
            elsewhere("UPDATE basket SET total = 7 WHERE id = ?");
            lock();
            assertThat(basket.total).isEqualTo(7);
        });
        assertThat(stored("quantity", "basket_line")).containsExactly("20", "30");
        assertThat(stored("tag", "basket_tag")).containsExactly("gift", "new");
    }

    @Test
    void changesThatOnlyACascadeWouldSaveSurvive() {
        long coupon = newId();
        withBasket(basket -> {
            basket.coupon = new Basket.Coupon();
            basket.coupon.id = coupon;
            basket.coupon.basket = basket;
            basket.notes = new HashMap<>(Map.of("lift", "broken"));
            elsewhere("UPDATE basket SET visits = 3 WHERE id = ?");
            lock();
            assertThat(basket.visits).isEqualTo(3);
        });
        assertThat(stored("id", "basket_coupon")).containsExactly(Long.toString(coupon));
        assertThat(stored("note", "basket_note")).containsExactly("broken");
    }

    @Test
    void rowThatWasPartlyWrittenBeforeTheLockIsReloadedToo() {
        withBasket(basket -> {
            elsewhere("UPDATE basket SET total = 7 WHERE id = ?");
            basket.address.city = "Bern";
            entities.flush();
            basket.address.city = "Rome";
            lock();
            basket.total++;
        });
        withBasket(basket -> assertThat(basket.address.city + basket.total).isEqualTo("Rome8"));
    }

    @Test
    void entityThatIsInsertedButNotFlushedKeepsItsCollection() {
        app.inTransaction(() -> {
            Basket.Gift gift = new Basket.Gift();
            gift.basket = id;
            gift.wishes.add("red");
            entities.persist(gift);
            lock();
        });
        assertThat(stored("wish", "basket_gift JOIN basket_gift_wish ON gift = id"))
                .containsExactly("red");
    }

    @Test
    void collectionIsReloadedEvenIfTheQueryThatFoundItsOwnerNoLongerWould() {
        elsewhere("INSERT INTO basket (id, total, visits) VALUES (0 - ?, 0, 0)");
        app.inTransaction(() -> {
            Basket basket = entities.createQuery(
                            "from Basket where abs(id) = :id and total = 0 order by id desc", Basket.class)
                    .setParameter("id", id)
                    .getResultList()
                    .get(0);
            elsewhere("UPDATE basket SET total = 7 WHERE id = ?");
            lock();
            assertThat(basket.quantities()).containsExactly(1, 2);
        });
    }

    @Test
    void additionToACollectionThatWasNeverLoadedSurvives() {
        app.inTransaction(() -> {
            entities.find(Basket.class, id).addLine(3);
            lock();
        });
        assertThat(stored("quantity", "basket_line")).containsExactly("1", "2", "3");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "UPDATE basket SET total = 7 WHERE id = ?        | Basket with id",
                "UPDATE basket SET city = 'Rome' WHERE id = ?    | Basket with id",
                "UPDATE basket SET payer = NULL WHERE id = ?     | Basket with id",
                "DELETE FROM basket WHERE id = ?                 | Basket with id",
                "INSERT INTO basket_tag VALUES (?, 'theirs')     | Basket.tags with id"
            })
    void changeOnBothSidesIsRefusedByName(String theirChange, String name) {
        assertThatThrownBy(() -> withBasket(basket -> {
                    basket.total = 1;
                    basket.tags.add("mine");
                    elsewhere(theirChange);
                    lock();
                }))
                .isInstanceOf(OptimisticLockingFailureException.class)
                .hasMessageContaining(name + " " + id);
        app.assertReleased(id);
    }

    @Test
    void refusedEntityIsLeftAsItWasSoItsVersionStillProtectsIt() {
        assertThatThrownBy(() -> withBasket(basket -> {
                    Basket.Line line = basket.lines.get(0);
                    line.quantity = 5;
                    elsewhere("UPDATE basket_line SET quantity = 9, version = 1 WHERE basket = ? AND quantity = 1");
                    assertThatThrownBy(this::lock).isInstanceOf(OptimisticLockingFailureException.class);
                    assertThat(List.of(line.quantity, line.version)).containsExactly(5, 0);
                }))
                .isInstanceOf(OptimisticLockingFailureException.class);
        assertThat(stored("quantity", "basket_line")).containsExactly("2", "9");
    }

    @Test
    void optimisticLockIsNotSatisfiedByAReload() {
        assertThatThrownBy(() -> withBasket(basket -> {
                    entities.lock(basket.lines.get(0), LockModeType.OPTIMISTIC);
                    elsewhere("UPDATE basket_line SET version = 1 WHERE basket = ?");
                    lock();
                }))
                .isInstanceOf(OptimisticLockingFailureException.class);
    }

    @Test
    void entitiesWhoseRowsAreGoneAreDetachedWithoutTheirChildren() {
        withBasket(basket -> {
            Basket.Line line = basket.lines.get(0);
            elsewhere("UPDATE basket_line SET basket = NULL WHERE basket = ?");
            elsewhere("DELETE FROM basket WHERE id = ?");
            lock();
            assertThat(entities.contains(basket)).isFalse();
            assertThat(entities.find(Basket.class, id)).isNull();
            assertThat(entities.contains(line)).isTrue();
        });
        assertThat(stored("tag", "basket_tag")).containsExactly("gift");
    }

    @Test
    void proxiesKeepTheirIdentityAndReadOnlyEntitiesStayReadOnly() {
        app.inView(() -> {
            entities.unwrap(Session.class).setDefaultReadOnly(true);
            Basket basket = entities.find(Basket.class, id);
            Account payer = basket.payer;
            assertThat(payer.balance() + basket.lines.size()).isEqualTo(OPENING_BALANCE + 2);
            entities.unwrap(Session.class).setDefaultReadOnly(false);
            app.observer.update("UPDATE account SET balance = 5 WHERE id = ?", account);
            elsewhere("INSERT INTO basket_line VALUES (" + newId() + ", ?, 4, 0)");
            lock();
            assertThat(payer.balance()).isEqualTo(5);
            assertThat(basket.quantities()).containsExactly(1, 2, 4);
            assertThat(basket.payer).isSameAs(payer).isSameAs(entities.find(Account.class, account));
            assertThat(entities.unwrap(Session.class).isReadOnly(basket)).isTrue();
        });
    }

    @Test
    void ownEarlierSaveIsNoConflictAndTheFenceFlushesNothing() {
        app.inView(() -> {
            Basket basket = entities.find(Basket.class, id);
            app.inTransaction(() -> basket.saved = LocalDateTime.of(2030, 1, 1, 0, 0, 0, 123_456_789));
            basket.total = 5;
            app.locks().run(key(id), LockOptions.defaults().withFenced(true), ticket -> {});
            assertThat(basket.total).isEqualTo(5);
        });
        withBasket(basket -> assertThat(basket.total).isZero());
    }

    @Test
    void reentryAndASuspendedContextAreLeftAlone() {
        app.locks()
                .run(
                        key(id),
                        outer -> withBasket(basket -> {
                            elsewhere("UPDATE basket SET total = 7 WHERE id = ?");
                            lock();
                            app.bank().depositSeparately(account, 1);
                            assertThat(basket.total).isZero();
                        }));
    }

    /** In a transaction that has loaded the whole aggregate. */
    private void withBasket(Consumer<Basket> work) {
        app.inTransaction(() -> {
            Basket basket = entities.find(Basket.class, id);
            basket.lines.size();
            basket.notes.size();
            work.accept(basket);
        });
    }

    private void lock() {
        app.locks().run(key(id), ticket -> {});
    }

    private void elsewhere(String sql) {
        app.observer.update(sql, id);
    }

    private List<String> stored(String column, String table) {
        return app.observer.queryForList(
                "SELECT " + column + " FROM " + table + " WHERE basket = ? ORDER BY 1", String.class, id);
    }
}
