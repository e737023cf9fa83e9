package io.nanowheel;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.time.Duration.ofSeconds;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.testing.Background;
import io.nanowheel.testing.Gate;
import io.nanowheel.testing.Inbox;
import io.nanowheel.testing.Rig;
import io.nanowheel.testing.ThreadLog;
import io.nanowheel.testing.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An engine with a tolerance. It skips reading the clock only while it is busy, so these tests keep it so. */
class ToleranceTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final Inbox<Object> ran = new Inbox<>();

    private Timers tolerating(Duration tolerance) {
        return rig.timers(builder -> builder.tolerance(tolerance));
    }

    private static void makeBusy(Timers timers) {
        Timer far = timers.timer(() -> {});
        for (int i = 0; i < 5000; i++) {
            far.reset(ofHours(1));
        }
        far.stop();
    }

    /** A task that tells whether this long had passed, from now, when it ran. */
    private Runnable checking(Duration delay) {
        long earliest = System.nanoTime() + delay.toNanos();
        return () -> ran.add(System.nanoTime() >= earliest);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 100_000, 2_000_000, 20_000_000})
    void noTimerIsEarlyWhetherNewResetScopedOrAnExecutorsTask(long tolerance) throws Exception {
        Timers timers = tolerating(ofNanos(tolerance));
        TimerScope scope = timers.newScope();
        ScheduledExecutorService executor = timers.newScheduledExecutor();
        AtomicInteger seeds = new AtomicInteger();
        Background.runOnEach(2, () -> {
            Random random = new Random(seeds.incrementAndGet());
            for (int burst = 0; burst < 10; burst++) {
                makeBusy(timers);
                for (int i = 0; i < 200; i++) {
                    Duration delay = ofNanos(1 + random.nextInt(1 << (1 + random.nextInt(24))));
                    switch (i % 4) {
                        case 0 -> timers.afterFunc(delay, checking(delay));
                        case 1 -> timers.afterFunc(ofHours(1), checking(delay)).reset(delay);
                        case 2 -> scope.afterFunc(delay, checking(delay));
                        default -> {
                            var unused = executor.schedule(checking(delay), delay.toNanos(), NANOSECONDS);
                        }
                    }
                }
                timers.sleep(ofNanos(random.nextInt(3_000_000)));
            }
        });
        assertThat(ran.take(4000)).containsOnly(true);
    }

    /** To the engine this looks like a pause of the process, after which any time that it had noted is stale. */
    @Test
    void noTimerIsEarlyThoughEveryThreadButTheDriverIsKeptFromRunning() throws InterruptedException {
        Gate frozen = rig.gate();
        ThreadLog threads = new ThreadLog();
        Timers timers = rig.timers(builder -> builder.tolerance(ofMillis(10))
                .driverThreadFactory(threads)
                .threadFactory(body -> threads.newThread(() -> {
                    frozen.run();
                    body.run();
                })));
        for (int round = 0; round < 3; round++) {
            makeBusy(timers);
            timers.sleep(ofMillis(30));
            timers.afterFunc(ofNanos(1), checking(ofNanos(1)));
            timers.afterFunc(ofMillis(15), checking(ofMillis(15)));
            timers.afterFunc(ofHours(1), checking(ofMillis(20))).reset(ofMillis(20));
            assertThat(ran.take(3)).containsOnly(true);
        }
    }

    @Test
    void aHeartbeatFiresNoSoonerThanItsDelayAfterTheLastReset() throws InterruptedException {
        Timers timers = tolerating(ofMillis(2));
        Inbox<Long> firings = new Inbox<>();
        Timer idle = timers.timer(() -> firings.add(System.nanoTime()));
        int armings = 0;
        long lastReset = 0;
        for (int i = 0; i < 100_000; i++) {
            lastReset = System.nanoTime();
            armings += idle.reset(20, MILLISECONDS) ? 0 : 1;
        }
        assertThat(firings.take(armings).stream().max(Long::compare).orElseThrow() - lastReset)
                .isGreaterThanOrEqualTo(ofMillis(20).toNanos());
    }

    @Test
    void aDeadlineIsPutOffByNoMoreThanTheTolerance() {
        Duration tolerance = ofSeconds(2);
        Timers timers = tolerating(tolerance);
        makeBusy(timers);
        long before = timers.nanoTime();
        long start =
                timers.afterFunc(ofHours(1), () -> {}).deadline() - ofHours(1).toNanos();
        assertThat(start).isBetween(before, timers.nanoTime() + tolerance.toNanos());
    }

    @Test
    void timersThatAreFurtherApartThanTheToleranceKeepTheirOrder() throws InterruptedException {
        Timers timers = tolerating(ofMillis(4));
        TimerScope scope = timers.newScope();
        Gate gate = rig.block(scope);
        makeBusy(timers);
        Timer early = scope.afterFunc(ofMillis(1), ran.adding("early"));
        Waits.until(() -> early.remaining().isZero());
        timers.sleep(ofMillis(5));
        makeBusy(timers);
        scope.afterFunc(ofMillis(1), ran.adding("late"));
        gate.open();
        assertThat(ran.take(2)).containsExactly("early", "late");
    }

    @Test
    void delaysOfZeroOrLessAreDueNowAndKeepTheirOrderHoweverLargeTheTolerance() throws InterruptedException {
        Timers timers = tolerating(ofHours(1));
        TimerScope scope = timers.newScope();
        makeBusy(timers);
        for (int i = 0; i < 3000; i++) {
            if (i % 3 == 0) {
                scope.execute(ran.adding(i));
            } else {
                scope.afterFunc(i % 3 == 1 ? ZERO : ofNanos(-i), ran.adding(i));
            }
        }
        assertThat(ran.take(3000)).isEqualTo(IntStream.range(0, 3000).boxed().toList());
    }

    @Test
    void aTaskRunsWhileAnEarlierTimerWaitsToShareAWakeUp() throws InterruptedException {
        Timers timers = tolerating(Duration.ofDays(1000));
        timers.afterFunc(ofMillis(50), () -> {});
        timers.sleep(ofMillis(55));
        timers.newScope().execute(ran.adding("task"));
        assertThat(ran.take()).isEqualTo("task");
    }

    @Test
    void theLargestDelaysNeverFireWhateverTheTolerance() throws InterruptedException {
        for (Duration tolerance : List.of(ofMillis(2), ofSeconds(Long.MAX_VALUE))) {
            Timers timers = tolerating(tolerance);
            makeBusy(timers);
            Timer never = timers.afterFunc(ofNanos(Long.MAX_VALUE), ran.adding("never"));
            timers.afterFunc(ofNanos(Long.MAX_VALUE - 1), ran.adding("all but never"));
            timers.afterFunc(ZERO, ran.adding("now"));
            assertThat(ran.take()).isEqualTo("now");
            assertThat(never.deadline()).isEqualTo(Long.MAX_VALUE);
            assertThat(timers.pending()).isEqualTo(2);
        }
    }

    @Test
    void eachArmingIsEitherStoppedOrFiredAndTheCountsAreExact() throws Exception {
        Timers timers = tolerating(ofMillis(1));
        LongAdder fired = new LongAdder();
        LongAdder stopped = new LongAdder();
        LongAdder replaced = new LongAdder();
        Timer[] shared = IntStream.range(0, 4096)
                .mapToObj(number -> timers.timer(fired::increment))
                .toArray(Timer[]::new);
        AtomicInteger seeds = new AtomicInteger();
        Background.runOnEach(2, () -> {
            Random random = new Random(seeds.incrementAndGet());
            for (int i = 0; i < 100_000; i++) {
                replaced.add(shared[random.nextInt(shared.length)].reset(random.nextInt(500_000), NANOSECONDS) ? 1 : 0);
                stopped.add(shared[random.nextInt(shared.length)].stop() ? 1 : 0);
            }
        });
        Waits.until(() -> fired.sum() + stopped.sum() + replaced.sum() == 200_000);
        TimerStats stats = timers.stats();
        assertThat(List.of(stats.pending(), stats.fired(), stats.stopped()))
                .containsExactly(0L, fired.sum(), stopped.sum());
    }

    @Test
    void aPauseHoldsTimersThatWereArmedWhileBusy() throws InterruptedException {
        Timers timers = tolerating(ofMillis(4));
        TimerScope scope = timers.newScope();
        Gate gate = rig.block(scope);
        makeBusy(timers);
        long earliest = scope.nanoTime() + ofMillis(10).toNanos();
        Timer timer = scope.afterFunc(ofMillis(10), () -> ran.add(scope.nanoTime() >= earliest));
        scope.pause();
        gate.open();
        timers.sleep(ofMillis(30));
        assertThat(timer.isPending()).isTrue();
        scope.resume();
        assertThat(ran.take()).isEqualTo(true);
    }

    @Test
    void anExecutorsFuturesCompareByTheirDelaysAndAreAllReturnedByShutdownNow() {
        Timers timers = tolerating(ofSeconds(2));
        ScheduledExecutorService executor = timers.newScheduledExecutor();
        makeBusy(timers);
        List<ScheduledFuture<?>> futures = new ArrayList<>();
        for (int hours = 1; hours <= 100; hours++) {
            futures.add(executor.schedule(() -> {}, ofHours(hours).toNanos(), NANOSECONDS));
        }
        assertThat(futures).isSorted();
        assertThat(executor.shutdownNow()).isEqualTo(futures);
    }

    @Test
    void onAVirtualClockItIsExactHoweverBusy() {
        VirtualClock clock = new VirtualClock(0);
        Timers timers = rig.timers(builder -> builder.clock(clock).tolerance(ofHours(1)));
        makeBusy(timers);
        timers.afterFunc(ofNanos(2), () -> ran.add(clock.nanoTime()));
        timers.afterFunc(ofNanos(1), () -> ran.add(clock.nanoTime()));
        clock.advanceTo(2);
        assertThat(ran.drain()).containsExactly(1L, 2L);
    }
}
