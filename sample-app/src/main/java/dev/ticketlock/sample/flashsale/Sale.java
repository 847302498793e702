package dev.ticketlock.sample.flashsale;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.ticketlock.sample.shop.Order;
import dev.ticketlock.sample.shop.Shop;
import dev.ticketlock.sample.shop.SoldOutException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One flash sale: what each buyer does, and how they have fared so far. Thread-safe. */
final class Sale {
    private static final Logger log = LoggerFactory.getLogger(Sale.class);

    /** The token travels as text, since JavaScript's numbers cannot hold every long. */
    record Sold(
            long order,

            @JsonFormat(shape = JsonFormat.Shape.STRING) @Nullable
            Long token,

            long waitedMillis) {}

    record Progress(SalePlan plan, boolean running, List<Sold> sold, int turnedAway, int failed) {}

    private final Shop shop;
    private final String sku;
    private final SalePlan plan;
    private final List<Sold> sold = new ArrayList<>();
    private int turnedAway;
    private int failed;

    Sale(Shop shop, String sku, SalePlan plan) {
        this.shop = shop;
        this.sku = sku;
        this.plan = plan;
    }

    void serveOneBuyer() {
        long arrived = System.nanoTime();
        AtomicLong waitedNanos = new AtomicLong();
        Runnable payment = () -> {
            waitedNanos.set(System.nanoTime() - arrived);
            pay();
        };
        try {
            Order order = plan.locked() ? shop.buy(sku, payment) : shop.buyWithoutLock(sku, payment);
            count(new Sold(order.id(), order.token(), TimeUnit.NANOSECONDS.toMillis(waitedNanos.get())));
        } catch (RuntimeException failure) {
            count(failure);
        }
    }

    private void pay() {
        try {
            Thread.sleep(plan.paymentMillis());
        } catch (InterruptedException interrupt) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("The payment was interrupted", interrupt);
        }
    }

    private synchronized void count(Sold item) {
        sold.add(item);
    }

    private synchronized void count(RuntimeException failure) {
        if (failure instanceof SoldOutException) {
            turnedAway++;
        } else {
            failed++;
            log.warn("A buyer failed: {}", failure.toString());
        }
    }

    synchronized Progress progress() {
        boolean running = sold.size() + turnedAway + failed < plan.buyers();
        return new Progress(plan, running, List.copyOf(sold), turnedAway, failed);
    }
}
