package io.nanowheel.bench.peer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.nanowheel.bench.trial.Contender;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OwnedQueueTest {
    private static final long SECOND = 1_000_000_000;

    @ParameterizedTest
    @EnumSource(names = {"POLLED", "JNA_QUEUE", "AGRONA", "AGRONA_FINE"})
    void everyQueueDoesTheSameWork(Contender contender) {
        assumeTrue(contender != Contender.JNA_QUEUE || OS.LINUX.isCurrentOs());
        OwnedQueue queue = OwnedQueue.open(contender, 0, 100);
        queue.schedule(SECOND);
        queue.cancel(queue.schedule(SECOND));
        long moved = queue.reschedule(queue.schedule(SECOND), 3 * SECOND);

        assertThat(queue.deadline(moved)).isEqualTo(3 * SECOND);
        assertThat(queue.poll(SECOND - 1)).isZero();
        assertThat(queue.poll(2 * SECOND)).isEqualTo(1);
        assertThat(queue.poll(4 * SECOND)).isEqualTo(1);
    }

    @ParameterizedTest
    @EnumSource(names = {"NANOWHEEL_AERON", "AERON_HEAP", "AERON_WHEEL"})
    void everyTimerServiceFiresAllThatIsDueAndNotCancelled(Contender contender) {
        OwnedQueue service = OwnedQueue.open(contender, 0, 100);
        for (int i = 0; i < 50; i++) {
            service.cancel(service.schedule(SECOND));
            service.reschedule(service.schedule(SECOND), 3 * SECOND);
        }
        assertThat(service.poll(2 * SECOND)).isZero();
        assertThat(service.poll(4 * SECOND)).isEqualTo(50);
    }
}
