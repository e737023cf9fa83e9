package io.nanowheel;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofNanos;
import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.testing.Inbox;
import io.nanowheel.testing.Rig;
import io.nanowheel.testing.Setup;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What timers and tickers say about when they are due. */
class DeadlineTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private final VirtualClock clock = new VirtualClock(-100);
    private final Timers timers = rig.timers(clock);
    private final Inbox<Object> seen = new Inbox<>();

    private List<Timer> everyKindOfTimer(long delay) {
        return List.of(
                timers.afterFunc(ofNanos(delay), () -> {}),
                timers.newScope().afterFunc(ofNanos(delay), () -> {}),
                timers.atFunc(clock.instant().plusNanos(delay), () -> {}),
                timers.newTimer(ofNanos(delay)));
    }

    private static void assertDue(Timer timer, long deadline, long remaining) {
        assertThat(timer.deadline()).isEqualTo(deadline);
        assertThat(timer.remaining()).isEqualTo(ofNanos(remaining));
    }

    private static void assertDue(Ticker ticker, long deadline, long remaining) {
        assertThat(ticker.deadline()).isEqualTo(deadline);
        assertThat(ticker.remaining()).isEqualTo(ofNanos(remaining));
    }

    @Test
    void theDeadlineStaysPutAndTheRemainingTimeRunsDownUntilAReset() {
        List<Timer> all = everyKindOfTimer(50);
        clock.advance(ofNanos(20));
        for (Timer timer : all) {
            assertDue(timer, -50, 30);
            timer.reset(ofNanos(500));
            assertDue(timer, 420, 500);
            timer.resetAt(-70);
            assertDue(timer, -70, 10);
        }
    }

    @Test
    void anOverdueTimerKeepsItsDeadlineAndHasNothingRemaining() {
        List<Timer> all = everyKindOfTimer(50);
        clock.stall(ofNanos(80));
        assertThat(all).allSatisfy(timer -> assertDue(timer, -50, 0));
    }

    @Test
    void aTimerThatIsNotPendingIsDueNeverAndHasNothingRemaining() {
        assertDue(timers.timer(() -> {}), Long.MAX_VALUE, 0);
        for (Timer stopped : everyKindOfTimer(50)) {
            stopped.stop();
            assertDue(stopped, Long.MAX_VALUE, 0);
        }
        Timer fired = timers.afterFunc(ZERO, () -> {});
        ChannelTimer received = timers.newTimer(ZERO);
        clock.advance(ZERO);
        received.channel().tryReceive();
        assertDue(fired, Long.MAX_VALUE, 0);
        assertDue(received, Long.MAX_VALUE, 0);

        TimerScope scope = timers.newScope();
        Timer dropped = scope.afterFunc(ofHours(1), () -> {});
        scope.close();
        assertDue(dropped, Long.MAX_VALUE, 0);
    }

    @Test
    void theRemainingTimeOfATimerThatNeverFiresSaturates() {
        assertDue(timers.atFunc(Long.MAX_VALUE, () -> {}), Long.MAX_VALUE, Long.MAX_VALUE);
        assertDue(timers.atFunc(Instant.MAX, () -> {}), Long.MAX_VALUE, Long.MAX_VALUE);
        assertDue(timers.newTimer(ofNanos(Long.MAX_VALUE)), Long.MAX_VALUE, Long.MAX_VALUE);
    }

    @Test
    void aWallClockTimersDeadlineFollowsAStep() {
        Timer timer = timers.atFunc(clock.instant().plus(ofHours(2)), () -> {});
        clock.setInstant(clock.instant().plus(ofHours(1)));
        assertThat(timer.remaining()).isEqualTo(ofHours(1));
    }

    @Test
    void aTickerTellsItsNextTickInsideItsHandlerToo() {
        Ticker[] own = new Ticker[1];
        own[0] = timers.tickFunc(ofNanos(10), MissedTicks.skip(), (due, missed) -> seen.add(own[0].deadline()));
        assertDue(own[0], -90, 10);
        clock.advance(ofNanos(23));
        assertThat(seen.drain()).containsExactly(-80L, -70L);
        assertDue(own[0], -70, 7);
        own[0].stop();
        assertDue(own[0], Long.MAX_VALUE, 0);
    }

    @Test
    void aChannelTickerTellsTheTickThatAReceiveWouldGet() throws InterruptedException {
        ChannelTicker ticker = timers.newTicker(ofNanos(10));
        clock.advance(ofNanos(23));
        assertDue(ticker, -90, 0);
        ticker.channel().receive();
        assertDue(ticker, -70, 7);
        ticker.stop();
        assertDue(ticker, Long.MAX_VALUE, 0);
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "TOLERANT")
    void inRealTimeTheDeadlineCountsFromTheCall(Setup setup) {
        TimerFactory real = setup.open(rig);
        long before = real.nanoTime();
        Timer timer = real.afterFunc(ofHours(1), () -> {});
        long after = real.nanoTime();
        assertThat(timer.deadline() - ofHours(1).toNanos()).isBetween(before, after);
        assertThat(timer.remaining()).isBetween(ofHours(1).dividedBy(2), ofHours(1));
    }
}
