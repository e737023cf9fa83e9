package io.nanowheel.internal.engine;

import io.nanowheel.internal.support.Nanos;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A timer whose first arming is for a wall-clock time. A reset makes it an ordinary timer. */
final class WallTimer extends FuncTimer {
    private final WallClock clock;
    private @Nullable Instant instant;
    private boolean everArmed;
    private long deadline;

    WallTimer(Home home, Runnable task, WallClock clock, Instant instant) {
        super(home, task);
        this.clock = clock;
        this.instant = instant;
    }

    @Override
    void armed(long deadline, long period) {
        this.deadline = deadline;
        if (everArmed) {
            retired();
        } else {
            everArmed = true;
            clock.add(this);
        }
    }

    @Override
    boolean expects(long eventId, long eventDeadline) {
        return id == eventId && deadline == eventDeadline;
    }

    /** Moves it to where the wall clock now puts its instant. */
    void follow() {
        home.shard().change(() -> {
            if (instant != null) {
                moveTo(clock.deadlineOf(instant));
            }
        });
    }

    private void moveTo(long moved) {
        if (moved != deadline) {
            deadline = moved;
            home.shard().move(this, moved);
        }
    }

    @Override
    boolean claim(Shard shard, long due) {
        long early = instant == null ? 0 : clock.nanosUntil(instant);
        if (early > 0) {
            deadline = Nanos.after(shard.engine.now(), early);
            shard.move(this, deadline);
            return false;
        }
        return super.claim(shard, due);
    }

    @Override
    void retired() {
        instant = null;
        clock.remove(this);
    }
}
