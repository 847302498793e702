package dev.ticketlock.sample.flashsale;

import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;

/** What the page asks for. */
record SalePlan(
        boolean locked,
        @Min(1) @Max(500) int stock,
        @Min(1) @Max(1000) int buyers,
        @Min(0) @Max(100) int paymentMillis) {}
