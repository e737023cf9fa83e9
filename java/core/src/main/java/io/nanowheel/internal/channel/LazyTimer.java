package io.nanowheel.internal.channel;

import io.nanowheel.internal.engine.Engine;
import io.nanowheel.internal.engine.Waiter;
import io.nanowheel.internal.support.Nanos;

/**
 * A channel timer or ticker. It is only a deadline that receivers compare with the clock, so there is no stored value to
 * go stale, and the engine holds no reference to it.
 */
public final class LazyTimer extends Source {
    /** From {@link #take}: no value is due at never. */
    public static final long NOTHING = Nanos.NEVER;

    final Engine engine;
    private long deadline = Nanos.NEVER;
    private long period;
    private boolean pending;
    private int changes;

    public LazyTimer(Engine engine) {
        this.engine = engine;
    }

    public long now() {
        return engine.now();
    }

    /** Arms it, with a period of zero for a timer, and says whether it was pending. */
    public boolean arm(long first, long newPeriod) {
        engine.requireOpen();
        return set(true, first, newPeriod);
    }

    public boolean stop() {
        return set(false, Nanos.NEVER, 0) && !engine.isClosed();
    }

    private boolean set(boolean armed, long first, long newPeriod) {
        boolean wasPending;
        synchronized (this) {
            wasPending = pending;
            pending = armed;
            deadline = first;
            period = newPeriod;
            changes++;
        }
        receivers.signalAll();
        return wasPending;
    }

    public synchronized boolean isPending() {
        return pending && !engine.isClosed();
    }

    /** Takes the due time of the value that is ready, or returns {@link #NOTHING}. */
    public synchronized long take() {
        engine.requireOpen();
        long now = engine.now();
        long due = deadline;
        if (due > now || due == Nanos.NEVER) {
            return NOTHING;
        }
        pending = period > 0;
        deadline = pending ? Nanos.after(due + Nanos.periodsBetween(due, now, period) * period, period) : Nanos.NEVER;
        return due;
    }

    public long receive() throws InterruptedException {
        Waiter.throwIfInterrupted();
        long due = take();
        if (due != NOTHING) {
            return due;
        }
        Waiter waiter = engine.waiters().join();
        receivers.add(waiter.spareLink);
        try {
            for (waiter.prepare(); (due = take()) == NOTHING; waiter.prepare()) {
                waiter.await(engine, deadline());
            }
            return due;
        } finally {
            receivers.remove(waiter.spareLink);
            engine.waiters().leave(waiter);
        }
    }

    /** A receive from a timer that nobody else can see, without making one. */
    public static void sleep(Engine engine, long deadline) throws InterruptedException {
        Waiter.throwIfInterrupted();
        if (hasPassed(engine, deadline)) {
            return;
        }
        Waiter waiter = engine.waiters().join();
        try {
            for (waiter.prepare(); !hasPassed(engine, deadline); waiter.prepare()) {
                waiter.await(engine, deadline);
            }
        } finally {
            engine.waiters().leave(waiter);
        }
    }

    private static boolean hasPassed(Engine engine, long deadline) {
        engine.requireOpen();
        return engine.now() >= deadline && deadline != Nanos.NEVER;
    }

    synchronized long deadline() {
        return deadline;
    }

    @Override
    synchronized int changes() {
        return changes;
    }
}
