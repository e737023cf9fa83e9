package io.nanowheel.internal.dispatch;

import io.nanowheel.internal.backend.Pacer;
import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.timer.Event;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The sleep of one runner that waits for a deadline, a <i>keeper</i>. The keeper sets the alarm and then looks at the indexes
 * once more, and a thread that arms a timer tells its index and then reads the alarms. So one of them sees the other, and no
 * timer is slept through.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // only the keeper writes the figures
final class Alarm {
    static final long AWAKE = Long.MIN_VALUE;

    /** A thread is waking the keeper. It could be preempted first, or overflow its stack, so others do not rely on it. */
    static final long RINGING = Long.MIN_VALUE + 1;

    /** A keeper that is this late has lost its processor. */
    static final long PREEMPTED_NANOS = 20_000;

    /** Under {@code SPIN}, the keeper looks this often for work ahead, and whether any timer is left to spin for. */
    private static final long IDLE_SPIN_NANOS = 1_000_000;

    /** Getting ready to wait costs about this much. Counting it against the budget lets a storm's timers share wake-ups. */
    private static final long LEAST_WAIT_NANOS = 1_000;

    /** The most that it wakes earlier by, beyond the pacer's margin, for a keeper that is slow to get ready. */
    private static final long MOST_PREPARATION_NANOS = 60_000;

    private static final AtomicLongFieldUpdater<Alarm> WAKE_AT =
            AtomicLongFieldUpdater.newUpdater(Alarm.class, "wakeAt");

    // The run queue's lock guards these: the timer that the keeper waits for,
    // and until when it keeps time, or last did.
    final Event held = new Event();
    long until = Long.MIN_VALUE;

    private final Pacer pacer;
    private final int seat;
    private volatile long wakeAt = AWAKE;
    private volatile @Nullable Thread keeper;

    // Only the keeper writes these.
    private volatile long wakeups;
    private volatile long idleSpinNanos;
    private volatile long lastWakeUp;
    private volatile long lastWaitBegan;

    /** How long the keeper takes from waking to being ready. Before its code is compiled, that is most of a margin. */
    private long preparation;

    /** Under {@code SPIN}, when the keeper began on the last stretch before its time. A stop or a ring may cut that short. */
    private long lastSpinBegan = Nanos.NEVER;

    Alarm(Pacer pacer, int number) {
        this.pacer = pacer;
        seat = Pacer.KEEPER - number;
    }

    long wakeAt() {
        return wakeAt;
    }

    /** Wakes the keeper, unless the alarm is no longer as the caller saw it. The keeper has then looked, or is about to. */
    boolean ring(long seen) {
        if (seen == AWAKE || (seen != RINGING && !WAKE_AT.compareAndSet(this, seen, RINGING))) {
            return false;
        }
        Thread sleeping = keeper;
        if (sleeping != null) {
            pacer.wake(seat, sleeping);
            if (ExitHook.isExiting()) {
                LockSupport.unpark(sleeping);
            }
        }
        WAKE_AT.compareAndSet(this, RINGING, AWAKE);
        return true;
    }

    /** A thread takes an alarm under the run queue's lock, but may leave it without. */
    boolean isTaken() {
        return keeper != null;
    }

    boolean isMine() {
        return keeper == Thread.currentThread();
    }

    /** Makes the calling thread its keeper. */
    void set(long time) {
        until = time;
        keeper = Thread.currentThread();
        wakeAt = time;
    }

    /** For the keeper: stops being it. */
    void leave(long now) {
        if (lastSpinBegan != Nanos.NEVER) {
            idleSpinNanos = idleSpinNanos + Nanos.since(lastSpinBegan, now);
            lastSpinBegan = Nanos.NEVER;
        }
        WAKE_AT.lazySet(this, AWAKE);
        keeper = null;
    }

    boolean isSetFor(long time) {
        return wakeAt == time;
    }

    /** Sleeps once. Returns false instead if the time is so near that the keeper should spin. */
    boolean sleep(long time) {
        long start = System.nanoTime();
        long nanos = Math.max(Nanos.until(start + preparation, time), LEAST_WAIT_NANOS);
        int ticket = pacer.ticket(seat); // taken first, so that a ring after the next line ends the sleep
        if (!isSetFor(time)) {
            return true;
        } else if (ExitHook.isExiting()) {
            LockSupport.parkNanos(this, nanos);
        } else if (!pacer.sleep(seat, ticket, nanos)) {
            return false;
        }
        wakeups = wakeups + 1;
        woke(start);
        return true;
    }

    /** In place of {@link #sleep} under {@code SPIN}: spins for a while, until the time is near. Returns false if it is. */
    boolean spinIdly(long time) {
        long start = System.nanoTime();
        long nanos = Nanos.until(start, time);
        if (nanos <= IDLE_SPIN_NANOS) {
            lastSpinBegan = start;
            return false;
        }
        long end = start + Math.min(nanos - IDLE_SPIN_NANOS, IDLE_SPIN_NANOS);
        while (isSetFor(time) && System.nanoTime() < end) {
            Thread.onSpinWait();
        }
        woke(start);
        idleSpinNanos = idleSpinNanos + lastWakeUp - start;
        return true;
    }

    /** Notes the end of a wait that began at this time. */
    void woke(long began) {
        lastWaitBegan = began;
        lastWakeUp = System.nanoTime();
    }

    /** The keeper has woken in time, and is now ready to fire. One slow round counts for little. */
    void prepared(long now) {
        long most = Math.min(2 * (preparation + LEAST_WAIT_NANOS), MOST_PREPARATION_NANOS);
        preparation += (Math.min(now - lastWakeUp, most) - preparation) / 8;
    }

    /** How long the keeper's last wait went on after a time that fell within it; otherwise zero. */
    long sleptPast(long time) {
        long ended = lastWakeUp;
        return lastWaitBegan <= time ? Nanos.since(time, ended) : 0;
    }

    long wakeups() {
        return wakeups;
    }

    long idleSpinNanos() {
        return idleSpinNanos;
    }

    long lastWakeUp() {
        return lastWakeUp;
    }
}
