package dev.ticketlock.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class YielderTest {
    private static final long MILLISECOND = 1_000_000;
    private static final long SECOND = 1000 * MILLISECOND;

    private long now = SECOND;
    private Runnable turn = () -> now += MILLISECOND / 100;
    private final Yielder yielder = new Yielder(() -> now, () -> turn.run());

    private int turnsIn(long nanos) {
        int turns = 0;
        for (long end = now + nanos; now < end; now += MILLISECOND / 20) {
            turns += yielder.giveWay() ? 1 : 0;
        }
        return turns;
    }

    private int turnsBeforeThePollerSleeps() {
        int turns = 0;
        while (yielder.giveWayForAnswer()) {
            turns++;
        }
        return turns;
    }

    @Test
    void besideThreadsThatComputeItAllButStopsAndAfterwardsResumes() {
        turn = () -> now += 4 * MILLISECOND;
        assertThat(turnsIn(10 * SECOND)).isLessThan(50);
        turn = () -> {};
        now += SECOND;
        assertThat(turnsIn(MILLISECOND)).isEqualTo(20);
    }

    @Test
    void aLongTurnThatServedOtherCallersIsNotWasted() {
        turn = () -> {
            turn = () -> {};
            for (int caller = 0; caller < 1000; caller++) {
                yielder.giveWay();
                now += MILLISECOND / 250;
            }
        };
        yielder.giveWay();
        assertThat(yielder.giveWay()).isTrue();
    }

    @Test
    void thePollerStaysAwakeBrieflyAndOnlyAfterAQuickAnswer() {
        assertThat(turnsBeforeThePollerSleeps()).isZero();
        yielder.answered();
        assertThat(turnsBeforeThePollerSleeps()).isEqualTo(10);
        now += MILLISECOND;
        yielder.answered();
        assertThat(turnsBeforeThePollerSleeps()).isZero();
    }
}
