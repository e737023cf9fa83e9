package io.nanowheel.internal.timer;

import io.nanowheel.internal.support.Errors;
import io.nanowheel.internal.support.Nanos;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What all the timers of one engine share: their time, limit and counts, and whether the engine is closed. */
public final class Owner {
    /** Firing names these in the middle of a change. Loading one there would fail if the heap were full, and lose a timer. */
    @SuppressWarnings("UnusedVariable")
    private static final Class<?>[] PRELOADED = {
        Integer.class,
        Long.class,
        Math.class,
        Objects.class,
        VarHandle.class,
        LockSupport.class,
        Thread.class,
        Branch.class,
        Fork.class,
        IdleTimer.class,
        QueuedTask.class,
        FuncTicker.class
    };

    static final int WHOLE = 0;
    static final int OVERFLOWED = 1;
    private static final int MENDING = 2;

    private static final AtomicIntegerFieldUpdater<Owner> DAMAGE =
            AtomicIntegerFieldUpdater.newUpdater(Owner.class, "damage");

    public final Time time;
    public final Observer observer;

    /** Takes what a callback throws. */
    final BiConsumer<Entry, Throwable> failures;

    final long maxPending;
    final @Nullable Epochs epochs;
    final Awaiters timerAwaiters = new Awaiters();
    final Awaiters scopeAwaiters = new Awaiters();
    private final AtomicLong expired = new AtomicLong();
    private final AtomicLong ticks = new AtomicLong();
    private final AtomicLong droppedTicks = new AtomicLong();

    /** Under {@code maxPending}, armings are counted here. Their stripes count only those that are given back. */
    private final AtomicLong admitted = new AtomicLong();

    /** At least this many of those are no longer pending. An older value is true too, so threads may race on it. */
    private volatile long knownToHaveLeft;

    /** How many families have had tasks lately. Tasks are in no other count, and need the engine's threads too. */
    final AtomicInteger withTasks = new AtomicInteger();

    volatile boolean closed;

    /**
     * Whether a stack has overflowed while a timer was being changed. That thread can only store OVERFLOWED here. Until a sweep
     * has mended every timer, no reset may rely on an earlier announcement. In virtual time it stays set.
     */
    volatile int damage;

    /** Null until a thread needs it. */
    private final @Nullable Stripe[] stripes = new Stripe[Stripe.COUNT];

    /** The same in the order of their making, which spreads them evenly over the gates. Copied when it grows. */
    private volatile Stripe[] made = {};

    private int gates = Runtime.getRuntime().availableProcessors();

    public Owner(
            Time time,
            Observer observer,
            BiConsumer<Entry, Throwable> failures,
            long maxPending,
            @Nullable Epochs epochs) {
        this.time = time;
        this.observer = observer;
        this.failures = failures;
        this.maxPending = maxPending;
        this.epochs = epochs;
    }

    /** The calling thread's stripe. */
    Stripe stripe() {
        int number = Stripe.number();
        Stripe known = stripes[number];
        return known != null ? known : addStripe(number);
    }

    private synchronized Stripe addStripe(int number) {
        Stripe stripe = stripes[number];
        if (stripe == null) {
            stripe = new Stripe(this, gateOf(made.length));
            stripe.adopt();
            Stripe[] more = Arrays.copyOf(made, made.length + 1);
            more[made.length] = stripe;
            made = more;
            VarHandle.releaseFence(); // another thread on this stripe reads it with no lock
            stripes[number] = stripe;
        }
        return stripe;
    }

    private Gate gateOf(int place) {
        return place < gates ? new Gate() : made[place % gates].gate;
    }

    /** For the watchdog, at each sweep. Unlike the thread that made the engine, it has all of the process's cores. */
    public synchronized void openGates() {
        int before = gates;
        gates = Runtime.getRuntime().availableProcessors();
        for (int place = 0; place < made.length; place++) {
            made[place].gate = gates == before ? made[place].gate : gateOf(place);
            if (place < gates) {
                made[place].gate.open();
            }
        }
    }

    /** A timer that is in no count takes the same way, so that a stand-in warms it. */
    void countExpired(boolean counted) {
        expired.addAndGet(counted ? 1 : 0);
    }

    void countTick(boolean counted, long dropped) {
        ticks.addAndGet(counted ? 1 : 0);
        for (long seen = droppedTicks.get();
                dropped != 0 && !droppedTicks.compareAndSet(seen, Nanos.after(seen, dropped)); ) {
            seen = droppedTicks.get();
        }
    }

    /** Counts an arming under {@code maxPending}, or returns false. It adds up the stripes only when it seems to be full. */
    boolean tryAdmit() {
        while (true) {
            long seen = admitted.get();
            if (seen - knownToHaveLeft >= maxPending) {
                long left = -balance();
                if (seen - left >= maxPending) {
                    return false;
                }
                knownToHaveLeft = left;
            }
            if (admitted.compareAndSet(seen, seen + 1)) {
                return true;
            }
        }
    }

    public long pending() {
        return Math.min(balance() + admitted.get(), maxPending);
    }

    /** All counts but {@link #admitted}. The timers that have left are read first, so the result is never too low. */
    private long balance() {
        long balance = -departures();
        VarHandle.acquireFence();
        for (Stripe stripe : made) {
            balance += stripe.sharedArmed + stripe.armed;
        }
        return balance;
    }

    /** How many armings have fired for good, or been stopped. */
    public long departures() {
        return expired.get() + stopped();
    }

    public long stopped() {
        long stopped = 0;
        for (Stripe stripe : made) {
            stopped += stripe.sharedStopped + stripe.stopped;
        }
        return stopped;
    }

    public long fired() {
        return expired.get() + ticks.get();
    }

    public long droppedTicks() {
        return droppedTicks.get();
    }

    /** Whether it needs no threads. */
    public boolean isIdle() {
        return pending() == 0 && withTasks.get() == 0;
    }

    public boolean needsMending() {
        return damage != WHOLE;
    }

    /** Before a sweep. Returns true if that must mend each timer. */
    boolean beginMending() {
        DAMAGE.compareAndSet(this, OVERFLOWED, MENDING);
        return needsMending();
    }

    void endMending() {
        DAMAGE.compareAndSet(this, MENDING, WHOLE);
    }

    long overrun(int epoch, boolean endIt) {
        return epochs == null ? 0 : epochs.overrun(epoch, endIt);
    }

    /** Visits the timers and tasks that stay pending throughout, and perhaps others. */
    public void forEach(Consumer<Entry> action) {
        for (Pages pages : time.pages()) {
            pages.forEach(entry -> {
                if (entry.home.owner == this) {
                    entry.visit(action);
                }
            });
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

    /** Refuses further armings, and drops every timer and task. */
    public void close() {
        closed = true;
        forEach(Entry::drop);
        for (Stripe stripe : made) {
            stripe.engine = null;
        }
    }
}
