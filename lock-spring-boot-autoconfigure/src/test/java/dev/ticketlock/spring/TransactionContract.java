package dev.ticketlock.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.ticketlock.client.LeaseExpiredException;
import dev.ticketlock.client.LeaseOverrunException;
import dev.ticketlock.client.Ticket;
import dev.ticketlock.spring.TransactionShapes.AfterCommit;
import dev.ticketlock.spring.TransactionShapes.BeforeCommit;
import dev.ticketlock.spring.internal.WatchedTransaction;
import dev.ticketlock.spring.test.AutoConfigureTicketLock;
import dev.ticketlock.spring.test.TestLocks;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Import;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionTimedOutException;
import org.springframework.transaction.UnexpectedRollbackException;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The lock in each shape of transaction. Each subclass runs it under another transaction manager. */
@AutoConfigureTicketLock
@Import({TransactionShapes.class, NoteDatabase.class})
abstract class TransactionContract {
    final String key = UUID.randomUUID().toString();

    @Autowired
    TransactionShapes shapes;

    @Autowired
    TestLocks locks;

    @Autowired
    LockTemplate template;

    @Autowired
    NoteDatabase database;

    @Autowired
    PlatformTransactionManager manager;

    @Autowired
    ApplicationEventPublisher events;

    abstract void write(String note);

    void inTransaction(Runnable body) {
        inTransaction(TransactionDefinition.PROPAGATION_REQUIRED, body);
    }

    void inTransaction(int propagation, Runnable body) {
        TransactionTemplate transaction = new TransactionTemplate(manager);
        transaction.setPropagationBehavior(propagation);
        transaction.executeWithoutResult(status -> body.run());
    }

    void writeAndLoseTheLease() {
        write(key);
        locks.endLease(key);
    }

    void assertRolledBack(Runnable call) {
        assertThatThrownBy(call::run).isInstanceOf(LeaseExpiredException.class).hasMessageContaining(key);
        assertThat(database.hasCommitted(key)).isFalse();
    }

    @AfterEach
    void nothingIsLeftBehind() {
        assertThat(database.connectionsInUse()).isZero();
        assertThat(WatchedTransaction.onThread()).isEmpty();
        assertThatIllegalStateException().isThrownBy(CurrentLock::ticket);
    }

    @Test
    void holdsTheLockThroughItsOwnCommitAndThenReleases() {
        AtomicBoolean heldAfterCommit = new AtomicBoolean();
        database.replaceNext(connection -> {
            connection.commit();
            heldAfterCommit.set(locks.isHeld(key));
        });
        shapes.required(key, () -> write(key));
        assertThat(heldAfterCommit).isTrue();
        assertThat(database.hasCommitted(key)).isTrue();
        assertThat(locks.isHeld(key)).isFalse();
    }

    @Test
    void takesNoConnectionWhileItWaits() throws Exception {
        Thread caller = new Thread(() -> shapes.required(key, () -> write(key)));
        try (Ticket other = locks.hold(key)) {
            caller.start();
            await().until(() -> Arrays.toString(caller.getStackTrace()).contains(".acquire("));
            assertThat(database.connectionsInUse()).isZero();
        }
        caller.join();
        assertThat(database.hasCommitted(key)).isTrue();
    }

    @Test
    void rollsBackAMethodThatOutlivesAOneSecondLease() {
        assertRolledBack(() -> shapes.withShortLease(key, () -> {
            write(key);
            Apps.outlive(CurrentLock.ticket());
        }));
    }

    @Test
    void checksEachTransactionThatTheBodyOpens() {
        assertRolledBack(() -> shapes.none(key, () -> {
            inTransaction(() -> write("first " + key));
            inTransaction(this::writeAndLoseTheLease);
        }));
        assertThat(database.hasCommitted("first " + key)).isTrue();
    }

    @Test
    void checksANewTransactionInsideItsOwn() {
        assertRolledBack(() -> shapes.required(
                key, () -> inTransaction(TransactionDefinition.PROPAGATION_REQUIRES_NEW, this::writeAndLoseTheLease)));
    }

    @Test
    void checksTheOuterLockWhenAnInnerLockCommits() {
        assertRolledBack(() -> shapes.none(key, () -> shapes.required("inner" + key, this::writeAndLoseTheLease)));
        assertThat(locks.isHeld("inner" + key)).isFalse();
    }

    @Test
    void checksAReadOnlyTransaction() {
        assertRolledBack(() -> shapes.readOnly(key, () -> locks.endLease(key)));
    }

    @Test
    void checksAfterEveryBeforeCommitHook() {
        assertRolledBack(() -> shapes.required(key, () -> {
            write(key);
            events.publishEvent(new BeforeCommit(() -> locks.endLease(key)));
        }));
    }

    @Test
    void aHookThatThrowsATransactionExceptionCannotCommitAnExpiredHolder() {
        assertThatThrownBy(() -> shapes.required(key, () -> {
                    database.write(key);
                    events.publishEvent(new BeforeCommit(() -> {
                        locks.endLease(key);
                        throw new TransactionTimedOutException("as JdbcTemplate throws it");
                    }));
                }))
                .isInstanceOf(TransactionTimedOutException.class);
        assertThat(database.hasCommitted(key)).isFalse();
    }

    @Test
    void startsNoBeforeCommitHookWithoutTheLock() {
        assertRolledBack(() -> shapes.required(key, () -> {
            writeAndLoseTheLease();
            events.publishEvent(new BeforeCommit(Apps::mustNotRun));
        }));
    }

    @Test
    void keepsTheLockUntilAJoinedTransactionCommits() {
        inTransaction(() -> {
            shapes.required(key, () -> write(key));
            template.run("template" + key, ticket -> {});
            assertThat(locks.isHeld(key)).isTrue();
            assertThat(locks.isHeld("template" + key)).isTrue();
        });
        assertThat(database.hasCommitted(key)).isTrue();
        assertThat(locks.isHeld(key)).isFalse();
        assertThat(locks.isHeld("template" + key)).isFalse();
    }

    @Test
    void keepsTheLockUntilAJoinedTransactionRollsBack() {
        assertThatThrownBy(() -> inTransaction(() -> {
                    assertThatIllegalStateException()
                            .isThrownBy(() -> shapes.required(key, () -> {
                                throw new IllegalStateException();
                            }));
                    assertThat(locks.isHeld(key)).isTrue();
                }))
                .isInstanceOf(UnexpectedRollbackException.class);
        assertThat(locks.isHeld(key)).isFalse();
    }

    @Test
    void checksAJoinedTransactionAfterTheMethodHasReturned() {
        assertRolledBack(() -> inTransaction(() -> {
            shapes.none(key, () -> write(key));
            locks.endLease(key);
        }));
    }

    @Test
    void reentersWhatItsTransactionKeepsEvenFromANewTransaction() {
        List<Long> tokens = new ArrayList<>();
        Runnable record = () -> tokens.add(CurrentLock.ticket().token());
        inTransaction(() -> {
            shapes.required(key, record);
            shapes.required(key, record);
            shapes.requiresNew(key, record);
            assertThat(locks.isHeld(key)).isTrue();
            assertThat(tokens).hasSize(3).containsOnly(CurrentLock.ticket(key).token());
        });
        assertThat(locks.isHeld(key)).isFalse();
    }

    @Test
    void releasesAtOnceWhenTheCallersTransactionIsSuspended() {
        inTransaction(() -> {
            shapes.requiresNew(key, () -> write(key));
            assertThat(locks.isHeld(key)).isFalse();
            shapes.notSupported(key, () -> {});
            assertThat(locks.isHeld(key)).isFalse();
            inTransaction(TransactionDefinition.PROPAGATION_NOT_SUPPORTED, () -> shapes.none(key, () -> {}));
            assertThat(locks.isHeld(key)).isFalse();
            inTransaction(TransactionDefinition.PROPAGATION_REQUIRES_NEW, () -> shapes.none(key, () -> {}));
            assertThat(locks.isHeld(key)).isFalse();
        });
    }

    @Test
    void synchronizationWithoutATransactionKeepsNothing() {
        inTransaction(TransactionDefinition.PROPAGATION_SUPPORTS, () -> {
            shapes.none(key, () -> {});
            assertThat(locks.isHeld(key)).isFalse();
        });
    }

    @Test
    void aLockTakenByABeforeCommitListenerJoinsTheCommit() {
        assertRolledBack(() -> inTransaction(
                () -> events.publishEvent(new BeforeCommit(() -> shapes.required(key, this::writeAndLoseTheLease)))));
    }

    @Test
    void aCallFromAnAfterCommitListenerReleasesWhenItEnds() {
        List<Boolean> held = new ArrayList<>();
        Runnable lockAndLook = () -> {
            shapes.required(key, () -> held.add(locks.isHeld(key)));
            held.add(locks.isHeld(key));
        };
        inTransaction(() -> {
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void afterCommit() {
                    lockAndLook.run();
                }
            });
            events.publishEvent(new AfterCommit(lockAndLook));
            events.publishEvent(new AfterCommit(() -> inTransaction(lockAndLook)));
        });
        assertThat(held).containsExactly(true, false, true, false, true, false);
    }

    @Test
    void whatAListenerWritesOnTheFinishedConnectionIsCommittedBeforeTheRelease() {
        List<Boolean> committed = new ArrayList<>();
        Runnable writeAndLook = () -> {
            String note = UUID.randomUUID().toString();
            shapes.required(key, () -> database.write(note));
            committed.add(database.hasCommitted(note));
        };
        TransactionSynchronization listener = new TransactionSynchronization() {
            @Override
            public void afterCommit() {
                writeAndLook.run();
            }

            @Override
            public void afterCompletion(int status) {
                writeAndLook.run();
            }
        };
        inTransaction(() -> TransactionSynchronizationManager.registerSynchronization(listener));
        new TransactionTemplate(manager).executeWithoutResult(status -> {
            TransactionSynchronizationManager.registerSynchronization(listener);
            database.write(key);
            status.setRollbackOnly();
        });
        assertThat(committed).containsExactly(true, true, true);
        assertThat(database.hasCommitted(key)).isFalse();
    }

    @Test
    void anAfterCommitListenerCanTakeTheKeyThatItsTransactionHad() {
        inTransaction(() -> {
            events.publishEvent(new AfterCommit(() -> shapes.requiresNew(key, () -> write(key))));
            shapes.required(key, () -> {});
        });
        assertThat(database.hasCommitted(key)).isTrue();
        assertThat(locks.isHeld(key)).isFalse();
    }

    @Test
    void keepsTheLockWhenACommitMayStillLand() {
        database.replaceNext(connection -> {
            throw new SQLException("The reply was lost", "08006");
        });
        assertThatThrownBy(() -> shapes.required(key, () -> write(key))).hasRootCauseMessage("The reply was lost");
        assertThat(locks.isHeld(key)).isTrue();
    }

    @Test
    void keepsTheLockWhenAJoinedCommitMayStillLand() {
        database.replaceNext(connection -> {
            throw new SQLException("The reply was lost", "08006");
        });
        assertThatThrownBy(() -> inTransaction(() -> shapes.required(key, () -> write(key))))
                .hasRootCauseMessage("The reply was lost");
        assertThat(locks.isHeld(key)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLaterRefusalDoesNotExplainAnEarlierLostCommit(boolean repeatInTransaction) {
        database.replaceNext(connection -> {
            connection.commit();
            throw new SQLException("The reply was lost", "08006");
        });
        assertThatThrownBy(() -> shapes.none(key, () -> {
                    catchThrowable(() -> inTransaction(() -> write(key)));
                    if (repeatInTransaction) {
                        inTransaction(() -> write(key));
                    } else {
                        database.write(key);
                    }
                }))
                .isInstanceOf(DataIntegrityViolationException.class);
        assertThat(locks.isHeld(key)).isTrue();
    }

    @Test
    void releasesWhenTheDatabaseClearlyRefusedTheCommit() {
        database.replaceNext(connection -> {
            connection.rollback();
            throw new SQLException("Could not serialize", "40001");
        });
        assertThatThrownBy(() -> shapes.required(key, () -> write(key))).hasRootCauseMessage("Could not serialize");
        assertThat(locks.isHeld(key)).isFalse();
    }

    @Test
    void returnsTheResultWhenTheLeaseEndsDuringTheCommit() {
        database.replaceNext(connection -> {
            locks.endLease(key);
            connection.commit();
        });
        shapes.required(key, () -> write(key));
        assertThat(database.hasCommitted(key)).isTrue();
    }

    @Test
    void theCallerGetsTheBodysOwnException() {
        RuntimeException own = new IllegalArgumentException();
        assertThatThrownBy(() -> shapes.required(key, () -> {
                    write(key);
                    throw own;
                }))
                .isSameAs(own);
        assertThat(database.hasCommitted(key)).isFalse();
        assertThat(locks.isHeld(key)).isFalse();
    }

    @Test
    void aCheckedExceptionCommitsOnlyWithinTheLease() {
        assertThatThrownBy(() -> shapes.checked(key, () -> {
                    write("in time " + key);
                    throw new IOException();
                }))
                .isInstanceOf(IOException.class);
        assertThat(database.hasCommitted("in time " + key)).isTrue();

        assertThatThrownBy(() -> shapes.checked(key, () -> {
                    writeAndLoseTheLease();
                    throw new IOException();
                }))
                .isInstanceOf(LeaseExpiredException.class);
        assertThat(database.hasCommitted(key)).isFalse();
    }

    @Test
    void reportsAnOverrunWhenNoTransactionWrote() {
        TransactionTemplate reading = new TransactionTemplate(manager);
        reading.setReadOnly(true);
        assertThatThrownBy(() -> shapes.none(key, () -> {
                    reading.executeWithoutResult(status -> {});
                    locks.endLease(key);
                }))
                .isInstanceOf(LeaseOverrunException.class)
                .hasMessageContaining(key);
    }
}
