package io.nanowheel.internal.dispatch;

import io.nanowheel.internal.backend.Pacer;
import io.nanowheel.internal.support.Nanos;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The sleep of the thread that keeps time, the <i>keeper</i>. It sets the alarm and then looks at the index once more, and
 * a thread that arms a timer tells the index and then reads the alarm. So one of them sees the other, and no timer is slept
 * through.
 */
@SuppressWarnings("NonAtomicVolatileUpdate") // only the keeper writes the figures
final class Alarm {
    private static final long AWAKE = Long.MIN_VALUE;

    /** Under {@code SPIN}, the keeper looks this often for work ahead, and whether any timer is left to spin for. */
    private static final long IDLE_SPIN_NANOS = 1_000_000;

    /** Getting ready to wait costs about this much. Counting it against the budget lets a storm's timers share wake-ups. */
    private static final long LEAST_WAIT_NANOS = 1_000;

    /** A spin that ends this much too late has lost its processor, which counts as a late wake-up. */
    private static final long PREEMPTED_NANOS = 20_000;

    /** The most that it wakes earlier by, beyond the pacer's margin, for a keeper that is slow to get ready. */
    private static final long MOST_PREPARATION_NANOS = 60_000;

    private final Pacer pacer;
    private final AtomicLong wakeAt = new AtomicLong(AWAKE);
    private volatile @Nullable Thread keeper;
    private volatile long rungAt = Long.MIN_VALUE;

    // Only the keeper writes these.
    private volatile long wakeups;
    private volatile long idleSpinNanos;
    private volatile long lastWakeUp;
    private volatile long lastWaitBegan;

    /** How long the keeper takes from waking to being ready. Before its code is compiled, that is most of a margin. */
    private long preparation;

    Alarm(Pacer pacer) {
        this.pacer = pacer;
    }

    /** Wakes the keeper, if there is one and it would sleep past this time. */
    void ringBy(long time) {
        if (time < wakeAt.get() && wakeAt.getAndSet(AWAKE) != AWAKE) {
            rungAt = System.nanoTime();
            Thread sleeping = keeper;
            if (sleeping != null) {
                pacer.wake(Pacer.KEEPER, sleeping);
                if (ExitHook.isExiting()) {
                    LockSupport.unpark(sleeping);
                }
            }
        }
    }

    void ring() {
        ringBy(Long.MIN_VALUE);
    }

    /** The keeper, if there is one. A thread becomes it under the index's monitor, but may give it up without. */
    @Nullable
    Thread keeper() {
        return keeper;
    }

    /** Makes the calling thread the keeper. */
    void set(long time) {
        keeper = Thread.currentThread();
        wakeAt.set(time);
    }

    /** For the keeper: stops being it. */
    void leave() {
        wakeAt.set(AWAKE);
        keeper = null;
    }

    /** The keeper has not been waiting for a processor since any earlier than this, which may be in the future. */
    long idleUntil() {
        return Math.max(wakeAt.get(), Math.max(rungAt, lastWakeUp));
    }

    boolean isSetFor(long time) {
        return wakeAt.get() == time;
    }

    /** Sleeps once. Returns false instead if the time is so near that the keeper should spin. */
    boolean sleep(long time) {
        long start = System.nanoTime();
        long nanos = Math.max(Nanos.until(start + preparation, time), LEAST_WAIT_NANOS);
        int ticket = pacer.ticket(Pacer.KEEPER); // taken first, so that a ring after the next line ends the sleep
        if (!isSetFor(time)) {
            return true;
        } else if (ExitHook.isExiting()) {
            LockSupport.parkNanos(this, nanos);
        } else if (!pacer.sleep(Pacer.KEEPER, ticket, nanos)) {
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
            idleSpinNanos = idleSpinNanos + nanos;
            return false;
        }
        spin(time, start + Math.min(nanos - IDLE_SPIN_NANOS, IDLE_SPIN_NANOS));
        woke(start);
        idleSpinNanos = idleSpinNanos + lastWakeUp - start;
        return true;
    }

    /**
     * Spins until a time, unless the alarm, which is set for {@code setFor}, is rung first. Returns whether it got there. The
     * alarm is read after the clock, so an earlier timer that was armed while this thread was preempted is not overtaken.
     */
    boolean spin(long setFor, long until) {
        for (long now = System.nanoTime(); isSetFor(setFor); now = System.nanoTime()) {
            if (now >= until) {
                if (now - until > PREEMPTED_NANOS) {
                    woke(until);
                }
                return true;
            }
        }
        return false;
    }

    /** Notes the end of a wait that began at this time. */
    void woke(long began) {
        lastWaitBegan = began;
        lastWakeUp = System.nanoTime();
    }

    /** The keeper has woken in time, and is now ready to fire. One slow round counts for little. */
    void prepared() {
        long most = Math.min(2 * (preparation + LEAST_WAIT_NANOS), MOST_PREPARATION_NANOS);
        preparation += (Math.min(System.nanoTime() - lastWakeUp, most) - preparation) / 8;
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
