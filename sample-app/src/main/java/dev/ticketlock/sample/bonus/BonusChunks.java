package dev.ticketlock.sample.bonus;

import dev.ticketlock.spring.DistributedLock;
import java.util.List;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** The steps of a campaign that gives every customer one bonus point, exactly once. */
@Service
class BonusChunks {
    private static final int CHUNK_SIZE = 100;

    private final JdbcClient jdbc;

    BonusChunks(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /**
     * Credits the customers after the checkpoint and moves it, in one transaction. The checkpoint is read under the
     * lock, so any instance may take the next chunk, and a crash loses no more than the chunk that it rolls back.
     *
     * @return how many customers were credited; zero when the campaign is complete
     */
    @DistributedLock(name = "bonus", key = "#campaign", maxWait = "30s")
    @Transactional(timeout = 10)
    public int creditNextChunk(String campaign) {
        jdbc.sql("insert into bonus_checkpoint values (?, 0) on conflict do nothing")
                .param(campaign)
                .update();
        long checkpoint = jdbc.sql("select last_customer from bonus_checkpoint where campaign = ?")
                .param(campaign)
                .query(Long.class)
                .single();
        List<Long> chunk = jdbc.sql("select id from customer where id > ? order by id limit ?")
                .params(checkpoint, CHUNK_SIZE)
                .query((row, number) -> row.getLong("id"))
                .list();
        for (long customer : chunk) {
            jdbc.sql("update customer set points = points + 1 where id = ?")
                    .param(customer)
                    .update();
        }
        if (!chunk.isEmpty()) {
            jdbc.sql("update bonus_checkpoint set last_customer = ? where campaign = ?")
                    .params(chunk.get(chunk.size() - 1), campaign)
                    .update();
        }
        return chunk.size();
    }
}
