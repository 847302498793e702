package dev.ticketlock.verification.faults;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ScheduleTest {
    @Test
    void everyRoundHasEveryKindOfFaultAndDependsOnlyOnTheSeed() {
        Schedule schedule = new Schedule(7);
        Schedule again = new Schedule(7);
        Schedule other = new Schedule(8);
        for (int round = 0; round < 3; round++) {
            assertThat(schedule.nextRound())
                    .isEqualTo(again.nextRound())
                    .isNotEqualTo(other.nextRound())
                    .extracting(Schedule.Step::kind)
                    .containsExactlyInAnyOrder(FaultKind.values());
        }
    }
}
