package dev.ticketlock.sample.shop;

import jakarta.validation.Valid;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/api/products/{sku}")
class ShopController {
    record Restock(@Min(0) @Max(1_000_000_000) int stock) {}

    private final Shop shop;

    ShopController(Shop shop) {
        this.shop = shop;
    }

    @GetMapping
    StockReport product(@PathVariable String sku) {
        return shop.report(sku);
    }

    @PostMapping("/orders")
    @ResponseStatus(HttpStatus.CREATED)
    Order buy(@PathVariable String sku) {
        return shop.buy(sku, () -> {});
    }

    @PutMapping("/stock")
    StockReport restock(@PathVariable String sku, @Valid @RequestBody Restock restock) {
        return shop.restock(sku, restock.stock());
    }
}
