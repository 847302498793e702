package dev.ticketlock.sample.shop;

import java.util.Optional;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

interface Products extends Repository<Product, String> {
    Optional<Product> findById(String sku);

    /** One statement, so that the stock and the orders are from the same moment. */
    @Query("""
            select new dev.ticketlock.sample.shop.StockReport(
                p.sku, p.name, p.stock, p.offered, (select count(*) from Purchase o where o.sku = p.sku))
            from Product p where p.sku = :sku""")
    Optional<StockReport> report(String sku);
}
