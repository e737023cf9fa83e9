package io.nanowheel;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.nanowheel.testing.Gate;
import io.nanowheel.testing.Inbox;
import io.nanowheel.testing.Rig;
import io.nanowheel.testing.Setup;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class TickerTest {
    private record Tick(long due, long missed) {}

    @RegisterExtension
    final Rig rig = new Rig();

    private final VirtualClock clock = new VirtualClock(0);
    private final Timers timers = rig.timers(clock);
    private final Inbox<Tick> ticks = new Inbox<>();
    private final TickHandler note = (due, missed) -> ticks.add(new Tick(due, missed));

    private Ticker ticker;

    private void assertTicksDueAt(long... times) {
        assertThat(ticks.drain())
                .isEqualTo(
                        LongStream.of(times).mapToObj(due -> new Tick(due, 0)).toList());
    }

    /** A ticker of period 10 whose first tick also does something. */
    private void startWithFirstTick(MissedTicks policy, Runnable action) {
        ticker = timers.tickFunc(ofNanos(10), policy, (due, missed) -> {
            note.onTick(due, missed);
            if (due == 10) {
                action.run();
            }
        });
    }

    static List<MissedTicks> policies() {
        return List.of(MissedTicks.skip(), MissedTicks.catchUp(3), MissedTicks.delay());
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -1, Long.MIN_VALUE})
    void aPeriodOfZeroOrLessIsRefusedAndLeavesTheTickerAsItWas(long period) {
        ticker = timers.tickFunc(ofNanos(10), MissedTicks.skip(), note);
        assertThat(List.<ThrowingCallable>of(
                        () -> timers.tickFunc(ofNanos(period), MissedTicks.skip(), note),
                        () -> timers.tickFunc(period, DAYS, MissedTicks.skip(), note),
                        () -> ticker.reset(ofNanos(period)),
                        () -> ticker.resetAt(5, ofNanos(period))))
                .allSatisfy(call ->
                        assertThatIllegalArgumentException().isThrownBy(call).withMessageContaining("period"));
        clock.advanceTo(25);
        assertTicksDueAt(10, 20);
        assertThat(timers.pending()).isOne();
    }

    @Test
    void stopSaysWhetherItWasActiveAndResetRestartsIt() {
        ticker = timers.ticker(MissedTicks.skip(), note);
        assertThat(ticker.stop()).isFalse();
        ticker.reset(ofNanos(10));
        clock.advanceTo(15);
        assertThat(ticker.isPending()).isTrue();
        assertThat(ticker.stop()).isTrue();
        assertThat(ticker.stop()).isFalse();
        clock.advanceTo(103);
        ticker.reset(7, NANOSECONDS);
        clock.advanceTo(120);
        assertTicksDueAt(10, 110, 117);
    }

    @Test
    void resetAtPlacesTheGrid() {
        timers.ticker(MissedTicks.skip(), note).resetAt(3, ofNanos(10));
        clock.advanceTo(25);
        assertTicksDueAt(3, 13, 23);
    }

    @ParameterizedTest
    @MethodSource("policies")
    void aHandlerMayResetItsTicker(MissedTicks policy) {
        startWithFirstTick(policy, () -> {
            ticker.reset(ofNanos(100));
            clock.stall(ofNanos(5));
        });
        clock.advanceTo(210);
        assertTicksDueAt(10, 110, 210);
    }

    @ParameterizedTest
    @MethodSource("policies")
    void aHandlerMayStopItsTicker(MissedTicks policy) {
        startWithFirstTick(policy, () -> assertThat(ticker.stop()).isTrue());
        clock.advanceTo(100);
        assertTicksDueAt(10);
        assertThat(timers.pending()).isZero();
    }

    @Test
    void aSlowHandlerDoesNotMoveTheGrid() {
        startWithFirstTick(MissedTicks.skip(), () -> clock.stall(ofNanos(14)));
        clock.advanceTo(40);
        assertTicksDueAt(10, 20, 30, 40);
    }

    @Test
    void afterAStallSkipRunsOneTickAndResumesOnTheGrid() {
        timers.tickFunc(ofNanos(10), MissedTicks.skip(), note);
        clock.stall(ofNanos(75));
        clock.advanceTo(80);
        assertThat(ticks.drain()).containsExactly(new Tick(70, 6), new Tick(80, 0));
    }

    @ParameterizedTest
    @CsvSource({"0, 70, 6", "2, 50, 4", "5, 20, 1", "6, 10, 0", "2147483647, 10, 0"})
    void afterAStallCatchUpRunsTheLatestTicksAndDropsTheOldest(int more, long first, long dropped) {
        timers.tickFunc(ofNanos(10), MissedTicks.catchUp(more), note);
        clock.stall(ofNanos(75));
        clock.advanceTo(80);
        List<Tick> expected = LongStream.iterate(first, due -> due <= 80, due -> due + 10)
                .mapToObj(due -> new Tick(due, due == first ? dropped : 0))
                .toList();
        assertThat(ticks.drain()).isEqualTo(expected);
        assertThat(timers.stats().droppedTicks()).isEqualTo(dropped);
    }

    @Test
    void delayStartsEachPeriodWhenTheHandlerReturns() {
        startWithFirstTick(MissedTicks.delay(), () -> clock.stall(ofNanos(4)));
        clock.stall(ofNanos(75));
        clock.advanceTo(100);
        assertTicksDueAt(10, 89, 99);
    }

    @Test
    void theLargestPeriodTicksOnlyWhereItIsPlaced() {
        timers.tickFunc(Long.MAX_VALUE, DAYS, MissedTicks.skip(), note);
        timers.ticker(MissedTicks.skip(), note).resetAt(-5, ChronoUnit.FOREVER.getDuration());
        clock.advanceTo(Long.MAX_VALUE);
        assertTicksDueAt(-5);
    }

    @Test
    void theCountOfMissedTicksSaturates() {
        clock.advanceTo(100);
        timers.ticker(MissedTicks.skip(), note).resetAt(Long.MIN_VALUE, ofNanos(1));
        clock.advance(ZERO);
        assertThat(ticks.drain()).containsExactly(new Tick(100, Long.MAX_VALUE));
    }

    @ParameterizedTest
    @EnumSource
    void inRealTimeEveryGridPointIsHandledOrCountedAsMissedAndNoneIsEarly(Setup setup) throws InterruptedException {
        long period = 333_333;
        long expected = System.nanoTime() + period;
        ticker = setup.open(rig).ticker(MissedTicks.catchUp(1), (due, missed) -> {
            assertThat(System.nanoTime()).isGreaterThanOrEqualTo(due);
            note.onTick(due, missed);
        });
        ticker.resetAt(expected, ofNanos(period));
        for (Tick tick : ticks.take(50)) {
            assertThat(tick.due).isEqualTo(expected + tick.missed * period);
            expected = tick.due + period;
        }
    }

    @ParameterizedTest
    @EnumSource
    void aHandlerNeverOverlapsItselfThoughItIsStoppedAndReset(Setup setup) throws InterruptedException {
        TimerFactory real = setup.open(rig);
        Gate gate = rig.gate();
        ticker = real.tickFunc(ofNanos(1), MissedTicks.catchUp(100), (due, missed) -> {
            note.onTick(due, missed);
            gate.run();
        });
        ticks.take();
        ticker.reset(ofNanos(1));
        assertThat(ticker.stop()).isTrue();
        long first = real.nanoTime();
        ticker.resetAt(first, ofHours(1));
        Thread.sleep(20);
        assertTicksDueAt();
        gate.open();
        assertThat(ticks.take()).isEqualTo(new Tick(first, 0));
    }

    @ParameterizedTest
    @EnumSource
    void oneNanosecondTickersStarveNoOtherTimer(Setup setup) throws InterruptedException {
        TimerFactory real = setup.open(rig);
        Inbox<Boolean> fired = new Inbox<>();
        real.tickFunc(ofNanos(1), MissedTicks.skip(), (due, missed) -> {});
        real.tickFunc(ofNanos(1), MissedTicks.delay(), (due, missed) -> {});
        real.tickFunc(ofNanos(1), MissedTicks.catchUp(Integer.MAX_VALUE), (due, missed) -> {});
        real.afterFunc(ofMillis(10), fired.adding(true));
        fired.take();
        assertThat(real.pending()).isEqualTo(3);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = Setup.ONE_AT_A_TIME)
    void ticksOfShortAndLongPeriodsComeInDeadlineOrderHoweverManyTickersThereAre(Setup setup)
            throws InterruptedException {
        TimerFactory real = setup.open(rig);
        Gate gate = rig.gate();
        real.afterFunc(ZERO, gate);
        gate.awaitArrivals(1);
        long start = real.nanoTime() + 1_000_000;
        long end = start + 60_000_000;
        List<Long> expected = new ArrayList<>();
        for (int i = 0; i < 3000; i++) {
            long period = i % 3 == 0 ? 45_000_000 : 15_000_000;
            for (long due = start + i; due < end; due += period) {
                expected.add(due);
            }
            Ticker[] own = new Ticker[1];
            own[0] = real.ticker(MissedTicks.catchUp(Integer.MAX_VALUE), (due, missed) -> {
                if (due + period >= end) {
                    own[0].stop();
                }
                note.onTick(due, missed);
            });
            own[0].resetAt(start + i, ofNanos(period));
        }
        gate.open();
        Collections.sort(expected);
        assertThat(ticks.take(expected.size()).stream().map(Tick::due).toList()).isEqualTo(expected);
        assertThat(real.pending()).isZero();
    }
}
