package dev.ticketlock.sample.shop;

import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface Purchases extends Repository<Purchase, Long> {
    Purchase save(Purchase purchase);

    @Modifying
    @Query("delete from Purchase where sku = :sku")
    void deleteAllOf(String sku);
}
