package com.example;

import dev.ticketlock.spring.DistributedLock;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@SpringBootApplication
class CounterApplication {
    @Service
    static class Counters {
        private final JdbcTemplate jdbc;

        Counters(JdbcTemplate jdbc) {
            this.jdbc = jdbc;
            jdbc.execute("create table counter as select 1 id, 0 total union select 2, 0");
        }

        @DistributedLock(name = "counter", key = "#id", maxWait = "30s")
        @Transactional
        public void increment(int id, Runnable meanwhile) {
            int total = total(id);
            meanwhile.run();
            jdbc.update("update counter set total = ? where id = ?", total + 1, id);
        }

        public int total(int id) {
            return jdbc.queryForObject("select total from counter where id = ?", Integer.class, id);
        }
    }
}
