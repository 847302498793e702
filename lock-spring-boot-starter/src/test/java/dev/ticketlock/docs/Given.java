package dev.ticketlock.docs;

import dev.ticketlock.client.LockClient;
import dev.ticketlock.spring.LockTemplate;
import java.util.Optional;

/** The application that the manual's examples are set in: the names that they use without declaring them. */
abstract class Given {
    LockClient client;
    LockTemplate lockTemplate;
    Products products;
    Reports reports;

    interface Product {
        void take(int quantity);
    }

    interface Products {
        Optional<Product> findById(String sku);
    }

    interface Reports {
        void send();
    }
}
