package io.nanowheel.internal.timer;

import io.nanowheel.internal.waiting.Waiter;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The threads that are in {@code stopAndAwait}. Firing reads the list with no lock, and leaving it needs no memory. */
final class Awaiters {
    private static final class Awaiter {
        final Entry entry;
        final Thread thread = Thread.currentThread();
        volatile @Nullable Awaiter next;

        Awaiter(Entry entry) {
            this.entry = entry;
        }
    }

    private volatile @Nullable Awaiter first;

    boolean stopAndAwait(Entry entry) throws InterruptedException {
        Awaiter awaiter = new Awaiter(entry);
        boolean wasPending = entry.stop(); // before joining, from when on a thread that would fire it stops it instead
        add(awaiter);
        try {
            entry.stop();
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
        for (Awaiter awaiter = first; awaiter != null; awaiter = awaiter.next) {
            if (awaiter.entry == entry) {
                LockSupport.unpark(awaiter.thread);
                any = true;
            }
        }
        return any;
    }

    private synchronized void add(Awaiter awaiter) {
        awaiter.next = first;
        first = awaiter;
    }

    private synchronized void remove(Awaiter awaiter) {
        if (first == awaiter) {
            first = awaiter.next;
        }
        for (Awaiter before = first; before != null; before = before.next) {
            if (before.next == awaiter) {
                before.next = awaiter.next;
            }
        }
    }
}
