package dev.ticketlock.spring.database;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;

/** Has no version, so nothing but the lock protects it. */
@Entity
@Table(name = "account")
class Account {
    @Id
    long id;

    long balance;

    long balance() {
        return balance;
    }
}
