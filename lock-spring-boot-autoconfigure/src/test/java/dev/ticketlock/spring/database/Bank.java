package dev.ticketlock.spring.database;

import dev.ticketlock.spring.DistributedLock;
import java.util.concurrent.locks.LockSupport;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** The same work under each kind of lock, and under none. */
@Transactional
public class Bank {
    private static final Runnable THINK = () -> LockSupport.parkNanos(1_000_000);

    private final Accounts accounts;

    Bank(Accounts accounts) {
        this.accounts = accounts;
    }

    @DistributedLock(name = "account", key = "{#from, #to}")
    public void transfer(long from, long to, long amount) {
        transferWithoutLock(from, to, amount, THINK);
    }

    @DistributedLock(name = "account", key = "{#from, #to}", fenced = true)
    public void transferFenced(long from, long to, long amount) {
        transferWithoutLock(from, to, amount, THINK);
    }

    public void transferWithoutLock(long from, long to, long amount, Runnable afterReading) {
        accounts.add(from, -amount, afterReading);
        accounts.add(to, amount);
    }

    @DistributedLock(name = "account", key = "#id")
    public void deposit(long id, long amount) {
        accounts.add(id, amount);
    }

    @DistributedLock(name = "account", key = "#id", fenced = true)
    public void depositFenced(long id, long amount) {
        accounts.add(id, amount);
    }

    @DistributedLock(name = "account", key = "#id", freshReads = false)
    public void depositWithoutFreshReads(long id, long amount) {
        accounts.add(id, amount);
    }

    @DistributedLock(name = "account", key = "#id")
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    public void depositSeparately(long id, long amount) {
        accounts.add(id, amount);
    }

    @DistributedLock(name = "account", key = "#id", fenced = true)
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    public void depositSeparatelyFenced(long id, long amount) {
        accounts.add(id, amount);
    }
}
