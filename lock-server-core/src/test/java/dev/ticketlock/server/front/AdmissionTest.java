package dev.ticketlock.server.front;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ticketlock.protocol.LockKey;
import dev.ticketlock.server.ServerLimits;
import dev.ticketlock.server.table.Command;
import java.util.Collections;
import org.junit.jupiter.api.Test;

class AdmissionTest {
    @Test
    void aReleaseCountsTowardsTheBacklogOnceForEachOfItsKeys() {
        Admission admission = new Admission(ServerLimits.defaults());
        Admission.Account account = admission.new Account();
        LockKey key = LockKey.of("key");
        Command.Release release = new Command.Release(1, 1, 1, key, Collections.nCopies(16, key));
        for (int i = 0; i <= 100_000 / 16; i++) {
            assertThat(account.admit(release)).isTrue();
        }
        assertThat(account.mustWaitForLog()).isTrue();
        assertThat(admission.new Account().mustWaitForLog()).isFalse();

        account.answered(release);
        assertThat(account.mustWaitForLog()).isFalse();
    }
}
