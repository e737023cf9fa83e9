package io.nanowheel.internal.engine;

import io.nanowheel.StallException;
import io.nanowheel.internal.backend.Backend;
import io.nanowheel.internal.backend.Backends;
import io.nanowheel.internal.backend.LeafLock;
import io.nanowheel.internal.backend.TimerStore;
import io.nanowheel.internal.engine.Shard.Activity;
import io.nanowheel.internal.support.Errors;
import io.nanowheel.internal.support.Nanos;
import java.lang.System.Logger.Level;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** What is behind a {@code Timers}: shards of timers over one store, and a driver or a virtual clock to fire them. */
public final class Engine {
    private static final int MAX_SHARDS = 64;
    private static final int THREAD_HASHES = 256;

    final Settings settings;
    final PendingLimit limit;
    final @Nullable VirtualTime virtualTime;
    final @Nullable Driver driver;

    private final TimerStore store;
    private final Shard[] shards;
    private final @Nullable Shard[] shardOfThread = new Shard[THREAD_HASHES];
    private final WallClock wallClock;
    private final Waiters waiters = new Waiters();
    private final @Nullable Lateness lateness;
    private final LeafLock listenersLock = new LeafLock();
    private final Set<Runnable> closeListeners = new HashSet<>();
    private final AtomicLong stalls = new AtomicLong();
    private final long createdAt = System.nanoTime();

    private int threadsSeen;
    private volatile @Nullable Engine alarms;
    private volatile boolean closed;

    public static Engine create(Settings settings) {
        Engine engine = new Engine(settings.copy());
        try {
            engine.prepare();
        } catch (RuntimeException | Error e) {
            engine.close();
            throw e;
        }
        return engine;
    }

    private Engine(Settings settings) {
        this.settings = settings;
        limit = new PendingLimit(settings.maxPending);
        lateness = settings.recordLateness ? new Lateness() : null;
        VirtualTime virtual = settings.virtualTime;
        virtualTime = virtual;
        wallClock = new WallClock(this, virtual == null ? settings.wallClock : virtual::instant);
        if (virtual == null) {
            shards = new Shard[Math.min(MAX_SHARDS, 4 * Runtime.getRuntime().availableProcessors())];
            Backend backend =
                    Backends.get().newBackend(settings.precision, shards.length, settings.spinPpm, !settings.shared);
            store = backend;
            driver = new Driver(this, backend);
        } else {
            shards = new Shard[1];
            driver = null;
            store = virtual.attach(this);
        }
        for (int i = 0; i < shards.length; i++) {
            shards[i] = new Shard(this, store.bucket(i), i);
        }
    }

    private void prepare() {
        if (settings.capacity > 0) {
            int count = Math.min(settings.capacityThreads, shards.length);
            store.reserve(settings.capacity, count);
            for (int i = 0; i < count; i++) {
                shards[i].reserve(settings.capacity);
            }
        }
        if (settings.prestart) {
            start();
        }
    }

    public long now() {
        return virtualTime == null ? System.nanoTime() : virtualTime.now();
    }

    public boolean sharesClockWith(Engine other) {
        return virtualTime == other.virtualTime;
    }

    /** The calling thread's shard. Threads get shards in the order that they first ask. */
    public Shard home() {
        int hash = Waiter.seatOf(Thread.currentThread()) & (THREAD_HASHES - 1);
        Shard shard = shardOfThread[hash];
        return shard != null ? shard : assignShard(hash);
    }

    private Shard assignShard(int hash) {
        synchronized (shardOfThread) {
            Shard shard = shardOfThread[hash];
            if (shard == null) {
                shard = shards[threadsSeen++ % shards.length];
                shardOfThread[hash] = shard;
            }
            return shard;
        }
    }

    public WallClock wallClock() {
        return wallClock;
    }

    /** The threads that wait on this engine's clock, all of which are signalled when it closes. */
    public Waiters waiters() {
        return waiters;
    }

    /** A second engine for this one's own timers, which no callback can hold up and no limit counts. */
    Engine alarms() {
        Engine known = alarms;
        return known != null ? known : createAlarms();
    }

    private synchronized Engine createAlarms() {
        requireOpen();
        Engine known = alarms;
        if (known == null) {
            known = create(settings.forAlarms());
            alarms = known;
        }
        return known;
    }

    boolean isRunning() {
        return driver == null ? !closed : driver.isRunning();
    }

    void start() {
        requireOpen();
        if (driver != null) {
            driver.start();
        }
    }

    public boolean isClosed() {
        return closed;
    }

    public void requireOpen() {
        if (closed) {
            throw Errors.closed();
        }
    }

    /** Runs a listener once, after closing has dropped the timers; at once if that has already happened. */
    public void onClose(Runnable listener) {
        listenersLock.change(() -> closeListeners.add(listener));
        if (closed && removeCloseListener(listener)) {
            listener.run();
        }
    }

    /** Allocates nothing, since it is called as a callback finishes, when the heap may be full. */
    public boolean removeCloseListener(Runnable listener) {
        listenersLock.lock();
        try {
            return closeListeners.remove(listener);
        } finally {
            listenersLock.held = 0;
        }
    }

    /** Every step is idempotent, so a second caller also returns only when the timers are gone. */
    public void close() {
        Engine second;
        synchronized (this) {
            closed = true;
            second = alarms;
        }
        store.close();
        if (driver != null) {
            driver.close();
        }
        for (Shard shard : shards) {
            shard.stopAll();
        }
        waiters.signalAll();
        if (second != null) {
            second.close();
        }
        for (Runnable listener : listenersLock.read(() -> List.copyOf(closeListeners))) {
            if (removeCloseListener(listener)) {
                listener.run();
            }
        }
    }

    Shard shard(int number) {
        return shards[number];
    }

    Shard shardOf(long token) {
        return shards[Shard.numberOf(token)];
    }

    Activity survey() {
        Activity most = Activity.NONE;
        for (Shard shard : shards) {
            Activity activity = shard.survey();
            most = activity.compareTo(most) > 0 ? activity : most;
        }
        return most;
    }

    void shardEmptied() {
        Objects.requireNonNull(driver).shardEmptied();
    }

    /** Has the driver submit a job, so that an executor's own thread never has to deal with a refusal. */
    void submitLater(Executor executor, Job job) {
        Objects.requireNonNull(driver).outbox.submitLater(executor, job);
        driver.backend.wake();
    }

    /** On a virtual clock the failure comes out of {@code advance}, checked or not. */
    @SuppressWarnings("unchecked")
    <T extends Throwable> void callbackFailed(Throwable failure) throws T {
        if (virtualTime != null) {
            throw (T) failure;
        }
        report(failure);
    }

    /** Tells the exception handler. Never throws. */
    public void report(Throwable failure) {
        try {
            if (settings.exceptionHandler == null) {
                Backends.log().log(Level.ERROR, "A timer failed", failure);
            } else {
                settings.exceptionHandler.accept(failure);
            }
        } catch (Throwable second) {
            try {
                Backends.log().log(Level.ERROR, "A timer failed", failure);
                Backends.log().log(Level.ERROR, "The exception handler failed in turn", second);
            } catch (Throwable third) {
                // There is nowhere left to say it, and the other timers must go on.
            }
        }
    }

    void reportStall(String message, @Nullable Thread culprit) {
        stalls.incrementAndGet();
        StallException stall = new StallException(culprit == null ? message : message + " on " + culprit.getName());
        if (culprit != null) {
            stall.setStackTrace(culprit.getStackTrace());
        }
        report(stall);
    }

    void recordLateness(long deadline) {
        if (lateness != null) {
            lateness.record(Nanos.since(deadline, now()));
        }
    }

    public Histogram lateness() {
        if (lateness == null) {
            throw new IllegalStateException("lateness is not being recorded: build these timers with recordLateness()");
        }
        return lateness.snapshot();
    }

    public long pending() {
        long pending = 0;
        for (Shard shard : shards) {
            pending += shard.read(() -> shard.pending);
        }
        return pending;
    }

    public Counts counts() {
        long fired = 0;
        long stopped = 0;
        long droppedTicks = 0;
        for (Shard shard : shards) {
            fired += shard.read(() -> shard.fired);
            stopped += shard.read(() -> shard.stopped);
            droppedTicks = Nanos.after(droppedTicks, shard.read(() -> shard.droppedTicks));
        }
        Engine second = alarms;
        TimerStore.Usage usage = second == null || virtualTime != null
                ? store.usage()
                : store.usage().plus(second.store.usage());
        return new Counts(pending(), fired, stopped, droppedTicks, stalls.get(), usage, System.nanoTime() - createdAt);
    }
}
