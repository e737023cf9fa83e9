package io.nanowheel.internal.engine;

import static io.nanowheel.internal.backend.TimerQueue.DEADLINE;
import static io.nanowheel.internal.backend.TimerQueue.ID;
import static io.nanowheel.internal.backend.TimerQueue.TOKEN;

import io.nanowheel.internal.backend.Backends;
import io.nanowheel.internal.backend.Bucket;
import io.nanowheel.internal.backend.LeafLock;
import io.nanowheel.internal.backend.TimerQueue;
import io.nanowheel.internal.backend.TimerStore;
import io.nanowheel.internal.support.Nanos;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongUnaryOperator;

/**
 * Time that moves when told to. All its engines share one queue, so their timers have one order. The monitor guards the
 * count of waiters, and {@code lock} the rest.
 */
public final class VirtualTime {
    /** A token's bits from here up name the engine. */
    private static final int ENGINE_SHIFT = 40;

    private final LeafLock lock = new LeafLock();
    private final TimerQueue queue;
    private final Map<Long, Engine> engines = new HashMap<>();
    private final ReentrantLock advancing = new ReentrantLock();
    private final long[] event = new long[TimerQueue.EVENT_LONGS];
    private long lastKey;
    private volatile long now;
    private Instant instantAtZero = Instant.EPOCH;
    private int waiters;

    public VirtualTime(long start) {
        queue = Backends.get().newQueue(start);
        now = start;
    }

    public long now() {
        return now;
    }

    public Instant instant() {
        return lock.read(() -> instantAtZero.plusNanos(now));
    }

    public void setInstant(Instant instant) {
        List<Engine> attached = lock.read(() -> {
            instantAtZero = instant.minusNanos(now);
            return List.copyOf(engines.values());
        });
        attached.forEach(engine -> engine.wallClock().followSteps());
    }

    public void stall(long nanos) {
        lock.change(() -> now = Nanos.after(now, nanos));
    }

    /** Runs what is due up to a target, which is worked out from the time once it is this thread's turn. */
    public void advance(LongUnaryOperator targetFromNow) {
        requireNotAdvancing("advance the clock");
        boolean interrupted = false;
        advancing.lock();
        try {
            long target = Math.max(now, targetFromNow.applyAsLong(now));
            do {
                // The interrupt is the caller's: it is kept from each callback, and given back at the end.
                interrupted |= Thread.interrupted();
            } while (fireNext(target));
        } finally {
            advancing.unlock();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    void requireNotAdvancing(String what) {
        if (advancing.isHeldByCurrentThread()) {
            throw new IllegalStateException(
                    "a callback on a virtual clock cannot " + what + "; use stall to take time");
        }
    }

    private boolean fireNext(long target) {
        Engine engine;
        lock.lock();
        try {
            boolean due = queue.nextInRound(target, 0, event);
            queue.endRound(0);
            now = Math.max(now, due ? event[DEADLINE] : target);
            if (!due) {
                return false;
            }
            engine = engines.get(event[TOKEN] >>> ENGINE_SHIFT);
        } finally {
            lock.held = 0;
        }
        Shard shard = engine == null ? null : engine.shardOf(event[TOKEN]);
        Entry entry = shard == null ? null : shard.read(() -> shard.find(event[TOKEN]));
        if (entry != null) {
            Callbacks.fire(entry, event[ID], event[DEADLINE]);
        }
        return true;
    }

    public synchronized void awaitWaiters(int count) throws InterruptedException {
        while (waiters < count) {
            wait();
        }
    }

    /** The caller holds the monitor, and changes the waiter's state under it. */
    void countWaiters(int change) {
        waiters += change;
        notifyAll();
    }

    /** Gives an engine its view of the queue. */
    TimerStore attach(Engine engine) {
        return lock.read(() -> {
            do {
                lastKey = (lastKey + 1) % (1L << (Long.SIZE - ENGINE_SHIFT));
            } while (engines.putIfAbsent(lastKey, engine) != null);
            return new Store(lastKey);
        });
    }

    private final class Store implements TimerStore, Bucket {
        private final long key;

        Store(long key) {
            this.key = key;
        }

        @Override
        public Bucket bucket(int number) {
            return this;
        }

        @Override
        public long schedule(long deadline, long token) {
            lock.lock();
            try {
                return queue.schedule(deadline, key << ENGINE_SHIFT | token);
            } finally {
                lock.held = 0;
            }
        }

        @Override
        public void move(long id, long deadline) {
            lock.lock();
            try {
                queue.reschedule(id, deadline);
            } finally {
                lock.held = 0;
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
        public void reserve(long capacity, int buckets) {
            lock.change(() -> queue.reserve(capacity));
        }

        @Override
        public Usage usage() {
            return lock.read(() -> new Usage(0, 0, queue.nativeBytes()));
        }

        @Override
        public void close() {
            lock.change(() -> engines.remove(key));
        }
    }
}
