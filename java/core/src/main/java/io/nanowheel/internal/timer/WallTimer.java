package io.nanowheel.internal.timer;

import io.nanowheel.internal.support.Nanos;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A timer whose first arming is for a wall-clock time. For that long its deadline is on the engine's clock, whatever its
 * scope's rate. A reset makes it an ordinary timer.
 */
final class WallTimer extends FuncTimer {
    private final WallClock clock;
    private final AtomicReference<@Nullable Instant> instant;

    WallTimer(Home home, Runnable task, WallClock clock, Instant instant) {
        super(home, task);
        this.clock = clock;
        this.instant = new AtomicReference<>(instant);
    }

    @Override
    int armed(long period) {
        left();
        return ARMED;
    }

    @Override
    void left() {
        if (instant.getAndSet(null) != null) {
            clock.countOut();
        }
    }

    @Override
    long engineTime(long own) {
        return instant.get() == null ? home.engineTime(own) : home.isPaused() ? Nanos.NEVER : own;
    }

    /** Its old deadline may be on another clock. */
    @Override
    boolean isPushedBackTo(long due) {
        return false;
    }

    @Override
    boolean isEarly(long time) {
        Instant due = instant.get();
        return super.isEarly(time) || (due != null && clock.nanosUntil(due) > 0);
    }

    /** The two clocks may disagree by less than a step, so a time that has come without its instant is put off. */
    @Override
    void clockChanged() {
        Instant due = instant.get();
        if (due != null) {
            deadline = clock.deadlineOf(due);
            long now = home.owner.time.now();
            long early = deadline <= now ? clock.nanosUntil(due) : 0;
            deadline = early > 0 ? Nanos.after(now, early) : deadline;
        }
    }

    @Override
    public long lastDeadline() {
        if (instant.get() == null) {
            return super.lastDeadline();
        }
        return deadline == Nanos.NEVER ? deadline : home.ownTimeOnceRunning(deadline);
    }
}
