package dev.ticketlock.spring.internal.fence;

import dev.ticketlock.spring.internal.LockConfigurationException;
import dev.ticketlock.spring.internal.LockPlan;
import dev.ticketlock.spring.internal.LockScope;
import dev.ticketlock.spring.internal.ScopeGuard;
import dev.ticketlock.spring.internal.WatchedTransaction;
import dev.ticketlock.spring.internal.jdbc.Database;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Decides when, and on which connection, a fenced lock's rows are raised.
 *
 * <p>The raise before the body waits for an earlier holder's open transaction, so the body reads what that holder
 * wrote, and it shuts out that holder's later transactions. The raise in each writing transaction is what they fail
 * on, and its row lock is what the next holder waits for. Either one alone still loses updates.
 */
public final class FenceGuard implements ScopeGuard {
    private final ObjectProvider<PlatformTransactionManager> managers;
    private final FenceTables tables;
    private final CommittedRaises committed = new CommittedRaises();

    public FenceGuard(
            ObjectProvider<PlatformTransactionManager> managers,
            SchemaInitialization initialization,
            FencePruner pruner) {
        this.managers = managers;
        this.tables = new FenceTables(initialization, pruner);
    }

    @Override
    public boolean fences() {
        return true;
    }

    @Override
    public void prepare(LockPlan plan) {
        if (plan.fenced()) {
            tables.prepare(homeOf(plan, List.of()));
        }
    }

    /** Sets up the default manager's database ahead of template calls, which nothing announces. */
    public void prepareDefaultDatabase() {
        Database database = Database.of(managers.getIfUnique());
        if (database != null) {
            tables.prepare(database);
        }
    }

    @Override
    public void beforeBody(LockScope scope, List<WatchedTransaction> joined) {
        if (!scope.plan().fenced()) {
            return;
        }
        Raise raise = Raise.of(List.of(scope));
        Database home = homeOf(scope.plan(), joined);
        for (WatchedTransaction transaction : joined) {
            // A surrounding transaction of another kind, such as a message listener's, is not the fence's business.
            Database database = transaction.manager() == null && home.boundConnection() != null
                    ? home
                    : Database.of(transaction.manager());
            if (database != null && !transaction.isReadOnly()) {
                raiseInJoined(transaction, database, raise, scope.plan());
            }
        }
        raiseOnItsOwn(home, raise);
    }

    @Override
    public void afterBegin(WatchedTransaction transaction, List<LockScope> scopes) {
        if (transaction.isReadOnly()) {
            return;
        }
        Raise raise = Raise.of(scopes);
        if (raise.isEmpty()) {
            return;
        }
        LockPlan plan = scopes.get(scopes.size() - 1).plan();
        Database database = require(transaction.manager(), plan);
        Connection connection = connectionOf(database, plan);
        try {
            raiseIn(transaction, database, connection, raise);
        } catch (RuntimeException failure) {
            // The doomed transaction runs on to its end. It must not keep the rightful holder from the rows meanwhile.
            Sql.rollBack(connection, false, failure);
            throw failure;
        }
    }

    private void raiseInJoined(WatchedTransaction transaction, Database database, Raise raise, LockPlan plan) {
        Connection connection = connectionOf(database, plan);
        try {
            raiseIn(transaction, database, connection, raise);
        } catch (RuntimeException failure) {
            // The database may have undone the caller's earlier work too, so catching this must not lead to a commit.
            TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                @Override
                public void beforeCommit(boolean readOnly) {
                    throw failure;
                }
            });
            throw failure;
        }
    }

    private void raiseIn(WatchedTransaction transaction, Database database, Connection connection, Raise wanted) {
        // A row that a suspended transaction has locked keeps successors out already, and we would wait for ourselves.
        Raise raise = wanted.without(LockedRows.onThread(database.dataSource()));
        if (raise.isEmpty()) {
            return;
        }
        try {
            tables.get(database, connection, false).raise(connection, raise);
        } catch (SQLException failure) {
            throw FenceTable.explain(failure, raise);
        }
        LockedRows.remember(transaction, database.dataSource(), raise.tickets().keySet());
    }

    private void raiseOnItsOwn(Database database, Raise wanted) {
        Raise raise =
                committed.stillToDo(database.dataSource(), wanted.without(LockedRows.onThread(database.dataSource())));
        if (raise.isEmpty()) {
            return;
        }
        try {
            database.withIdleConnection(connection -> {
                tables.get(database, connection, true).raiseAndCommit(connection, raise);
                return true;
            });
        } catch (SQLException failure) {
            throw FenceTable.explain(failure, raise);
        }
        committed.add(database.dataSource(), raise);
    }

    /** The database that the body will read: that of its own transaction, else its caller's, else the default one. */
    private Database homeOf(LockPlan plan, List<WatchedTransaction> joined) {
        if (plan.transactionManager() != null) {
            return require(plan.transactionManager(), plan);
        }
        for (int i = joined.size() - 1; i >= 0; i--) {
            Database database = Database.of(joined.get(i).manager());
            if (database != null) {
                return database;
            }
        }
        return require(joined.isEmpty() ? managers.getIfUnique() : joined.get(0).manager(), plan);
    }

    private static Database require(@Nullable TransactionManager manager, LockPlan plan) {
        Database database = Database.of(manager);
        if (database == null) {
            throw new LockConfigurationException(
                    plan.origin() + " is fenced, which needs a JDBC or JPA transaction manager, but "
                            + (manager == null
                                    ? "there is no such bean, or there are several and none is primary"
                                    : "it runs under " + manager.getClass().getName() + ""),
                    "Name such a manager in @Transactional, mark one @Primary, or turn the fence off");
        }
        return database;
    }

    private static Connection connectionOf(Database database, LockPlan plan) {
        Connection connection = database.boundConnection();
        if (connection == null || !TransactionSynchronizationManager.isSynchronizationActive()) {
            throw new LockConfigurationException(
                    plan.origin() + " is fenced, but its transaction manager does not expose the JDBC connection",
                    "Leave transaction synchronization on, and give a JpaTransactionManager its provider's JpaDialect");
        }
        return connection;
    }
}
