package dev.ticketlock.sample.flashsale;

import dev.ticketlock.sample.shop.Shop;
import dev.ticketlock.sample.shop.StockReport;
import jakarta.validation.Valid;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.http.HttpStatus;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** Runs one sale at a time on this instance. */
@RestController
@RequestMapping("/api/flash-sale")
class FlashSaleController {
    private static final String SKU = "A-17";
    private static final int BUYERS_AT_ONCE = 32;

    record View(StockReport product, Sale.@Nullable Progress sale) {}

    private final Shop shop;
    private final ExecutorService crowd =
            Executors.newFixedThreadPool(BUYERS_AT_ONCE, new CustomizableThreadFactory("buyer-"));
    private volatile @Nullable Sale latest;

    FlashSaleController(Shop shop) {
        this.shop = shop;
    }

    @GetMapping
    View view() {
        // The progress is read first, so that a finished sale comes with its final stock.
        Sale.Progress progress = progress();
        return new View(shop.report(SKU), progress);
    }

    @PostMapping
    @ResponseStatus(HttpStatus.ACCEPTED)
    synchronized View start(@Valid @RequestBody SalePlan plan) {
        Sale.Progress previous = progress();
        if (previous != null && previous.running()) {
            throw new ResponseStatusException(HttpStatus.CONFLICT, "A sale is still running.");
        }
        shop.restock(SKU, plan.stock());
        Sale sale = new Sale(shop, SKU, plan);
        latest = sale;
        for (int buyer = 0; buyer < plan.buyers(); buyer++) {
            crowd.execute(sale::serveOneBuyer);
        }
        return view();
    }

    private Sale.@Nullable Progress progress() {
        Sale sale = latest;
        return sale == null ? null : sale.progress();
    }

    /** Before the beans stop: shutdown waits for locked work, and the crowd would keep bringing more. */
    @EventListener(ContextClosedEvent.class)
    void sendTheCrowdHome() {
        crowd.shutdownNow();
    }
}
