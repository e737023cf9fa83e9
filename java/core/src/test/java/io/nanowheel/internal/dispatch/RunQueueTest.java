package io.nanowheel.internal.dispatch;

import static java.time.Duration.ZERO;
import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.Timer;
import io.nanowheel.testing.Inbox;
import io.nanowheel.testing.Rig;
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
}
