package dev.ticketlock.sample.shop;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** It has no {@code @Version}, on purpose: only the lock keeps two buyers from taking the same item. */
@Entity
@SuppressWarnings("UnusedVariable") // queries read the fields
class Product {
    @Id
    private String sku = "";

    private String name = "";
    private int stock;
    private int offered;

    protected Product() {}

    void takeOne() {
        if (stock == 0) {
            throw new SoldOutException(sku);
        }
        stock--;
    }

    void offer(int items) {
        stock = items;
        offered = items;
    }
}
