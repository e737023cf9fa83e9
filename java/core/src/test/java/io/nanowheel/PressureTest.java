package io.nanowheel;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.testing.Background;
import io.nanowheel.testing.Gate;
import io.nanowheel.testing.Inbox;
import io.nanowheel.testing.Rig;
import io.nanowheel.testing.Setup;
import io.nanowheel.testing.ThreadLog;
import io.nanowheel.testing.Waits;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An engine that has more to do than it can. These tests ask what runs and in what order, and never how soon. */
class PressureTest {
    private static final MissedTicks EVERY_TICK = MissedTicks.catchUp(Integer.MAX_VALUE);

    @RegisterExtension
    final Rig rig = new Rig();

    private final Inbox<Object> ran = new Inbox<>();

    private static void awaitAll(List<CountDownLatch> latches) {
        Waits.until(() -> latches.stream().allMatch(latch -> latch.getCount() == 0));
    }

    private static List<CountDownLatch> latches(int count, int each) {
        return Stream.generate(() -> new CountDownLatch(each)).limit(count).toList();
    }

    @Test
    void ofManyScopesThatCanNeverCatchUpNoneStarves() throws InterruptedException {
        for (Timers timers : List.of(rig.timers(), rig.timers(Dispatch.on(rig.pool(1))))) {
            List<CountDownLatch> ticks = latches(100, 50);
            long longAgo = timers.nanoTime() - ofHours(1).toNanos();
            for (CountDownLatch mine : ticks) {
                timers.newScope()
                        .ticker(EVERY_TICK, (due, missed) -> mine.countDown())
                        .resetAt(longAgo, ofNanos(1));
            }
            timers.afterFunc(ofMillis(1), ran.adding("unscoped"));
            awaitAll(ticks);
            assertThat(ran.take()).isEqualTo("unscoped");
            timers.close();
        }
    }

    @Test
    void aScopeWithManyTickersThatAreAlwaysBehindLeavesOthersTheirTurnOnOneThread() throws InterruptedException {
        ThreadLog threads = new ThreadLog();
        rig.ignoreFailures(); // the refusals of more threads
        Timers timers = rig.timers(
                builder -> builder.threadFactory(body -> threads.made.size() < 2 ? threads.newThread(body) : null));
        ScheduledExecutorService lagging = timers.newScheduledExecutor();
        CountDownLatch running = new CountDownLatch(1000);
        for (int i = 0; i < 300; i++) {
            var unused = lagging.scheduleAtFixedRate(running::countDown, 0, 1, NANOSECONDS);
        }
        running.await();
        timers.newScope().afterFunc(ofMillis(1), ran.adding("scope"));
        var unused = timers.newScheduledExecutor().schedule(ran.adding("executor"), 1, MILLISECONDS);
        timers.afterFunc(ofMillis(1), ran.adding("unscoped"));
        assertThat(ran.take(3)).containsExactlyInAnyOrder("scope", "executor", "unscoped");
    }

    @Test
    void aScopeThatFeedsItselfTasksForEverStarvesNeitherItsOwnTimersNorOthers() throws InterruptedException {
        Timers timers = rig.timers(Dispatch.on(rig.pool(1)));
        TimerScope scope = timers.newScope();
        scope.execute(new Runnable() {
            @Override
            public void run() {
                scope.tryExecute(this);
            }
        });
        scope.afterFunc(ofMillis(1), ran.adding("own"));
        timers.newScope().afterFunc(ofMillis(1), ran.adding("other"));
        assertThat(ran.take(2)).containsExactlyInAnyOrder("own", "other");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = Setup.ONE_AT_A_TIME)
    void catchingUpRunsTicksAndTimersInTheOrderThatAVirtualClockGives(Setup setup) throws InterruptedException {
        VirtualClock clock = new VirtualClock(0);
        armABacklog(rig.timers(clock).newScope(), 0);
        clock.stall(ofMillis(10));
        clock.advance(ZERO);
        List<Object> expected = ran.drain();

        TimerFactory real = setup.open(rig);
        Gate gate = rig.block(real);
        armABacklog(real, real.nanoTime() - ofMillis(10).toNanos());
        gate.open();
        assertThat(expected).hasSizeGreaterThan(1000);
        assertThat(ran.take(expected.size())).isEqualTo(expected);
    }

    /** Tickers and timers over 5 ms, with many ties, and then a callback that ends them all. */
    private void armABacklog(TimerFactory timers, long start) {
        Random random = new Random(5);
        for (long period : new long[] {10_000, 30_000, 70_000, 1_000_000}) {
            timers.ticker(EVERY_TICK, (due, missed) -> ran.add("every " + period + " at " + (due - start)))
                    .resetAt(start, ofNanos(period));
        }
        for (int i = 0; i < 400; i++) {
            timers.atFunc(start + 5000L * random.nextInt(1000), ran.adding("timer " + i));
        }
        timers.atFunc(start + 5_000_000, timers::close);
    }

    @Test
    void aFastTickerThatHasFallenBehindRunsEveryTickAndCatchesUp() throws InterruptedException {
        TimerScope scope = rig.timers().newScope();
        long period = 100_000;
        long start = scope.nanoTime() - 2000 * period;
        AtomicLong next = new AtomicLong(start);
        scope.ticker(EVERY_TICK, (due, missed) -> {
                    assertThat(next.getAndAdd(period)).isEqualTo(due);
                    if (scope.nanoTime() < due + period) {
                        scope.close();
                        ran.add((due - start) / period);
                    }
                })
                .resetAt(start, ofNanos(period));
        assertThat((long) ran.take()).isGreaterThanOrEqualTo(2000);
    }

    @Test
    void twoHundredThreadsOnOneExecutorLoseNoTaskAndStopNoOtherTimer() throws Exception {
        Timers timers = rig.timers();
        ScheduledExecutorService executor = timers.newScheduledExecutor();
        CountDownLatch ticks = new CountDownLatch(3);
        Ticker ticker = timers.tickFunc(ofMillis(1), MissedTicks.skip(), (due, missed) -> ticks.countDown());
        Background.runOnEach(200, () -> {
            for (int i = 0; i < 100 || ticks.getCount() > 0; i++) {
                assertThat(executor.schedule(() -> {}, 1, HOURS).cancel(false)).isTrue();
            }
            executor.execute(ran.adding("task"));
        });
        assertThat(ran.take(200)).containsOnly("task");
        ticker.stop();
        assertThat(timers.pending()).isZero();
    }

    @Test
    void aCallbackThatHogsItsProcessorHoldsUpNoOther() throws InterruptedException {
        Timers timers = rig.timers();
        int hogs = Math.min(Runtime.getRuntime().availableProcessors(), 8) + 1;
        CountDownLatch release = new CountDownLatch(1);
        try {
            for (int i = 0; i < hogs; i++) {
                timers.afterFunc(ZERO, () -> {
                    ran.add("hog");
                    while (release.getCount() > 0) {
                        Thread.onSpinWait();
                    }
                });
            }
            assertThat(ran.take(hogs)).containsOnly("hog");
            timers.afterFunc(ZERO, ran.adding("other"));
            assertThat(ran.take()).isEqualTo("other");
        } finally {
            release.countDown();
        }
    }
}
