package io.nanowheel.internal.channel;

import io.nanowheel.internal.engine.Engine;
import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.waiting.Waiter;
import java.time.Duration;

/**
 * A channel timer or ticker. It is only a deadline that receivers compare with the clock, so there is no stored value to
 * go stale, and the engine holds no reference to it.
 *
 * <p>Of the receivers that wait, only the oldest watches the clock. The others sleep until it leaves, when the next is
 * woken to take over. So a tick costs the same however many wait, and they get their ticks in turn.
 */
public final class LazyTimer {
    /** From {@link #take}: no value is due at never. */
    public static final long NOTHING = Nanos.NEVER;

    final Engine engine;
    private final CaseQueue<TimerCase> receivers = new CaseQueue<>();
    private final Spares<TimerCase> spares = new Spares<>();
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

    private synchronized boolean set(boolean armed, long first, long newPeriod) {
        boolean wasPending = pending;
        pending = armed;
        deadline = first;
        period = newPeriod;
        changes++;
        wakeWatcher();
        return wasPending;
    }

    public synchronized boolean isPending() {
        return pending && !engine.isClosed();
    }

    public synchronized long deadline() {
        return isPending() ? deadline : Nanos.NEVER;
    }

    public synchronized Duration remaining() {
        return isPending() ? Duration.ofNanos(Nanos.until(engine.now(), deadline)) : Duration.ZERO;
    }

    /** Takes the due time of the value that is ready, or returns {@link #NOTHING}. Those who wait are served first. */
    public synchronized long take() {
        engine.requireOpen();
        long now = engine.now();
        return isDue(now) && !handOver(now) ? consume(now) : NOTHING;
    }

    /** Gives a value that is due to the oldest receiver that still waits. */
    synchronized void deliver() {
        long now = engine.now();
        if (isDue(now)) {
            handOver(now);
        }
    }

    private boolean isDue(long now) {
        return deadline <= now && deadline != Nanos.NEVER;
    }

    private boolean handOver(long now) {
        TimerCase receiver = receivers.chooseFirst();
        if (receiver == null) {
            return false;
        }
        receiver.due = consume(now);
        receiver.choice.waiter.signal();
        passWatchOn();
        return true;
    }

    private long consume(long now) {
        long due = deadline;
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
        TimerCase receiver = spares.take();
        if (receiver == null) {
            Choice choice = new Choice();
            receiver = choice.add(new TimerCase(choice, this));
        }
        try {
            receiver.choice.await(Nanos.NEVER);
            return receiver.due;
        } finally {
            spares.give(receiver);
        }
    }

    synchronized void enqueue(TimerCase receiver) {
        receivers.add(receiver);
    }

    synchronized void dequeue(TimerCase receiver) {
        boolean watched = receivers.isFirst(receiver);
        receivers.remove(receiver);
        if (watched) {
            passWatchOn();
        }
    }

    /** When a waiting receiver must wake by itself: never, unless it is the one that watches the clock. */
    synchronized long deadlineFor(TimerCase receiver) {
        engine.requireOpen();
        return receivers.isFirst(receiver) ? deadline : Nanos.NEVER;
    }

    private void passWatchOn() {
        if (deadline != Nanos.NEVER) {
            wakeWatcher();
        }
    }

    private void wakeWatcher() {
        TimerCase watcher = receivers.first();
        if (watcher != null) {
            watcher.choice.waiter.signal();
        }
    }

    synchronized int changes() {
        return changes;
    }
}
