package dev.ticketlock.spring.database;

import jakarta.persistence.Basic;
import jakarta.persistence.CollectionTable;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Entity;
import jakarta.persistence.FetchType;
import jakarta.persistence.Id;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.Table;
import java.util.Set;

/** Bytecode-enhanced by {@link BankApp}, so no test may name it in a signature, which would load it too early. */
@Entity
@Table(name = "memo")
class Memo {
    @Id
    private long id;

    private String title;

    @Basic(fetch = FetchType.LAZY)
    private String body;

    @ElementCollection
    @CollectionTable(name = "memo_reader", joinColumns = @JoinColumn(name = "memo"))
    @Column(name = "reader")
    private Set<String> readers;

    String title() {
        return title;
    }

    void title(String text) {
        title = text;
    }

    String body() {
        return body;
    }

    void body(String text) {
        body = text;
    }

    Set<String> readers() {
        return readers;
    }
}
