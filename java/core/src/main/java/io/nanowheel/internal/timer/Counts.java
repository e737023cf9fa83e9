package io.nanowheel.internal.timer;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/** What has happened to some timers. Threads that arm side by side have one each, so that they share no cache line. */
public class Counts {
    static final AtomicLongFieldUpdater<Counts> ARMED = AtomicLongFieldUpdater.newUpdater(Counts.class, "armed");
    static final AtomicLongFieldUpdater<Counts> STOPPED = AtomicLongFieldUpdater.newUpdater(Counts.class, "stopped");
    static final AtomicLongFieldUpdater<Counts> EXPIRED = AtomicLongFieldUpdater.newUpdater(Counts.class, "expired");
    static final AtomicLongFieldUpdater<Counts> TICKS = AtomicLongFieldUpdater.newUpdater(Counts.class, "ticks");

    // Fields of one size are laid out in this order, so those that every arming writes lie between the others.
    volatile long ticks;
    long before1, before2, before3, before4, before5;
    volatile long expired;
    volatile long armed;
    volatile long stopped;
    long lastOrder;
    long after1, after2, after3, after4, after5, after6;

    Counts() {}

    /** The timers that have left are read first, so the result is never too low. */
    public final long pending() {
        long left = stopped + expired;
        return armed - left;
    }

    public final long fired() {
        return expired + ticks;
    }

    public final long stopped() {
        return stopped;
    }
}
