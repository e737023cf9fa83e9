package io.nanowheel;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofNanos;
import static java.util.concurrent.TimeUnit.DAYS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nanowheel.testing.Background;
import io.nanowheel.testing.Rig;
import io.nanowheel.testing.Waits;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Channel timers on a virtual clock, where every time is exact. */
class ChannelTimerTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final VirtualClock clock = new VirtualClock(0);
    private final Timers timers = rig.timers(clock);
    private final ChannelTimer timer = timers.newTimer(ofNanos(100));
    private final TimerChannel channel = timer.channel();

    @Test
    void itDeliversOnceAndNotBeforeItsDeadline() {
        clock.advanceTo(99);
        assertThat(channel.tryReceive()).isEmpty();
        clock.advanceTo(100);
        assertThat(channel.tryReceive()).hasValue(100);
        clock.advance(ofHours(1));
        assertThat(channel.tryReceive()).isEmpty();
    }

    @Test
    void aLateReaderGetsTheDueTimeAndNotTheTimeOfReading() throws InterruptedException {
        TimerChannel after = timers.after(ofNanos(7));
        clock.advance(ofHours(1));
        assertThat(after.receive()).isEqualTo(7);
    }

    @Test
    void zeroAndNegativeDelaysAreDueNow() {
        clock.advanceTo(5);
        assertThat(List.of(
                        timers.after(Duration.ZERO),
                        timers.after(ofNanos(-1)),
                        timers.after(Long.MIN_VALUE, DAYS),
                        timers.after(Duration.ofSeconds(Long.MIN_VALUE))))
                .allSatisfy(due -> assertThat(due.tryReceive()).hasValue(5));
    }

    @ParameterizedTest
    @ValueSource(longs = {Long.MIN_VALUE, -1, 0, Long.MAX_VALUE - 1})
    void theLargestDelayNeverDeliversWhateverTheClockReads(long start) {
        VirtualClock other = new VirtualClock(start);
        Timers on = rig.timers(other);
        List<ChannelTimer> never =
                List.of(on.newTimer(Long.MAX_VALUE, DAYS), on.newTimer(ChronoUnit.FOREVER.getDuration()));
        other.advanceTo(Long.MAX_VALUE);
        assertThat(never).allSatisfy(each -> {
            assertThat(each.channel().tryReceive()).isEmpty();
            assertThat(each.stop()).isTrue();
        });
    }

    @ParameterizedTest
    @ValueSource(longs = {99, 100, 500})
    void untilItsValueIsReceivedStopIsTrueAndDiscardsIt(long when) throws InterruptedException {
        clock.advanceTo(when);
        assertThat(timer.isPending()).isTrue();
        assertThat(timer.stopAndAwait()).isTrue();
        assertThat(timer.stop()).isFalse();
        assertThat(timer.isPending()).isFalse();
        clock.advance(ofHours(1));
        assertThat(channel.tryReceive()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(longs = {99, 100, 500})
    void untilItsValueIsReceivedResetIsTrueAndReplacesIt(long when) {
        clock.advanceTo(when);
        assertThat(timer.reset(ofNanos(50))).isTrue();
        clock.advance(ofNanos(49));
        assertThat(channel.tryReceive()).isEmpty();
        clock.advance(ofNanos(1));
        assertThat(channel.tryReceive()).hasValue(when + 50);
    }

    @Test
    void afterAReceiveOrAStopResetIsFalseAndStillArms() throws InterruptedException {
        clock.advanceTo(100);
        channel.receive();
        assertThat(timer.stop()).isFalse();
        assertThat(timer.resetAt(200)).isFalse();
        assertThat(timer.stop()).isTrue();
        assertThat(timer.resetAt(30)).isFalse();
        assertThat(timer.channel()).isSameAs(channel);
        assertThat(channel.tryReceive()).hasValue(30);
    }

    @Test
    void aReceiverStaysBlockedAcrossAStopAndADistantResetAndIsReleasedByANearOne() throws Exception {
        Background<Long> receiver = Background.call(channel::receive);
        clock.awaitWaiters(1);
        timer.reset(ofHours(1));
        clock.advanceTo(200);
        clock.awaitWaiters(1);
        timer.stop();
        clock.advance(ofHours(2));
        clock.awaitWaiters(1);
        timer.reset(ofNanos(1));
        clock.awaitWaiters(1);
        assertThat(receiver.isDone()).isFalse();
        clock.advance(ofNanos(1));
        assertThat(receiver.get()).isEqualTo(clock.nanoTime());
    }

    @Test
    void ofTwoReceiversEachArmingReleasesOne() throws Exception {
        Channel<Long> received = new Channel<>(2);
        Background.run(() -> received.send(channel.receive()));
        Background.run(() -> received.send(channel.receive()));
        clock.awaitWaiters(2);
        clock.advanceTo(100);
        assertThat(received.receive()).isEqualTo(100);
        clock.awaitWaiters(1);
        assertThat(received.size()).isZero();
        timer.resetAt(200);
        clock.advanceTo(200);
        assertThat(received.receive()).isEqualTo(200);
    }

    @Test
    void anInterruptEndsAReceiveAndLeavesTheValue() throws InterruptedException {
        Background<Long> receiver = Background.call(channel::receive);
        clock.awaitWaiters(1);
        receiver.thread.interrupt();
        assertThat(receiver.failure()).isInstanceOf(InterruptedException.class);
        clock.advanceTo(100);
        Thread.currentThread().interrupt();
        assertThatThrownBy(channel::receive).isInstanceOf(InterruptedException.class);
        assertThat(channel.receive()).isEqualTo(100);
    }

    @Test
    void closingReleasesReceiversAndRefusesMore() throws InterruptedException {
        ChannelTimer stopped = timers.newTimer(ofHours(1));
        stopped.stop();
        List<Background<Long>> receivers =
                List.of(Background.call(channel::receive), Background.call(stopped.channel()::receive));
        clock.awaitWaiters(2);
        timers.close();
        assertThat(receivers).map(Background::failure).hasOnlyElementsOfType(IllegalStateException.class);
        assertThat(timer.isPending()).isFalse();
        assertThat(timer.stop()).isFalse();
        assertThatIllegalStateException().isThrownBy(channel::tryReceive).withMessageContaining("closed");
        assertThatIllegalStateException().isThrownBy(() -> timer.resetAt(1));
        assertThatIllegalStateException().isThrownBy(() -> timers.after(ofHours(1)));
        assertThatIllegalStateException().isThrownBy(() -> timers.tick(ofHours(1)));
    }

    @Test
    void itIsInNoCountEvenWhileAThreadWaitsOnIt() throws Exception {
        Timers limited = rig.timers(builder -> builder.clock(clock).maxPending(1));
        limited.afterFunc(ofHours(1), () -> {});
        Background<Long> receiver = Background.call(limited.after(ofNanos(5))::receive);
        clock.awaitWaiters(1);
        assertThat(limited.pending()).isOne();
        clock.advanceTo(5);
        assertThat(receiver.get()).isEqualTo(5);
        assertThat(limited.stats().fired()).isZero();
    }

    @Test
    void theLargestDelayHasAllTimeRemainingUntilTheEngineCloses() {
        timer.reset(Long.MAX_VALUE, DAYS);
        assertThat(timer.remaining()).isEqualTo(ofNanos(Long.MAX_VALUE));
        timer.resetAt(7);
        timers.close();
        assertThat(timer.deadline()).isEqualTo(Long.MAX_VALUE);
        assertThat(timer.remaining()).isZero();
    }

    /** A thread's count of waits rises each time that it parks, so it shows who has been woken. */
    @Test
    void workersThatShareATickerGetTicksInTurnAndThoseAtTheBackAreNotWoken() throws Exception {
        TimerChannel ticks = timers.tick(ofNanos(10));
        Channel<Integer> served = new Channel<>(1);
        Thread last = null;
        for (int i = 0; i < 8; i++) {
            int worker = i;
            last = Background.run(() -> {
                        while (true) {
                            ticks.receive();
                            served.send(worker);
                        }
                    })
                    .thread;
            clock.awaitWaiters(i + 1);
        }
        Thread watched = last;
        Waits.until(() -> watched.getState() == Thread.State.WAITING);
        long waits = waitsOf(watched);
        for (int tick = 0; tick < 24; tick++) {
            clock.advance(ofNanos(10));
            assertThat(served.receive()).isEqualTo(tick % 8);
            clock.awaitWaiters(8);
            if (tick == 5) {
                assertThat(waitsOf(watched)).isEqualTo(waits);
            }
        }
    }

    @SuppressWarnings("deprecation") // The replacement for getId is newer than Java 17.
    private static long waitsOf(Thread thread) {
        return ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId()).getWaitedCount();
    }

    @Test
    void whenTheOldestReceiverLeavesTheNextStillGetsTheValue() throws Exception {
        Background<Long> quitter = Background.call(channel::receive);
        clock.awaitWaiters(1);
        Background<Long> next = Background.call(channel::receive);
        clock.awaitWaiters(2);
        quitter.thread.interrupt();
        assertThat(quitter.failure()).isInstanceOf(InterruptedException.class);
        clock.advanceTo(100);
        assertThat(next.get()).isEqualTo(100);
    }
}
