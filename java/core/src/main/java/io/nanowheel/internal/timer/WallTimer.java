package io.nanowheel.internal.timer;

import io.nanowheel.internal.support.Nanos;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A timer whose first arming is for a wall-clock time. For that long its deadline is on the engine's clock, whatever its
 * scope's rate. A reset makes it an ordinary timer.
 */
final class WallTimer extends FuncTimer {
    /** In place of a period, for its first arming. */
    static final long FOR_INSTANT = -1;

    /** Made ahead, since nothing may be allocated while a timer is CHANGING. */
    private static final Consumer<Entry> FINISH_LEAVING = Entry::finishLeaving;

    private final WallClock clock;
    private final AtomicReference<@Nullable Instant> instant;

    private long checkedFor = Nanos.NEVER;

    /** The page that a reset is moving it out of, or did until its stack overflowed. */
    private @Nullable Page movedFrom;

    WallTimer(Home home, Runnable task, WallClock clock, Instant instant) {
        super(home, task);
        this.clock = clock;
        this.instant = new AtomicReference<>(instant);
    }

    /** For a stand-in: makes it as a timer for an instant is once it has been prepared. */
    void standInAt(long time) {
        instant.set(Instant.MIN);
        checkedFor = time;
    }

    @Nullable
    Instant instant() {
        return instant.get();
    }

    @Override
    int armed(long period) {
        if (period != FOR_INSTANT) {
            left();
        }
        return ARMED;
    }

    @Override
    void left() {
        if (instant.getAndSet(null) != null) {
            clock.countOut();
        }
        Page old = movedFrom;
        if (old != null) {
            old.forEach(FINISH_LEAVING);
            movedFrom = null;
        }
    }

    @Override
    Entry successorInCell(long was) {
        Entry successor = new FuncTimer(home, callback());
        successor.page = page;
        successor.word = withState(was, LEAVING);
        if (successor.page.table.pages != home.pages) { // or another reset has just moved it
            movedFrom = successor.page;
        }
        return successor;
    }

    @Override
    long engineTime(long own) {
        return instant.get() == null
                ? home.engineTime(own)
                : home.engineTime(Long.MIN_VALUE) == Nanos.NEVER ? Nanos.NEVER : own;
    }

    /** Its old deadline may be on another clock. */
    @Override
    boolean isPushedBackTo(long due) {
        return false;
    }

    /** Reading the wall clock takes longer than all the rest of a firing, so it is done before the deadline where it can be. */
    @Override
    public int prepare(long time) {
        Instant due = instant.get();
        boolean agrees = due != null && clock.agrees(due, time);
        checkedFor = agrees ? time : Nanos.NEVER;
        return super.prepare(time) + (int) clock.pending();
    }

    @Override
    boolean isEarly(long time) {
        Instant due = instant.get();
        return super.isEarly(time) || (due != null && checkedFor != time && clock.nanosUntil(due) > 0);
    }

    /** The two clocks may disagree by less than a step, so a time that has come without its instant is put off. */
    @Override
    long properDeadline() {
        Instant due = instant.get();
        if (due == null) {
            return deadline;
        }
        long proper = clock.deadlineOf(due);
        long early = proper <= home.owner.time.now() ? clock.nanosUntil(due) : 0;
        return early > 0 ? Nanos.after(home.owner.time.now(), early) : proper;
    }

    @Override
    public long lastDeadline() {
        if (instant.get() == null) {
            return super.lastDeadline();
        }
        return deadline == Nanos.NEVER ? deadline : home.timeOnceRunning(deadline);
    }
}
