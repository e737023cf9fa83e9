package io.nanowheel;

import static io.nanowheel.testing.Garbage.CALLS;
import static io.nanowheel.testing.Garbage.leastBytes;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofNanos;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.nanowheel.testing.Rig;
import io.nanowheel.testing.Setup;
import io.nanowheel.testing.ThreadLog;
import io.nanowheel.testing.Waits;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the hot paths of timers allocate. */
class GarbageTest {
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    @RegisterExtension
    final Rig rig = new Rig();

    private final AtomicLong fired = new AtomicLong();

    /** Keeps the compiler from doing away with an allocation. */
    private volatile Timer kept;

    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "SCOPE"})
    void resetAndStopAllocateNothing(Setup setup) throws Exception {
        TimerFactory timers = setup.open(rig);
        Timer timer = timers.timer(() -> {});
        Ticker ticker = timers.ticker(MissedTicks.skip(), (due, missed) -> {});
        Duration hour = ofHours(1);
        assertThat(leastBytes(() -> {
                    timer.reset(2, HOURS);
                    timer.reset(hour);
                    timer.reset(3, HOURS);
                    timer.stop();
                    ticker.reset(2, HOURS);
                    ticker.reset(hour);
                    ticker.stop();
                }))
                .isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "SCOPE"})
    void afterFuncAllocatesOneSmallObject(Setup setup) throws Exception {
        TimerFactory timers = setup.open(rig);
        long unarmed = leastBytes(() -> kept = timers.timer(() -> {}));
        long armed = leastBytes(() -> {
            kept = timers.afterFunc(1, HOURS, () -> {});
            kept.stop();
        });
        assertThat(armed).isEqualTo(unarmed);
        assertThat(armed / CALLS).isBetween(16L, 64L);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void firingAndTickingAllocateNothingOnAnyOfTheEnginesThreads(boolean scoped) throws InterruptedException {
        ThreadLog threads = new ThreadLog();
        Timers engine = rig.timers(builder -> builder.threadFactory(threads).recordLateness());
        TimerFactory timers = scoped ? engine.newScope() : engine;
        AtomicLong ticks = new AtomicLong();
        timers.tickFunc(ofNanos(50_000), MissedTicks.skip(), (due, missed) -> ticks.incrementAndGet());
        kept = timers.timer(() -> {
            fired.incrementAndGet();
            kept.reset(50, MICROSECONDS);
        });
        kept.reset(ZERO);
        Waits.until(() -> {
            long[] ids = threads.made.stream().mapToLong(Thread::getId).toArray();
            long[] before = THREADS.getThreadAllocatedBytes(ids);
            long enoughFired = fired.get() + 200;
            long enoughTicks = ticks.get() + 200;
            Waits.until(() -> fired.get() > enoughFired && ticks.get() > enoughTicks);
            return Arrays.equals(THREADS.getThreadAllocatedBytes(ids), before) && threads.made.size() == ids.length;
        });
        kept.stopAndAwait(); // or its reset would race with the engine's close
    }

    @Test
    void polledTimersAllocateNothing() throws Exception {
        try (PolledTimers wheel = PolledTimers.create(0)) {
            AtomicLong clock = new AtomicLong();
            PolledTimers.Handler handler = (id, token, deadline) -> {
                fired.incrementAndGet();
                if (token == 1) {
                    wheel.reschedule(id, deadline);
                }
            };
            wheel.schedule(0, 1);
            assertThat(leastBytes(() -> {
                        long now = clock.addAndGet(1_000_000);
                        wheel.cancel(wheel.schedule(now + 1_000_000_000, 0));
                        wheel.reschedule(wheel.schedule(now, 0), now + 5_000_000);
                        wheel.poll(now + wheel.delayNanos(now), handler, 10);
                    }))
                    .isZero();
            assertThat(fired).hasValueGreaterThan(CALLS);
        }
    }
}
