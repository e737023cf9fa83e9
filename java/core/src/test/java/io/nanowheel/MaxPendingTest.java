package io.nanowheel;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.nanowheel.testing.Background;
import io.nanowheel.testing.Inbox;
import io.nanowheel.testing.Rig;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MaxPendingTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final VirtualClock clock = new VirtualClock(0);
    private final Timers timers = rig.timers(builder -> builder.clock(clock).maxPending(3));
    private final Inbox<Object> ran = new Inbox<>();

    @Test
    void pastTheLimitEveryWayToArmThrowsAndArmedTimersAreUntouched() {
        TimerScope scope = timers.newScope();
        Timer armed = timers.atFunc(5, ran.adding("timer"));
        scope.atFunc(20, ran.adding("scoped"));
        timers.tickFunc(ofNanos(30), MissedTicks.skip(), (due, missed) -> ran.add("tick"));
        Runnable refused = ran.adding("refused");
        Timer unarmed = timers.timer(refused);

        assertThat(List.<ThrowingCallable>of(
                        () -> unarmed.reset(ZERO),
                        () -> timers.afterFunc(ZERO, refused),
                        () -> scope.afterFunc(ZERO, refused),
                        () -> timers.atFunc(Instant.EPOCH, refused),
                        () -> timers.tickFunc(ofNanos(1), MissedTicks.skip(), (due, missed) -> refused.run())))
                .allSatisfy(arming -> assertThatExceptionOfType(TimerLimitException.class)
                        .isThrownBy(arming)
                        .withMessageContainingAll("maxPending", "3"));

        assertThat(armed.resetAt(10)).isTrue();
        assertThat(unarmed.isPending()).isFalse();
        assertThat(timers.pending()).isEqualTo(3);
        assertThat(scope.pending()).isOne();
        clock.advanceTo(30);
        assertThat(ran.drain()).containsExactly("timer", "scoped", "tick");
    }

    @Test
    void firingStoppingAndClosingAScopeEachMakeRoom() {
        for (int round = 0; round < 5; round++) {
            try (TimerScope scope = timers.newScope()) {
                scope.afterFunc(ofHours(1), () -> {});
                Timer stopped = timers.afterFunc(ofHours(1), () -> {});
                timers.afterFunc(ZERO, () -> timers.afterFunc(ZERO, ran.adding("armed at the limit")));
                clock.advance(ZERO);
                stopped.stop();
            }
        }
        assertThat(ran.drain()).hasSize(5);
        assertThat(timers.pending()).isZero();
    }

    @Test
    void aPlaceThatOneThreadGivesUpIsFreeForAnotherAtOnce() throws Exception {
        Queue<Timer> armed = new ConcurrentLinkedQueue<>();
        for (int i = 0; i < 3; i++) {
            armed.add(timers.afterFunc(ofHours(1), () -> {}));
        }
        Background.runOnEach(3, () -> {
            for (int i = 0; i < 1000; i++) {
                assertThat(armed.remove().stop()).isTrue();
                armed.add(timers.afterFunc(ofHours(1), () -> {}));
            }
        });
        assertThatExceptionOfType(TimerLimitException.class).isThrownBy(() -> timers.afterFunc(ZERO, () -> {}));
        assertThat(timers.pending()).isEqualTo(3);
    }

    @Test
    void theLimitIsExactAcrossThreads() throws Exception {
        Timers real = rig.timers(builder -> builder.maxPending(1000));
        Callable<Boolean> accepted = () -> catchThrowable(() -> real.afterFunc(ofHours(1), () -> {})) == null;
        int count = 0;
        for (Future<Boolean> result : rig.pool(4).invokeAll(Collections.nCopies(2000, accepted))) {
            count += result.get() ? 1 : 0;
        }
        assertThat(count).isEqualTo(1000);
        assertThat(real.pending()).isEqualTo(1000);
    }
}
