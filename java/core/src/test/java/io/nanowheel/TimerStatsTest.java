package io.nanowheel;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.nanowheel.testing.Rig;
import io.nanowheel.testing.Waits;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@link Timers#stats} and {@link Timers#lateness}. */
class TimerStatsTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final VirtualClock clock = new VirtualClock(0);

    @Test
    void theCountersFollowWhatHappensAndOutliveClose() {
        Timers timers = rig.timers(clock);
        timers.atFunc(1, () -> {});
        timers.atFunc(2, () -> {}).stop();
        timers.newScope().atFunc(3, () -> {}).resetAt(1000);
        timers.tickFunc(ofNanos(10), MissedTicks.skip(), (due, missed) -> {});
        TimerStats before = timers.stats();
        clock.stall(ofNanos(45));
        clock.advanceTo(50);

        assertThat(counters(before)).containsExactly(3L, 0L, 1L, 0L);
        assertThat(counters(timers.stats())).containsExactly(2L, 3L, 1L, 3L);
        assertThat(timers.stats().toString()).contains("pending=2", "fired=3", "stopped=1", "droppedTicks=3");
        timers.close();
        assertThat(counters(timers.stats())).containsExactly(0L, 3L, 3L, 3L);
    }

    private static List<Long> counters(TimerStats stats) {
        return List.of(stats.pending(), stats.fired(), stats.stopped(), stats.droppedTicks());
    }

    @Test
    void theyNameTheBackEnd() {
        String usual = System.getProperty("os.name").equals("Linux") ? "native" : "portable";
        assertThat(rig.timers().stats().backend()).isEqualTo(System.getProperty("nanowheel.backend", usual));
    }

    @Test
    void anEngineThatMayNotSpinCountsWakeUpsAndNoSpinning() {
        for (Timers timers : List.of(
                rig.timers(builder -> builder.precision(Precision.EFFICIENT)),
                rig.timers(builder -> builder.spinBudget(0)))) {
            timers.tickFunc(ofMillis(2), MissedTicks.skip(), (due, missed) -> {});
            Waits.until(() -> timers.stats().wakeups() >= 10);
            assertThat(timers.stats().spinNanos()).isZero();
            assertThat(timers.stats().spinShare()).isZero();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PRECISE", "SPIN"})
    @Tag("native")
    void theOtherPrecisionsSpin(Precision precision) throws InterruptedException {
        Timers timers = rig.timers(builder -> builder.precision(precision));
        Ticker ticker = timers.tickFunc(ofMillis(1), MissedTicks.skip(), (due, missed) -> {});
        Waits.until(() -> timers.stats().spinNanos() > 0);
        ticker.stopAndAwait();
        assertThat(timers.stats().spinShare()).isStrictlyBetween(0.0, 1.0);
    }

    @Test
    void aSpinThatIsCutShortCountsOnlyForAsLongAsItLasted() {
        Timers timers = rig.timers(builder -> builder.precision(Precision.SPIN));
        timers.afterFunc(ofHours(1), () -> {});
        for (int i = 0; i < 1000; i++) {
            Timer soon = timers.afterFunc(ofNanos(900_000), () -> {});
            LockSupport.parkNanos(20_000);
            soon.stop();
        }
        assertThat(timers.stats().spinShare()).isBetween(0.0, 1.0);
    }

    @Test
    @Tag("native")
    void nativeMemoryGrowsWithTheTimersAndIsFreedByClose() {
        Timers timers = rig.timers();
        long empty = timers.stats().nativeBytes();
        for (int i = 0; i < 100_000; i++) {
            timers.afterFunc(1, HOURS, () -> {});
        }
        assertThat(timers.stats().nativeBytes()).isGreaterThan(empty + 100_000 * 16);
        timers.close();
        assertThat(timers.stats().nativeBytes()).isLessThanOrEqualTo(empty);
    }

    @Test
    void latenessHoldsHowLateEachCallbackStarted() {
        Timers timers = rig.timers(builder -> builder.clock(clock).recordLateness());
        timers.atFunc(100, () -> {});
        timers.atFunc(500, () -> {});
        timers.atFunc(1, () -> {}).stop();
        timers.tickFunc(ofNanos(130), MissedTicks.skip(), (due, missed) -> {});
        clock.stall(ofNanos(400));
        clock.advance(ZERO);
        Histogram earlier = timers.lateness();
        clock.advanceTo(500);

        Histogram all = timers.lateness();
        assertThat(earlier.getTotalCount()).isEqualTo(2);
        assertThat(all.getTotalCount()).isEqualTo(3);
        assertThat(LongStream.of(0, 270, 300).map(all::getCountAtValue)).containsOnly(1L);
    }

    @Test
    void latenessBeyondAnHourCountsAsAnHour() {
        Timers timers = rig.timers(builder -> builder.clock(clock).recordLateness());
        timers.atFunc(Long.MIN_VALUE, () -> {});
        clock.advance(ZERO);
        assertThat(timers.lateness().getCountAtValue(ofHours(1).toNanos())).isOne();
    }

    @Test
    void latenessMustBeAskedFor() {
        assertThatIllegalStateException().isThrownBy(rig.timers()::lateness).withMessageContaining("recordLateness");
    }
}
