package dev.ticketlock.sample.shop;

import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

public class SoldOutException extends ResponseStatusException {
    private static final long serialVersionUID = 1L;

    SoldOutException(String sku) {
        super(HttpStatus.CONFLICT, sku + " is sold out.");
    }
}
