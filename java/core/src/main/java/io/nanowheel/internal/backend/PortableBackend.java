package io.nanowheel.internal.backend;

import static io.nanowheel.internal.backend.TimerQueue.EVENT_LONGS;

import io.nanowheel.internal.support.Errors;
import io.nanowheel.internal.support.Nanos;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The engine for platforms with no native library: one queue under one lock. It parks and never spins. */
final class PortableBackend implements Backend, Bucket {
    private final LeafLock lock = new LeafLock();
    private final PortableQueue queue = new PortableQueue();
    private final long[] event = new long[EVENT_LONGS];
    private @Nullable Thread sleeper;
    private long wakeAt;
    private long wakeups;
    private boolean woken;
    private boolean closed;

    @Override
    public Bucket bucket(int number) {
        return this;
    }

    @Override
    public long schedule(long deadline, long token) {
        lock.lock();
        try {
            if (closed) {
                throw Errors.closed();
            }
            wakeFor(deadline);
            return queue.schedule(deadline, token);
        } finally {
            lock.held = 0;
        }
    }

    @Override
    public void move(long id, long deadline) {
        lock.lock();
        try {
            wakeFor(deadline);
            queue.reschedule(id, deadline);
        } finally {
            lock.held = 0;
        }
    }

    private void wakeFor(long deadline) {
        if (sleeper != null && deadline < wakeAt) {
            wakeLocked();
        }
    }

    @Override
    public void cancel(long id) {
        lock.lock();
        try {
            queue.cancel(id);
        } finally {
            lock.held = 0;
        }
    }

    @Override
    public void reserve(long capacity, int buckets) {}

    @Override
    public Usage usage() {
        return lock.read(() -> new Usage(wakeups, 0, 0));
    }

    @Override
    public void close() {
        lock.change(() -> {
            closed = true;
            queue.close();
            wakeLocked();
        });
    }

    @Override
    public int await(long until, long[] events) {
        long nanos;
        lock.lock();
        try {
            long now = System.nanoTime();
            int count = takeDue(now, events);
            if (count > 0 || closed || woken || now >= until) {
                woken &= count > 0;
                return closed ? -1 : count;
            }
            sleeper = Thread.currentThread();
            wakeAt = Math.min(until, queue.nextDeadline());
            nanos = Nanos.until(now, wakeAt);
        } finally {
            lock.held = 0;
        }
        LockSupport.parkNanos(this, nanos);
        lock.lock();
        try {
            sleeper = null;
            wakeups++;
            return takeDue(System.nanoTime(), events);
        } finally {
            lock.held = 0;
        }
    }

    private int takeDue(long now, long[] events) {
        int count = 0;
        while (count < BATCH && queue.nextInRound(now, 0, event)) {
            System.arraycopy(event, 0, events, count++ * EVENT_LONGS, EVENT_LONGS);
        }
        queue.endRound(0);
        return count;
    }

    @Override
    public void wake() {
        lock.lock();
        try {
            wakeLocked();
        } finally {
            lock.held = 0;
        }
    }

    private void wakeLocked() {
        woken = sleeper == null;
        LockSupport.unpark(sleeper);
        sleeper = null;
    }

    @Override
    public long nextDue() {
        lock.lock();
        try {
            return queue.nextDeadline();
        } finally {
            lock.held = 0;
        }
    }

    @Override
    public int ticket(int seat) {
        return 0;
    }

    @Override
    public void doze(int seat, int ticket, long deadline) {
        LockSupport.parkNanos(this, Nanos.until(System.nanoTime(), deadline));
    }

    @Override
    public void nudge(int seat) {}

    @Override
    public void pin(int cpu) {
        throw new IllegalStateException("cannot pin the driver: the portable engine has no way to");
    }

    @Override
    public void unpin() {}

    @Override
    public void realtime(int priority) {
        throw new IllegalStateException("cannot give the driver real-time priority: the portable engine has no way to");
    }
}
