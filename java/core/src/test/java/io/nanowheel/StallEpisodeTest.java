package io.nanowheel;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.testing.Gate;
import io.nanowheel.testing.Inbox;
import io.nanowheel.testing.Rig;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What counts as a stall, and how often one is reported. */
class StallEpisodeTest {
    /** Where due work can wait behind a callback. */
    enum Place {
        SERIAL,
        SCOPE,
        SCOPE_ON_EXECUTOR
    }

    private static final Duration THRESHOLD = ofMillis(10);

    @RegisterExtension
    final Rig rig = new Rig();

    private final Inbox<Object> ran = new Inbox<>();

    private TimerFactory open(Place place, Duration threshold) {
        Timers timers = rig.timers(builder -> builder.stallThreshold(threshold)
                .dispatch(place == Place.SERIAL ? Dispatch.serial() : Dispatch.isolated()));
        return switch (place) {
            case SERIAL -> timers;
            case SCOPE -> timers.newScope();
            case SCOPE_ON_EXECUTOR -> timers.newScope(rig.pool(1));
        };
    }

    /** Takes the reports that blame a gate. On a busy machine there are others, since any callback may have to wait. */
    private long stallsBehindAGate() {
        return rig.stalls.drain().stream()
                .filter(stall -> Arrays.stream(stall.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().equals(Gate.class.getName())))
                .count();
    }

    /**
     * Makes a task wait behind a blocked callback until that is reported, and returns how long it took. An earlier episode is
     * over only once the engine has seen nothing waiting, which a busy machine can delay, so this tries more than once.
     */
    private Duration stall(TimerFactory blocked, Runnable task) throws InterruptedException {
        Timer waiting = blocked.timer(task);
        for (int attempt = 0; attempt < 30; attempt++) {
            Thread.sleep(2 * THRESHOLD.toMillis());
            rig.stalls.drain();
            long start = System.nanoTime();
            waiting.reset(ZERO);
            for (int look = 0; look < 1000; look++) {
                long reports = stallsBehindAGate();
                if (reports > 0) {
                    assertThat(reports).isOne();
                    return ofNanos(System.nanoTime() - start);
                }
                Thread.sleep(1);
            }
            waiting.stop();
        }
        throw new AssertionError("no stall was reported");
    }

    @ParameterizedTest
    @EnumSource
    void anEpisodeIsReportedOnceAndNoSoonerThanTheThreshold(Place place) throws InterruptedException {
        TimerFactory timers = open(place, THRESHOLD);
        Gate gate = rig.block(timers);
        assertThat(stall(timers, ran.adding("waited"))).isGreaterThanOrEqualTo(THRESHOLD);
        Thread.sleep(4 * THRESHOLD.toMillis());
        assertThat(stallsBehindAGate()).isZero();
        gate.open();
        assertThat(ran.take()).isEqualTo("waited");
    }

    @ParameterizedTest
    @EnumSource
    void aSecondEpisodeIsReportedThoughItsCallbackFollowsTheFirstWithNoIdleTime(Place place)
            throws InterruptedException {
        TimerFactory timers = open(place, THRESHOLD);
        Gate first = rig.block(timers);
        Gate second = rig.gate();
        stall(timers, () -> timers.afterFunc(ZERO, second));
        first.open();
        second.awaitArrivals(1);
        assertThat(stall(timers, () -> {})).isGreaterThanOrEqualTo(THRESHOLD);
    }

    @ParameterizedTest
    @EnumSource
    void manyQuickCallbacksMakeAStallAsOneSlowOneDoes(Place place) throws InterruptedException {
        TimerFactory timers = open(place, THRESHOLD);
        AtomicBoolean reported = new AtomicBoolean();
        for (int i = 0; i < 10_000; i++) {
            timers.afterFunc(ZERO, () -> {
                LockSupport.parkNanos(reported.get() ? 0 : 500_000);
                ran.add("quick");
            });
        }
        rig.stalls.take();
        reported.set(true);
        assertThat(ran.take(10_000)).containsOnly("quick");
    }

    @ParameterizedTest
    @EnumSource
    void aLongCallbackThatNothingWaitsBehindIsNoStall(Place place) throws InterruptedException {
        TimerFactory timers = open(place, THRESHOLD);
        rig.block(timers);
        timers.afterFunc(ofHours(1), () -> {});
        Thread.sleep(5 * THRESHOLD.toMillis());
        assertThat(stallsBehindAGate()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void anOverdueArmingAndCatchingUpAfterItAreNoStall(Place place) throws InterruptedException {
        TimerFactory timers = open(place, Duration.ofMinutes(1));
        long longAgo = timers.nanoTime() - ofHours(1).toNanos();
        Gate gate = rig.block(timers);
        timers.atFunc(longAgo, ran.adding("timer"));
        timers.ticker(MissedTicks.catchUp(Integer.MAX_VALUE), (due, missed) -> ran.add("tick"))
                .resetAt(longAgo, Duration.ofSeconds(1));
        Thread.sleep(30);
        gate.open();
        assertThat(ran.take(3601)).containsOnlyOnce("timer");
        assertThat(rig.stalls.drain()).isEmpty();
    }

    @Test
    void aLongerThresholdPutsTheReportOff() throws InterruptedException {
        TimerFactory timers = open(Place.SCOPE, ofHours(1));
        rig.block(timers);
        timers.afterFunc(ZERO, () -> {});
        Thread.sleep(150); // past the default
        assertThat(rig.stalls.drain()).isEmpty();
    }
}
