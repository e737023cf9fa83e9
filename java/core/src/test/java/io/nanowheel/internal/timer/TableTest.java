package io.nanowheel.internal.timer;

import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.testing.Background;
import io.nanowheel.testing.Waits;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** Who gives way, and who waits at a table's gate. The test's thread holds that, as one that had lost its processor would. */
class TableTest {
    private final BareEngine engine = new BareEngine();
    private final Home home = engine.newHome(null);
    private final Table table = home.table();

    /** Threads get stripes in turn, so one of the next few gets the test's own, and runs the body. */
    private Background<Boolean> onSameStripe(Callable<Boolean> body) throws Exception {
        while (true) {
            CompletableFuture<Boolean> same = new CompletableFuture<>();
            Background<Boolean> other = Background.call(() -> {
                same.complete(home.table() == table);
                return same.get() && body.call();
            });
            if (same.get()) {
                return other;
            }
        }
    }

    private boolean arm() {
        return FuncTimer.after(home, 1000, () -> {}).isPending();
    }

    @Test
    void nobodyWaitsUntilThreadsCollide() throws Exception {
        synchronized (table.gate) {
            assertThat(onSameStripe(this::arm).get()).isTrue();
        }
    }

    @Test
    void afterACollisionArmingWaitsItsTurn() throws Exception {
        table.collided();
        Background<Boolean> other;
        synchronized (table.gate) {
            other = onSameStripe(this::arm);
            Waits.until(() -> other.thread.getState() == Thread.State.BLOCKED);
            assertThat(table.pages()).isEmpty();
        }
        assertThat(other.get()).isTrue();
        assertThat(home.pending()).isEqualTo(1);
    }

    @Test
    void aCallbackGoesPast() throws Exception {
        table.collided();
        synchronized (table.gate) {
            Background<Boolean> callback = onSameStripe(() -> {
                Callbacks.enter();
                return arm();
            });
            assertThat(callback.get()).isTrue();
        }
    }

    /** Returns the state that a timer was in each time that one of its resets gave way. */
    private List<Integer> statesOnGivingWay(boolean stopFirst) {
        FuncTimer timer = new FuncTimer(home, () -> {});
        List<Integer> states = new ArrayList<>();
        engine.onGivingWay = () -> states.add(Entry.state(timer.word));
        for (int i = 0; i < 128; i++) {
            if (stopFirst) {
                timer.stop();
            }
            timer.resetAt(1000 - i);
        }
        return states;
    }

    @Test
    void aResetGivesWayBeforeAnyoneCouldHaveToWaitForIt() {
        assertThat(statesOnGivingWay(true)).containsExactly(Entry.STOPPED, Entry.STOPPED);
    }

    @Test
    void aResetOfAPendingTimerDoesNotGiveWay() {
        assertThat(statesOnGivingWay(false)).isEmpty();
    }

    @Test
    void aCallbackDoesNotGiveWay() {
        Callbacks.enter();
        try {
            assertThat(statesOnGivingWay(true)).isEmpty();
        } finally {
            Callbacks.leave();
        }
    }

    @Test
    void aSweepForgetsTheCollision() throws Exception {
        arm();
        table.collided();
        new Sweep(engine.pages, engine.index).all();
        synchronized (table.gate) {
            assertThat(onSameStripe(this::arm).get()).isTrue();
        }
    }
}
