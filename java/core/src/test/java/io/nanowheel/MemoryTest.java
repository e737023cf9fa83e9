package io.nanowheel;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.testing.Rig;
import io.nanowheel.testing.Setup;
import io.nanowheel.testing.Waits;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the engine keeps alive. */
class MemoryTest {
    /** Less than a leak of one byte for each timer would take. */
    private static final long SLACK_BYTES = 4_000_000;

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void tenMillionTimeoutsArmedAndStoppedLeaveMemoryFlat() {
        Timers timers = rig.timers();
        Timer[] window = new Timer[1000];
        churn(timers, window, 200_000);
        long heap = heapInUse();
        long nativeBytes = timers.stats().nativeBytes();
        churn(timers, window, 10_000_000);
        assertThat(timers.pending()).isEqualTo(window.length);
        assertThat(timers.stats().nativeBytes()).isLessThan(nativeBytes + SLACK_BYTES);
        assertThat(heapInUse()).isLessThan(heap + SLACK_BYTES);
    }

    /** Growing touches fresh memory, which can stall the arming that does it. */
    @Test
    void timersThatAreStoppedAtOnceTakeNoMoreRoomAmongManyThatStay() {
        Timers timers = rig.timers();
        for (int i = 0; i < 500_000; i++) {
            timers.afterFunc(1, HOURS, () -> {});
        }
        long nativeBytes = timers.stats().nativeBytes();
        churn(timers, new Timer[1], 1_000_000);
        assertThat(timers.stats().nativeBytes()).isLessThanOrEqualTo(nativeBytes + nativeBytes / 50);
    }

    private static void churn(Timers timers, Timer[] window, int count) {
        for (int i = 0; i < count; i++) {
            int place = i % window.length;
            if (window[place] != null) {
                window[place].stop();
            }
            window[place] = timers.afterFunc(1, HOURS, () -> {});
        }
    }

    private static long heapInUse() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                .sum();
    }

    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "EXECUTOR", "SCOPE", "SCOPE_ON_EXECUTOR"})
    void aTimerThatHasFiredOrBeenStoppedKeepsNothingAlive(Setup setup) {
        TimerFactory timers = setup.open(rig);
        timers.afterFunc(ofHours(1), () -> {});
        Stream.<Consumer<Runnable>>of(
                        task -> timers.afterFunc(ZERO, task),
                        task -> timers.afterFunc(ofHours(1), task).stop(),
                        task -> timers.atFunc(Instant.now(), task),
                        task -> timers.atFunc(Instant.MAX, task).stop(),
                        task -> timers.tickFunc(ofHours(1), MissedTicks.skip(), (due, missed) -> task.run())
                                .stop())
                .map(MemoryTest::taskGivenTo)
                .toList()
                .forEach(Waits::untilCollected);
        assertThat(timers.pending()).isOne();
    }

    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "SCOPE"})
    void closeLetsGoOfPendingTasks(Setup setup) {
        TimerFactory timers = setup.open(rig);
        Reference<Runnable> pending = taskGivenTo(task -> timers.afterFunc(ofHours(1), task));
        System.gc();
        assertThat(pending.get()).isNotNull();
        timers.close();
        Waits.untilCollected(pending);
    }

    @Test
    void aVirtualClockKeepsNothingOfAClosedEngine() {
        VirtualClock clock = new VirtualClock(0);
        Timers staying = rig.timers(clock);
        Reference<Runnable> handler = taskGivenTo(task -> {
            try (Timers first = Timers.builder()
                    .clock(clock)
                    .exceptionHandler(failure -> task.run())
                    .build()) {
                first.afterFunc(ofHours(1), () -> {});
                staying.afterFunc(ofHours(1), () -> {});
            }
        });
        long bytes = staying.stats().nativeBytes();
        Timers.builder().clock(clock).capacity(100_000).build().close();

        Waits.untilCollected(handler);
        assertThat(staying.stats().nativeBytes()).isEqualTo(bytes);
    }

    private static Reference<Runnable> taskGivenTo(Consumer<Runnable> use) {
        Runnable task = new AtomicInteger()::incrementAndGet;
        use.accept(task);
        return new WeakReference<>(task);
    }
}
