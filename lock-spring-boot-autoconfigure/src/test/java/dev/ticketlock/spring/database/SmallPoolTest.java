package dev.ticketlock.spring.database;

import static dev.ticketlock.spring.database.LockingApp.OPENING_BALANCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.ticketlock.spring.database.BankApp.Manager;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Fifty callers on two connections: a lock that took a connection while waiting, or a second one, would hang. */
class SmallPoolTest {
    private static final int CALLERS = 50;

    private interface Transfer {
        void run(long from, long to, long amount);
    }

    @ParameterizedTest
    @EnumSource
    void transfersInEveryDirectionKeepTheTotal(Manager manager) {
        try (BankApp app =
                new BankApp(manager, starting -> starting.pool.setMaximumPoolSize(2), BankApp.CREATE_FENCE)) {
            assertThat(errorsAfter(app, app.bank()::transfer)).containsExactly(0L, 0L);
            assertThat(errorsAfter(app, app.bank()::transferFenced)).containsExactly(0L, 0L);
            if (manager == Manager.JPA) {
                assertViewsLoseNoUpdate(app);
            }
        }
    }

    /** Two callers are enough. A transfer that the database ends as a deadlock shows in the balances too. */
    @ParameterizedTest
    @EnumSource
    void withoutTheLockTheyLoseAnUpdateOrDeadlock(Manager manager) {
        BankApp app = BankApps.shared(manager);
        Phaser bothHaveRead = new Phaser(2);
        Transfer control = (from, to, amount) -> catchThrowable(
                () -> app.bank().transferWithoutLock(from, to, amount, bothHaveRead::arriveAndAwaitAdvance));
        assertThat(errorsAfter(app, control, 2)).isNotEqualTo(List.of(0L, 0L));
    }

    /** Each request has read its entity, and so holds one of the two connections, before it asks for the lock. */
    private static void assertViewsLoseNoUpdate(BankApp app) {
        long account = app.newAccount();
        together(
                CALLERS,
                caller -> app.inView(() -> {
                    app.accounts().read(account);
                    app.bank().depositFenced(account, 1);
                }));
        assertThat(app.committedBalance(account)).isEqualTo(OPENING_BALANCE + CALLERS);
    }

    private static List<Long> errorsAfter(BankApp app, Transfer transfer) {
        return errorsAfter(app, transfer, CALLERS);
    }

    /** How far each of the two balances is from what it should be. */
    private static List<Long> errorsAfter(BankApp app, Transfer transfer, int callers) {
        long a = app.newAccount();
        long b = app.newAccount();
        together(callers, caller -> {
            switch (caller % 3) {
                case 0 -> transfer.run(a, b, 1000 + caller);
                case 1 -> transfer.run(b, a, caller);
                default -> transfer.run(a, a, caller);
            }
        });
        long movedToB = IntStream.range(0, callers)
                .map(caller -> caller % 3 == 0 ? 1000 + caller : caller % 3 == 1 ? -caller : 0)
                .sum();
        return List.of(
                app.committedBalance(a) - (OPENING_BALANCE - movedToB),
                app.committedBalance(b) - (OPENING_BALANCE + movedToB));
    }

    private static void together(int callers, IntConsumer call) {
        CompletableFuture<Void> start = new CompletableFuture<>();
        CompletableFuture<?>[] calls = IntStream.range(0, callers)
                .mapToObj(caller -> Pause.inBackground(() -> {
                    start.join();
                    call.accept(caller);
                }))
                .toArray(CompletableFuture[]::new);
        start.complete(null);
        CompletableFuture.allOf(calls).join();
    }
}
