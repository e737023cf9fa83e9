package io.nanowheel;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import io.nanowheel.testing.Background;
import io.nanowheel.testing.Inbox;
import io.nanowheel.testing.Rig;
import io.nanowheel.testing.ThreadLog;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimersBuilderTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final TimersBuilder builder = Timers.builder();

    private static void assertRefused(String name, ThrowingCallable... settings) {
        assertThat(settings)
                .allSatisfy(setting ->
                        assertThatIllegalArgumentException().isThrownBy(setting).withMessageContaining(name));
    }

    @Test
    void aValueOutOfRangeIsRefusedAtOnceByName() {
        assertRefused(
                "spinBudget",
                () -> builder.spinBudget(-0.01),
                () -> builder.spinBudget(1.01),
                () -> builder.spinBudget(Double.NaN));
        assertRefused("maxPending", () -> builder.maxPending(0), () -> builder.maxPending(Long.MIN_VALUE));
        assertRefused("capacity", () -> builder.capacity(-1), () -> builder.capacity((1 << 28) + 1));
        assertRefused("threads", () -> builder.capacity(1, 0), () -> builder.capacity(1, 65));
        assertRefused("cpu", () -> builder.pinDriver(-1), () -> builder.pinDriver(1024));
        assertRefused("priority", () -> builder.realtimePriority(0), () -> builder.realtimePriority(100));
        assertRefused("tolerance", () -> builder.tolerance(ofMillis(-1)));
        assertRefused("stallThreshold", () -> builder.stallThreshold(ZERO));
        assertRefused("catch up", () -> MissedTicks.catchUp(-1));
    }

    @ParameterizedTest
    @CsvSource({"0, 0, 1, 1", "1, 1, 64, 9223372036854775807"})
    void theEndsOfEachRangeWork(double spinBudget, int capacity, int threads, long maxPending)
            throws InterruptedException {
        Inbox<Boolean> fired = new Inbox<>();
        rig.timers(ends ->
                        ends.spinBudget(spinBudget).capacity(capacity, threads).maxPending(maxPending))
                .afterFunc(ofMillis(1), fired.adding(true));
        assertThat(fired.take()).isTrue();
    }

    @Test
    void nullIsRefusedEverywhereAndArmsNothing() {
        Timers timers = rig.timers();
        assertThat(List.<ThrowingCallable>of(
                        () -> builder.precision(null),
                        () -> builder.dispatch(null),
                        () -> builder.name(null),
                        () -> builder.tolerance(null),
                        () -> builder.stallThreshold(null),
                        () -> builder.clock(null),
                        () -> builder.exceptionHandler(null),
                        () -> builder.threadFactory(null),
                        () -> builder.driverThreadFactory(null),
                        () -> Dispatch.on(null),
                        () -> new VirtualClock(0).setInstant(null),
                        () -> timers.newScope((Executor) null),
                        () -> timers.newScope((String) null),
                        () -> builder.name(null),
                        () -> builder.tolerance(null),
                        () -> builder.stallThreshold(null),
                        () -> timers.afterFunc(null, () -> {}),
                        () -> timers.afterFunc(1, null, () -> {}),
                        () -> timers.afterFunc(ofHours(1), null),
                        () -> timers.atFunc(null, () -> {}),
                        () -> timers.atFunc(Instant.MAX, null),
                        () -> timers.tickFunc(ofHours(1), null, (due, missed) -> {}),
                        () -> timers.tickFunc(ofHours(1), MissedTicks.skip(), null)))
                .allSatisfy(call -> assertThatNullPointerException().isThrownBy(call));
        assertThat(timers.pending()).isZero();
    }

    @Test
    void laterSettingsDoNotReachAnEngineAlreadyBuilt() {
        try (Timers first = builder.clock(new VirtualClock(5)).build();
                Timers second = builder.clock(new VirtualClock(7)).maxPending(1).build()) {
            first.afterFunc(ZERO, () -> {});
            first.afterFunc(ZERO, () -> {});
            assertThat(List.of(first.nanoTime(), first.pending())).containsExactly(5L, 2L);
            assertThat(List.of(second.nanoTime(), second.pending())).containsExactly(7L, 0L);
        }
    }

    @Test
    @Tag("native")
    void capacityIsSetAsideAtOnceAndIsNotALimit() {
        int capacity = 100_000;
        Timers timers = rig.timers(reserving -> reserving.capacity(capacity));
        long reserved = timers.stats().nativeBytes();
        assertThat(reserved).isGreaterThan(rig.timers().stats().nativeBytes() + 16L * capacity);
        Runnable armToCapacity = () -> new Random(6)
                .longs(capacity, 3600, 1_000_000)
                .forEach(delay -> timers.afterFunc(delay, SECONDS, () -> {}));
        armToCapacity.run();
        assertThat(timers.stats().nativeBytes()).isEqualTo(reserved);
        armToCapacity.run();
        assertThat(timers.pending()).isEqualTo(2L * capacity);
    }

    @Test
    @Tag("native")
    void capacityGoesToTheFirstThreadsThatArm() throws Exception {
        int capacity = 20_000;
        Timers timers = rig.timers(reserving -> reserving.capacity(capacity, 2));
        long reserved = timers.stats().nativeBytes();

        Background.runOnEach(2, () -> {
            for (int i = 0; i < capacity; i++) {
                timers.afterFunc(3600, SECONDS, () -> {});
            }
        });

        assertThat(timers.stats().nativeBytes()).isEqualTo(reserved);
    }

    @Test
    void anEnginesThreadsCarryItsName() throws InterruptedException {
        Inbox<String> names = new Inbox<>();
        rig.timers(named -> named.name("gateway"))
                .afterFunc(ZERO, () -> names.add(Thread.currentThread().getName()));
        assertThat(names.take()).startsWith("nanowheel-gateway-");
    }

    @Test
    void warmingUpTouchesNoCountLimitOrExecutorAndLeavesOnlyTheEnginesOwnThreads() throws InterruptedException {
        Inbox<Runnable> jobs = new Inbox<>();
        ThreadLog threads = new ThreadLog();
        Timers timers = rig.timers(warm -> warm.warmUp()
                .maxPending(1)
                .recordLateness()
                .threadFactory(threads)
                .dispatch(Dispatch.on(jobs::add)));
        TimerStats stats = timers.stats();
        assertThat(List.of(stats.pending(), stats.fired(), stats.stopped(), stats.droppedTicks()))
                .containsOnly(0L);
        assertThat(timers.lateness().getTotalCount()).isZero();
        assertThat(jobs.drain()).isEmpty();
        assertThat(threads.made).anyMatch(Thread::isAlive);

        timers.afterFunc(ZERO, () -> {});
        jobs.take().run();
        assertThat(timers.stats().fired()).isOne();
        timers.close();
        threads.awaitAllEnded();
    }

    @Test
    void anInterruptCutsWarmingUpShortAndIsKept() throws InterruptedException {
        Thread.currentThread().interrupt();
        Timers timers = rig.timers(TimersBuilder::warmUp);
        assertThat(Thread.interrupted()).isTrue();
        Inbox<Boolean> fired = new Inbox<>();
        timers.afterFunc(ZERO, fired.adding(true));
        assertThat(fired.take()).isTrue();
    }

    @Test
    void warmingUpDoesNothingOnAVirtualClock() {
        VirtualClock clock = new VirtualClock(7);
        ThreadLog threads = new ThreadLog();
        rig.timers(warm -> warm.warmUp().clock(clock).threadFactory(threads));
        assertThat(clock.nanoTime()).isEqualTo(7);
        assertThat(threads.made).isEmpty();
    }
}
