package dev.ticketlock.sample.shop;

import com.fasterxml.jackson.annotation.JsonProperty;

/** A product at one moment. Unless an update was lost, {@code stock + orders == offered}. */
public record StockReport(String sku, String name, int stock, int offered, long orders) {
    @JsonProperty
    public long oversold() {
        return Math.max(0, orders - offered);
    }
}
