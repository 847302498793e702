package dev.ticketlock.spring.database;

import dev.ticketlock.spring.database.BankApp.Manager;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** One application per transaction manager for all tests, which keep apart by using accounts of their own. */
final class BankApps {
    private static final Map<Manager, BankApp> APPS = new ConcurrentHashMap<>();

    private BankApps() {}

    static BankApp shared(Manager manager) {
        return APPS.computeIfAbsent(manager, kind -> {
            BankApp app = new BankApp(kind, starting -> starting.pool.setMaximumPoolSize(20), BankApp.CREATE_FENCE);
            app.context.registerShutdownHook();
            // So that no short lease is spent on loading classes.
            app.bank().depositFenced(app.newAccount(), 1);
            return app;
        });
    }
}
