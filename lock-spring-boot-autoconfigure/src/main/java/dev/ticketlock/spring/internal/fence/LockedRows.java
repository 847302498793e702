package dev.ticketlock.spring.internal.fence;

import dev.ticketlock.spring.internal.WatchedTransaction;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Set;
import javax.sql.DataSource;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The rows that one raise locked, remembered on its transaction for as long as the database keeps them locked. */
final class LockedRows implements TransactionSynchronization {
    private final WatchedTransaction transaction;
    private final DataSource dataSource;
    private final Set<String> keys;
    private final Set<Object> laterSavepoints = Collections.newSetFromMap(new IdentityHashMap<>());

    private LockedRows(WatchedTransaction transaction, DataSource dataSource, Set<String> keys) {
        this.transaction = transaction;
        this.dataSource = dataSource;
        this.keys = keys;
    }

    static void remember(WatchedTransaction transaction, DataSource dataSource, Set<String> keys) {
        LockedRows rows = new LockedRows(transaction, dataSource, keys);
        TransactionSynchronizationManager.registerSynchronization(rows);
        transaction.attributes().put(rows, keys);
    }

    /** The keys whose rows this thread has locked, in its current transaction or a suspended one. */
    static Set<String> onThread(DataSource dataSource) {
        Set<String> keys = new HashSet<>();
        for (WatchedTransaction transaction : WatchedTransaction.onThread()) {
            for (Object attribute : transaction.attributes().keySet()) {
                if (attribute instanceof LockedRows rows && rows.dataSource.equals(dataSource)) {
                    keys.addAll(rows.keys);
                }
            }
        }
        return keys;
    }

    /** First, so that the transactions of after-commit listeners find the rows unlocked and raise them again. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    @Override
    public void savepoint(Object savepoint) {
        laterSavepoints.add(savepoint);
    }

    @Override
    public void savepointRollback(Object savepoint) {
        if (!laterSavepoints.contains(savepoint)) {
            forget();
        }
    }

    @Override
    public void afterCommit() {
        forget();
    }

    @Override
    public void afterCompletion(int status) {
        forget();
    }

    private void forget() {
        transaction.attributes().remove(this);
    }
}
