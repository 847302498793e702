package dev.ticketlock.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ticketlock.client.LockTimeoutException;
import dev.ticketlock.client.Ticket;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.PostPersist;
import jakarta.persistence.Transient;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan.Filter;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.FilterType;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.data.jpa.repository.config.EnableJpaRepositories;
import org.springframework.data.repository.Repository;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;
import org.springframework.transaction.annotation.EnableTransactionManagement;

@SpringJUnitConfig
class JpaTransactionTest extends TransactionContract {
    @Autowired
    Notes notes;

    @Configuration
    @EnableTransactionManagement
    @EnableJpaRepositories(
            considerNestedRepositories = true,
            includeFilters = @Filter(type = FilterType.ASSIGNABLE_TYPE, classes = Notes.class))
    static class App {
        @Bean
        LocalContainerEntityManagerFactoryBean entityManagerFactory(NoteDatabase database) {
            LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
            factory.setDataSource(database);
            factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
            factory.setManagedTypes(PersistenceManagedTypes.of(Note.class.getName()));
            return factory;
        }

        @Bean
        JpaTransactionManager transactionManager(EntityManagerFactory factory) {
            return new JpaTransactionManager(factory);
        }
    }

    @Entity(name = "Note")
    static class Note {
        @Id
        String id;

        @Transient
        Runnable whenWritten = () -> {};

        @PostPersist
        void written() {
            whenWritten.run();
        }
    }

    interface Notes extends Repository<Note, String> {
        @DistributedLock(key = "#id", maxWait = "0s")
        boolean existsById(String id);
    }

    @PersistenceContext
    EntityManager entities;

    @Override
    void write(String note) {
        persist(note);
    }

    private Note persist(String id) {
        Note note = new Note();
        note.id = id;
        entities.persist(note);
        return note;
    }

    @Test
    void checksAfterTheFlush() {
        assertRolledBack(() -> shapes.required(key, () -> persist(key).whenWritten = () -> locks.endLease(key)));
    }

    @Test
    void releasesWhenTheFlushFails() {
        database.write(key);
        assertThatThrownBy(() -> inTransaction(() -> shapes.required(key, () -> write(key))))
                .isInstanceOf(DataIntegrityViolationException.class);
        assertThat(locks.isHeld(key)).isFalse();
    }

    @Test
    void doesNotFlushAReadOnlyTransaction() {
        shapes.readOnly(key, () -> write(key));
        assertThat(database.hasCommitted(key)).isFalse();
    }

    @Test
    void locksARepositorysMethod() {
        assertThat(notes.existsById(key)).isFalse();
        try (Ticket other = locks.hold(key)) {
            assertThatThrownBy(() -> notes.existsById(key)).isInstanceOf(LockTimeoutException.class);
        }
    }
}
