package io.nanowheel.internal.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Times are in microseconds on a simulated clock. The watcher's looks come at seeded, uneven intervals. */
class StallGaugeTest {
    private static final long THRESHOLD = 100_000;
    private static final long LONGEST_LOOK = THRESHOLD / 8;

    private final Random random = new Random(1);
    private final StallGauge gauge = new StallGauge();
    private final List<Long> reports = new ArrayList<>();
    private long now;
    private long age;

    /** Looks for a while, during which the age of the oldest work changes at a rate: one if nothing is being run. */
    private void watch(long micros, double rate) {
        for (long end = now + micros; now < end; ) {
            long interval = 1 + random.nextLong(LONGEST_LOOK);
            now += interval;
            age = Math.max(0, age + (long) (interval * rate));
            look(interval);
        }
    }

    private void look(long mostGrowth) {
        if (gauge.isNewStall(age, mostGrowth, THRESHOLD)) {
            reports.add(now);
        }
    }

    private void pauseTheProcess(long micros) {
        now += micros;
        age += micros;
        look(2 * LONGEST_LOOK);
    }

    @Test
    void workBehindABlockedCallbackIsReportedOnceSoonAfterTheThreshold() {
        watch(50 * THRESHOLD, 1);

        assertThat(reports).hasSize(1);
        assertThat(reports.get(0)).isBetween(THRESHOLD, THRESHOLD + 2 * LONGEST_LOOK);
    }

    @Test
    void aBacklogThatGrowsSlowlyIsReportedWhenItHasGrownByTheThreshold() {
        watch(9 * THRESHOLD, 0.1);
        assertThat(reports).isEmpty();

        watch(2 * THRESHOLD, 0.1);
        assertThat(reports).hasSize(1);
    }

    @Test
    void anEpisodeLastsUntilNothingWaits() {
        watch(2 * THRESHOLD, 1);
        watch(2 * THRESHOLD, -0.9);
        watch(2 * THRESHOLD, 1);
        assertThat(reports).hasSize(1);
        assertThat(gauge.isReported()).isTrue();

        gauge.reset();
        age = 0;
        assertThat(gauge.isReported()).isFalse();
        watch(2 * THRESHOLD, 1);
        assertThat(reports).hasSize(2);
    }

    @Test
    void workThatWasArmedForThePastIsNoStall() {
        age = 1000 * THRESHOLD;
        watch(THRESHOLD / 4, 1);
        age += 1000 * THRESHOLD;
        watch(THRESHOLD / 4, 1);

        assertThat(reports).isEmpty();
    }

    @Test
    void pausesOfTheProcessAndCatchingUpAfterThemAreNoStall() {
        look(0);
        for (int i = 0; i < 100; i++) {
            pauseTheProcess(THRESHOLD + random.nextLong(50 * THRESHOLD));
            watch(10 * THRESHOLD, -0.1 - random.nextDouble());
        }

        assertThat(reports).isEmpty();
    }

    @Test
    void aCallbackThatBlocksAfterAPauseIsStillReported() {
        look(0);
        pauseTheProcess(50 * THRESHOLD);
        watch(THRESHOLD, -1);
        watch(THRESHOLD + LONGEST_LOOK, 1);

        assertThat(reports).hasSize(1);
    }

    @Test
    void theWaitCountsFromTheLastThreadThatWasAdded() {
        for (int i = 0; i < 20; i++) {
            watch(THRESHOLD / 2, 1);
            gauge.excuse();
        }
        assertThat(reports).isEmpty();

        watch(THRESHOLD, 1);
        assertThat(reports).hasSize(1);
    }
}
