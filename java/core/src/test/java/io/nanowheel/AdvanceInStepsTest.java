package io.nanowheel;

import static io.nanowheel.testing.Waits.PATIENCE;
import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.nanowheel.testing.Background;
import io.nanowheel.testing.Gate;
import io.nanowheel.testing.Inbox;
import io.nanowheel.testing.Rig;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Testing threads that wait on a virtual clock. Closing the engine after each test ends their loops. */
class AdvanceInStepsTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final VirtualClock clock = new VirtualClock(0);
    private final Timers timers = rig.timers(clock);
    private final Inbox<Object> seen = new Inbox<>();

    private void loop(String name, Background.Work wait) {
        Background.run(() -> {
            while (true) {
                wait.run();
                seen.add(name + clock.nanoTime());
            }
        });
    }

    @Test
    void awaitWaitersGivesUpOnceTheWorkerHasEnded() throws Exception {
        Background<Void> worker = Background.run(() -> timers.sleep(ofNanos(10)));
        assertThat(clock.awaitWaiters(1, PATIENCE)).isTrue();
        assertThat(clock.awaitWaiters(1, ZERO)).isTrue();
        assertThat(clock.awaitWaiters(2, ZERO)).isFalse();
        clock.advanceTo(10);
        worker.get();
        long start = System.nanoTime();
        assertThat(clock.awaitWaiters(1, ofMillis(5))).isFalse();
        assertThat(ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(ofMillis(5));
    }

    @Test
    void anInterruptEndsAwaitWaiters() {
        Background<Boolean> waiting = Background.call(() -> clock.awaitWaiters(1, PATIENCE));
        waiting.thread.interrupt();
        assertThat(waiting.failure()).isInstanceOf(InterruptedException.class);
    }

    @Test
    void aSleepingLoopRunsEachOfItsRoundsAtItsOwnTime() throws InterruptedException {
        loop("", () -> timers.sleep(ofNanos(10)));
        clock.awaitWaiters(1);
        assertThat(clock.advanceInSteps(ofNanos(1005), PATIENCE)).isTrue();
        assertThat(seen.drain())
                .isEqualTo(LongStream.rangeClosed(1, 100)
                        .mapToObj(round -> String.valueOf(10 * round))
                        .toList());
        assertThat(clock.nanoTime()).isEqualTo(1005);
    }

    @Test
    void sleepersReceiversSelectsAndCallbacksInterleaveInTimeOrder() throws InterruptedException {
        loop("sleep ", () -> timers.sleep(ofNanos(10)));
        loop("tick ", timers.tick(ofNanos(13))::receive);
        loop("select ", new Select().onTimeout(timers, ofNanos(17), () -> {})::run);
        timers.atFunc(15, seen.adding("callback 15"));
        clock.awaitWaiters(3);
        assertThat(clock.advanceInSteps(ofNanos(34), PATIENCE)).isTrue();
        assertThat(seen.drain())
                .containsExactly(
                        "sleep 10",
                        "tick 13",
                        "callback 15",
                        "select 17",
                        "sleep 20",
                        "tick 26",
                        "sleep 30",
                        "select 34");
    }

    @Test
    void aWorkerThatEndsIsWaitedForAndNoLonger() throws InterruptedException {
        Background.run(() -> {
            timers.sleep(ofNanos(10));
            seen.add(clock.nanoTime());
        });
        clock.awaitWaiters(1);
        assertThat(clock.advanceInSteps(ofNanos(100), PATIENCE)).isTrue();
        assertThat(seen.drain()).containsExactly(10L);
    }

    @Test
    void itGoesOnWithoutAWorkerThatIsStuckAndSaysSo() throws InterruptedException {
        Gate stuck = rig.gate();
        Background.run(() -> {
            timers.sleep(ofNanos(10));
            stuck.run();
        });
        timers.atFunc(20, seen.adding("callback"));
        clock.awaitWaiters(1);
        assertThat(clock.advanceInSteps(ofNanos(100), ofMillis(5))).isFalse();
        assertThat(seen.drain()).containsExactly("callback");
        assertThat(clock.nanoTime()).isEqualTo(100);
    }

    @Test
    void anInterruptEndsTheWaitForAWorkerAndIsKept() throws InterruptedException {
        Gate stuck = rig.gate();
        Thread advancing = Thread.currentThread();
        Background.run(() -> {
            timers.sleep(ofNanos(10));
            advancing.interrupt();
            stuck.run();
        });
        clock.awaitWaiters(1);
        assertThat(clock.advanceInSteps(ofNanos(100), PATIENCE)).isFalse();
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void aNegativeDurationIsRefused() {
        assertThatIllegalArgumentException().isThrownBy(() -> clock.advanceInSteps(ofNanos(-1), PATIENCE));
    }
}
