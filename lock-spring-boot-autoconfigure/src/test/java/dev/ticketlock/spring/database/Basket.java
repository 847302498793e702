package dev.ticketlock.spring.database;

import jakarta.persistence.CascadeType;
import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.MapKeyColumn;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OneToOne;
import jakarta.persistence.OrderBy;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** An aggregate with one of each kind of mapping that a reload has to get right. */
@Entity
@Table(name = "basket")
class Basket {
    static final List<String> SCHEMA = List.of(
            "CREATE TABLE basket (id BIGINT PRIMARY KEY, total BIGINT, visits BIGINT, city VARCHAR(20),"
                    + " saved TIMESTAMP(6) NULL, payer BIGINT)",
            "CREATE TABLE basket_line (id BIGINT PRIMARY KEY, basket BIGINT, quantity INT, version INT)",
            "CREATE TABLE basket_coupon (id BIGINT PRIMARY KEY, basket BIGINT)",
            "CREATE TABLE basket_tag (basket BIGINT, tag VARCHAR(20))",
            "CREATE TABLE basket_note (basket BIGINT, topic VARCHAR(20), note VARCHAR(20))");

    @Id
    long id;

    long total;

    @Column(updatable = false)
    long visits;

    LocalDateTime saved;

    @Embedded
    Address address;

    @ManyToOne(fetch = FetchType.LAZY)
    @JoinColumn(name = "payer")
    Account payer;

    @OneToOne(mappedBy = "basket", cascade = CascadeType.ALL)
    Coupon coupon;

    @OneToMany(mappedBy = "basket", cascade = CascadeType.ALL, orphanRemoval = true)
    @OrderBy("quantity")
    List<Line> lines = new ArrayList<>();

    @ElementCollection(fetch = FetchType.EAGER)
    @CollectionTable(name = "basket_tag", joinColumns = @JoinColumn(name = "basket"))
    @Column(name = "tag")
    Set<String> tags = new HashSet<>();

    @ElementCollection
    @CollectionTable(name = "basket_note", joinColumns = @JoinColumn(name = "basket"))
    @MapKeyColumn(name = "topic")
    @Column(name = "note")
    Map<String, String> notes = new HashMap<>();

    void addLine(int quantity) {
        Line line = new Line();
        line.id = LockingApp.newId();
        line.basket = this;
        line.quantity = quantity;
        lines.add(line);
    }

    List<Integer> quantities() {
        return lines.stream().map(line -> line.quantity).toList();
    }

    @Embeddable
    static class Address {
        String city;
    }

    @Entity(name = "Line")
    @Table(name = "basket_line")
    static class Line {
        @Id
        long id;

        @ManyToOne
        @JoinColumn(name = "basket")
        Basket basket;

        int quantity;

        @Version
        int version;
    }

    @Entity(name = "Coupon")
    @Table(name = "basket_coupon")
    static class Coupon {
        @Id
        long id;

        @OneToOne
        @JoinColumn(name = "basket")
        Basket basket;
    }
}
