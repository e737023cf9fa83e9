package io.nanowheel.internal.dispatch;

import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.Timer;
import io.nanowheel.TimerScope;
import io.nanowheel.Timers;
import io.nanowheel.internal.support.Nanos;
import io.nanowheel.testing.Inbox;
import io.nanowheel.testing.Rig;
import io.nanowheel.testing.Waits;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RunQueueTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aThreadThatIsHeldUpAfterTakingALaneStillGetsItsFirstCallback() throws InterruptedException {
        Inbox<Runnable> jobs = new Inbox<>();
        Timer timer = rig.timers().newScope(jobs::add).afterFunc(ZERO, () -> {});
        ExecutorLane lane = (ExecutorLane) jobs.take();
        RunQueue queue = lane.driver.queue;
        Turn turn = new Turn();
        synchronized (lane.driver.index) {
            queue.now = System.nanoTime() - 1_000_000_000;
            queue.hold(turn, lane);
            assertThat(queue.takeFromLane(turn)).isTrue();
            assertThat(turn.entry).isSameAs(timer);
            queue.endTurn(turn);
        }
    }

    @Test
    void aRunnerThatStandsDownWakesTheKeeperForAShelfThatItsLaneHeldBack() throws InterruptedException {
        Inbox<Runnable> jobs = new Inbox<>();
        Timers timers = rig.timers();
        TimerScope scope = timers.newScope(jobs::add);
        long due = System.nanoTime();
        List<Timer> stopped =
                Stream.generate(() -> scope.atFunc(due, () -> {})).limit(5000).toList();
        scope.atFunc(due, () -> {});
        ExecutorLane lane = (ExecutorLane) jobs.take();
        RealTime driver = lane.driver;
        Waits.until(() -> driver.alarm.isSetFor(Nanos.NEVER));
        stopped.forEach(Timer::stop);
        Turn turn = new Turn();
        synchronized (driver.index) {
            driver.queue.hold(turn, lane);
            driver.queue.blockedSince(turn);
            driver.queue.standDown(turn);
            assertThat(driver.alarm.isSetFor(Nanos.NEVER)).isFalse();
        }
    }
}
