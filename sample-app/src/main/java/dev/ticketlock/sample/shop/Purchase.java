package dev.ticketlock.sample.shop;

import static java.util.Objects.requireNonNull;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import org.jspecify.annotations.Nullable;

/** The row behind an order. */
@Entity
class Purchase {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private @Nullable Long id;

    private String sku = "";
    private @Nullable Long token;

    protected Purchase() {}

    Purchase(String sku, @Nullable Long token) {
        this.sku = sku;
        this.token = token;
    }

    Order toOrder() {
        return new Order(requireNonNull(id), sku, token);
    }
}
