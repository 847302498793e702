package dev.ticketlock.sample.shop;

import dev.ticketlock.spring.CurrentLock;
import dev.ticketlock.spring.DistributedLock;
import dev.ticketlock.spring.LockOptions;
import dev.ticketlock.spring.LockTemplate;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.web.server.ResponseStatusException;

/** Sells from stock. Every change to a product's stock is made under the key {@code stock:SKU}. */
@Service
public class Shop {
    private static final LockOptions STOCK = LockOptions.named("stock").withMaxWait(Duration.ofSeconds(30));

    private final Products products;
    private final Purchases purchases;
    private final LockTemplate locks;
    private final TransactionTemplate transactions;

    Shop(Products products, Purchases purchases, LockTemplate locks, TransactionTemplate transactions) {
        this.products = products;
        this.purchases = purchases;
        this.locks = locks;
        this.transactions = transactions;
    }

    /**
     * Sells one item.
     *
     * @param payment runs between the check of the stock and the commit
     */
    @DistributedLock(name = "stock", key = "#sku", maxWait = "30s")
    @Transactional(timeout = 10)
    public Order buy(String sku, Runnable payment) {
        return sell(sku, payment, CurrentLock.ticket().token());
    }

    /** The same sale without the annotation. It oversells, and is here for the page to show that. */
    @Transactional(timeout = 10)
    public Order buyWithoutLock(String sku, Runnable payment) {
        return sell(sku, payment, null);
    }

    private Order sell(String sku, Runnable payment, @Nullable Long token) {
        product(sku).takeOne();
        payment.run();
        return purchases.save(new Purchase(sku, token)).toOrder();
    }

    /** Forgets the orders and offers so many items. The template and the annotation exclude each other on one key. */
    public StockReport restock(String sku, int items) {
        return locks.execute(sku, STOCK, ticket -> {
            transactions.executeWithoutResult(status -> {
                product(sku).offer(items);
                purchases.deleteAllOf(sku);
            });
            return report(sku);
        });
    }

    public StockReport report(String sku) {
        return products.report(sku).orElseThrow(Shop::unknownProduct);
    }

    private Product product(String sku) {
        return products.findById(sku).orElseThrow(Shop::unknownProduct);
    }

    private static ResponseStatusException unknownProduct() {
        return new ResponseStatusException(HttpStatus.NOT_FOUND, "No product has that SKU.");
    }
}
