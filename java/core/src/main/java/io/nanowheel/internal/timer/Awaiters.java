package io.nanowheel.internal.timer;

import io.nanowheel.internal.waiting.Waiter;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/** The threads that are in {@code stopAndAwait}. The list is copied on each change, so firing reads it with no lock. */
final class Awaiters {
    private record Awaiter(Entry entry, Thread thread) {}

    private volatile Awaiter[] all = {};

    boolean stopAndAwait(Entry entry) throws InterruptedException {
        Awaiter awaiter = new Awaiter(entry, Thread.currentThread());
        add(awaiter);
        try {
            boolean wasPending = entry.stop();
            while (entry.isRunning()) {
                LockSupport.park(this);
                Waiter.throwIfInterrupted();
            }
            return wasPending;
        } finally {
            entry.stop();
            remove(awaiter);
        }
    }

    /** Wakes the threads that wait for an entry, and returns true if there are any. */
    boolean wake(Entry entry) {
        boolean any = false;
        for (Awaiter awaiter : all) {
            if (awaiter.entry == entry) {
                LockSupport.unpark(awaiter.thread);
                any = true;
            }
        }
        return any;
    }

    private synchronized void add(Awaiter awaiter) {
        Awaiter[] more = Arrays.copyOf(all, all.length + 1);
        more[all.length] = awaiter;
        all = more;
    }

    private synchronized void remove(Awaiter awaiter) {
        Awaiter[] fewer = new Awaiter[all.length - 1];
        int kept = 0;
        for (Awaiter other : all) {
            if (other.thread != awaiter.thread) {
                fewer[kept++] = other;
            }
        }
        all = fewer;
    }
}
