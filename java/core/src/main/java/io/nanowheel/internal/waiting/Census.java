package io.nanowheel.internal.waiting;

import io.nanowheel.internal.support.Nanos;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Counts the threads that are blocked on a virtual clock. A waiter changes its own state and the count under this monitor. */
public final class Census {
    /** Nothing tells of a thread's end, so it is looked for this often. */
    private static final long LOOK_NANOS = 1_000_000;

    /** While they are being followed, the threads that have been released and are not blocked again yet. */
    private final Set<Thread> released = new HashSet<>();

    private boolean following;
    private int blocked;

    void block(Thread thread) {
        blocked++;
        released.remove(thread);
        notifyAll();
    }

    void release(Thread thread) {
        blocked--;
        if (following) {
            released.add(thread);
        }
    }

    public synchronized void followReleased(boolean follow) {
        following = follow;
        released.clear();
    }

    /** Waits until each released thread is blocked again or has ended. On a time-out or an interrupt it forgets them. */
    public synchronized boolean awaitReleased(long nanos) {
        long end = Nanos.after(System.nanoTime(), nanos);
        try {
            while (released.stream().anyMatch(Thread::isAlive)) {
                long left = Nanos.until(System.nanoTime(), end);
                if (left == 0) {
                    return false;
                }
                TimeUnit.NANOSECONDS.timedWait(this, Math.min(left, LOOK_NANOS));
            }
            return true;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        } finally {
            released.clear();
        }
    }

    /** Waits until this many are blocked, or for a time on the real clock. Returns whether they are. */
    public synchronized boolean await(int count, long nanos) throws InterruptedException {
        long end = Nanos.after(System.nanoTime(), nanos);
        while (blocked < count) {
            long left = Nanos.until(System.nanoTime(), end);
            if (left == 0) {
                return false;
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return true;
    }
}
