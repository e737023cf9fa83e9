package io.nanowheel;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.nanowheel.testing.Background;
import io.nanowheel.testing.Gate;
import io.nanowheel.testing.Inbox;
import io.nanowheel.testing.Rig;
import io.nanowheel.testing.Setup;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pausing a scope, and changing how fast its clock runs. */
class ScopeClockTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final VirtualClock clock = new VirtualClock(0);
    private final Timers timers = rig.timers(clock);
    private final TimerScope scope = timers.newScope();
    private final Inbox<Object> ran = new Inbox<>();

    private Runnable noting(String what) {
        return () -> ran.add(what + " at " + clock.nanoTime());
    }

    @Test
    void aPauseHoldsTheClockAndTheRemainingTimes() {
        Timer timer = scope.afterFunc(ofNanos(100), noting("timer"));
        clock.advanceTo(30);
        scope.pause();
        clock.advanceTo(1000);
        assertThat(scope.isPaused()).isTrue();
        assertThat(scope.nanoTime()).isEqualTo(30);
        assertThat(timer.deadline()).isEqualTo(100);
        assertThat(timer.remaining()).isEqualTo(ofNanos(70));
        assertThat(scope.pending()).isOne();
        scope.resume();
        clock.advanceTo(2000);
        assertThat(scope.isPaused()).isFalse();
        assertThat(scope.nanoTime()).isEqualTo(1030);
        assertThat(ran.drain()).containsExactly("timer at 1070");
    }

    @Test
    void aTickerMissesNothingOverAPauseAndKeepsItsGrid() {
        scope.tickFunc(ofNanos(10), MissedTicks.skip(), (due, missed) -> ran.add(List.of(due, missed)));
        clock.advanceTo(15);
        scope.pause();
        clock.advanceTo(1000);
        scope.resume();
        clock.advanceTo(1015);
        assertThat(ran.drain()).containsExactly(List.of(10L, 0L), List.of(20L, 0L), List.of(30L, 0L));
    }

    @Test
    void aCallbackThatPausesHoldsBackWhatIsDueInTheSameInstantButNoOtherScope() {
        scope.atFunc(10, scope::pause);
        scope.atFunc(10, noting("first"));
        scope.atFunc(10, noting("second"));
        timers.newScope().atFunc(10, noting("other scope"));
        timers.atFunc(50, scope::resume);
        clock.advanceTo(100);
        assertThat(ran.drain()).containsExactly("other scope at 10", "first at 50", "second at 50");
    }

    @Test
    void timersMayBeArmedStoppedAndResetDuringAPause() {
        Timer stopped = scope.afterFunc(ofNanos(10), noting("stopped"));
        Timer reset = scope.afterFunc(ofNanos(10), noting("reset"));
        scope.pause();
        clock.advanceTo(100);
        assertThat(stopped.stop()).isTrue();
        assertThat(reset.reset(ofNanos(20))).isTrue();
        scope.afterFunc(ZERO, noting("armed"));
        clock.advanceTo(200);
        scope.resume();
        clock.advanceTo(300);
        assertThat(ran.drain()).containsExactly("armed at 200", "reset at 220");
    }

    @Test
    void pausesAndResumesDoNotNest() {
        scope.resume();
        scope.pause();
        clock.advanceTo(10);
        scope.pause();
        scope.resume();
        clock.advanceTo(15);
        scope.resume();
        assertThat(scope.nanoTime()).isEqualTo(5);
    }

    @Test
    void aRateScalesWhatIsLeftOfEachDelayFromThenOn() {
        Timer timer = scope.afterFunc(ofNanos(100), noting("timer"));
        clock.advanceTo(40);
        scope.setRate(0.5);
        clock.advanceTo(80);
        assertThat(scope.nanoTime()).isEqualTo(60);
        assertThat(timer.remaining()).isEqualTo(ofNanos(40));
        scope.setRate(4);
        scope.afterFunc(ofNanos(100), noting("armed since"));
        clock.advanceTo(200);
        assertThat(scope.rate()).isEqualTo(4);
        assertThat(ran.drain()).containsExactly("timer at 90", "armed since at 105");
    }

    @Test
    void aRateThatIsSetDuringAPauseAppliesOnResuming() {
        scope.afterFunc(ofNanos(100), noting("timer"));
        scope.pause();
        scope.setRate(2);
        clock.advanceTo(500);
        scope.resume();
        clock.advanceTo(1000);
        assertThat(ran.drain()).containsExactly("timer at 550");
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, -0.0, -1, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY})
    void aRateThatIsNotPositiveAndFiniteIsRefusedAndChangesNothing(double rate) {
        assertThatIllegalArgumentException().isThrownBy(() -> scope.setRate(rate));
        clock.advanceTo(10);
        assertThat(scope.rate()).isOne();
        assertThat(scope.nanoTime()).isEqualTo(10);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.001, 0.1, 1.0 / 3, 0.999_999, 1.1, 7, 1e6})
    void roundingMakesNoTimerEarlyAtAnyRate(double rate) {
        scope.setRate(rate);
        new Random(1)
                .longs(300, 1, 1L << 45)
                .forEach(deadline -> scope.atFunc(deadline, () -> ran.add(scope.nanoTime() >= deadline)));
        clock.advanceTo((long) ((1L << 46) / rate));
        assertThat(ran.drain()).hasSize(300).containsOnly(true);
    }

    @Test
    void aWallClockTimerIgnoresTheRateUntilItIsReset() {
        scope.atFunc(Instant.EPOCH.plusNanos(100), noting("armed before"));
        scope.setRate(0.25);
        scope.atFunc(Instant.EPOCH.plusNanos(200), noting("armed since"));
        scope.atFunc(Instant.EPOCH.plusNanos(300), noting("reset")).reset(ofNanos(100));
        clock.advanceTo(1000);
        assertThat(ran.drain()).containsExactly("armed before at 100", "armed since at 200", "reset at 400");
    }

    @Test
    void aWallClockTimerWaitsOutAPauseAndIsNotPutOffByIt() {
        scope.atFunc(Instant.EPOCH.plusNanos(300), noting("after the pause"));
        scope.atFunc(Instant.EPOCH.plusNanos(100), noting("in the pause"));
        scope.pause();
        clock.advanceTo(200);
        scope.resume();
        clock.advanceTo(1000);
        assertThat(ran.drain()).containsExactly("in the pause at 200", "after the pause at 300");
    }

    @Test
    void aPausedScopeCanBeClosed() throws InterruptedException {
        scope.afterFunc(ZERO, noting("dropped"));
        scope.pause();
        scope.closeAndAwait();
        scope.resume();
        clock.advanceTo(100);
        assertThat(timers.pending()).isZero();
        assertThat(ran.drain()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = Setup.SCOPES)
    void inRealTimeAPauseHoldsBackATimerThatIsAlreadyQueued(Setup setup) throws InterruptedException {
        TimerScope real = (TimerScope) setup.open(rig);
        Gate gate = rig.block(real);
        real.afterFunc(ZERO, ran.adding("timer"));
        real.execute(ran.adding("task"));
        real.pause();
        gate.open();
        assertThat(ran.take()).isEqualTo("task");
        real.resume();
        assertThat(ran.take()).isEqualTo("timer");
    }

    @Test
    void inRealTimeAHigherRateWakesAnEngineThatSleepsForAFarTimer() throws InterruptedException {
        TimerScope real = rig.timers().newScope();
        long deadline = real.nanoTime() + ofHours(1).toNanos();
        real.atFunc(deadline, () -> ran.add(real.nanoTime() >= deadline));
        real.setRate(1e6);
        assertThat(ran.take()).isEqualTo(true);
    }

    @Test
    void timersThatRaceWithChangesOfTheClockAllFireAndNoneEarly() throws Exception {
        TimerScope real = rig.timers().newScope();
        Background<Void> arming = Background.run(() -> {
            Random random = new Random(2);
            for (int i = 0; i < 5000; i++) {
                long delay = random.nextInt(2_000_000);
                long earliest = real.nanoTime() + delay;
                real.afterFunc(ofNanos(delay), () -> ran.add(real.nanoTime() >= earliest));
            }
        });
        Random random = new Random(3);
        while (!arming.isDone() || real.pending() > 0) {
            real.pause();
            real.setRate(0.5 + 2 * random.nextDouble());
            real.resume();
            LockSupport.parkNanos(random.nextInt(200_000));
        }
        arming.get();
        assertThat(ran.take(5000)).containsOnly(true);
    }
}
