package io.nanowheel.internal.dispatch;

import io.nanowheel.Timer;
import io.nanowheel.internal.backend.Backends;
import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.timer.Callbacks;
import io.nanowheel.internal.timer.Entry;
import io.nanowheel.internal.timer.FuncTimer;
import io.nanowheel.internal.timer.Home;
import io.nanowheel.internal.timer.Index;
import io.nanowheel.internal.timer.Observer;
import io.nanowheel.internal.timer.Owner;
import io.nanowheel.internal.timer.Pages;
import io.nanowheel.internal.timer.Sweep;
import io.nanowheel.internal.timer.Time;
import io.nanowheel.internal.timer.WallClock;
import io.nanowheel.internal.waiting.Census;
import io.nanowheel.internal.waiting.Waiter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Time that moves when told to. All its engines share one index, so their timers have one order. */
public final class VirtualTime implements Time {
    private final Pages pages;
    private final Index index;
    private final Sweep sweep;
    private final Census census = new Census();
    private final Set<Attached> engines = Collections.synchronizedSet(new HashSet<>());
    private final ReentrantLock advancing = new ReentrantLock();
    private final AtomicLong orders = new AtomicLong();

    // Written under the index's monitor.
    private volatile long now;
    private Instant instantAtZero = Instant.EPOCH;

    private volatile int sweepAtPages = Owner.STRIPES;

    public VirtualTime(long start) {
        pages = new Pages(() -> Backends.get().backend().newStore(start, true));
        index = new Index(pages);
        sweep = new Sweep(pages, index);
        now = start;
    }

    @Override
    public long now() {
        return now;
    }

    @Override
    public long order(long time) {
        return orders.incrementAndGet();
    }

    @Override
    public Pages pages() {
        return pages;
    }

    @Override
    public void start() {}

    @Override
    public void expect(long time) {}

    /** With no thread of its own, it sweeps on the caller's, each time that the pages have grown by half. */
    @Override
    public void sweepSoon() {
        if (pages.count() > sweepAtPages) {
            sweep();
        }
    }

    private void sweep() {
        synchronized (sweep) {
            sweep.all();
            sweepAtPages = pages.count() + pages.count() / 2 + Owner.STRIPES;
        }
    }

    public Instant instant() {
        synchronized (index) {
            return instantAtZero.plusNanos(now);
        }
    }

    public void setInstant(Instant instant) {
        synchronized (index) {
            instantAtZero = instant.minusNanos(now);
        }
        new ArrayList<>(engines).forEach(engine -> engine.wallClock.followSteps());
    }

    public void stall(long nanos) {
        synchronized (index) {
            now = Nanos.after(now, nanos);
        }
    }

    /** Runs what is due up to a target, which is worked out from the time once it is this thread's turn. */
    public void advance(LongUnaryOperator targetFromNow) {
        advance(targetFromNow, () -> {});
    }

    /** As {@link #advance}, waiting after each timer for the threads that it released. Returns whether all came back. */
    public boolean advanceInSteps(long nanos, long patience) {
        boolean[] allCameBack = {true};
        advance(
                start -> {
                    census.followReleased(true);
                    return Nanos.after(start, nanos);
                },
                () -> allCameBack[0] &= census.awaitReleased(patience));
        return allCameBack[0];
    }

    private void advance(LongUnaryOperator targetFromNow, Runnable afterEach) {
        requireNotAdvancing("advance the clock");
        boolean interrupted = false;
        Callbacks.enter();
        advancing.lock();
        try {
            long target = Math.max(now, targetFromNow.applyAsLong(now));
            // The interrupt is the caller's: it is kept from each callback, and given back at the end.
            for (interrupted = Thread.interrupted(); fireNext(target); interrupted |= Thread.interrupted()) {
                afterEach.run();
            }
        } finally {
            census.followReleased(false);
            advancing.unlock();
            Callbacks.leave();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void requireNotAdvancing(String what) {
        if (advancing.isHeldByCurrentThread()) {
            throw new IllegalStateException(
                    "a callback on a virtual clock cannot " + what + "; use stall to take time");
        }
    }

    private boolean fireNext(long target) {
        Entry entry;
        long time;
        long order;
        synchronized (index) {
            entry = index.first(now, target);
            if (entry == null) {
                now = Math.max(now, target);
                return false;
            }
            time = index.near().firstTime();
            order = index.near().firstOrder();
            index.near().removeFirst();
            now = Math.max(now, time);
        }
        entry.fire(order, time, false, VirtualTime::rethrow);
        return true;
    }

    /** What a callback throws comes out of {@code advance}, checked or not. */
    @SuppressWarnings({"unchecked", "UnusedVariable"})
    private static <T extends Throwable> void rethrow(Entry entry, Throwable failure) throws T {
        throw (T) failure;
    }

    public Census census() {
        return census;
    }

    /** Makes the driver for one more engine on this clock. */
    public Driver attach(Options options, Observer observer) {
        Attached engine = new Attached(new Owner(this, observer, options.maxPending, null));
        engines.add(engine);
        return engine;
    }

    private final class Attached implements Driver {
        private final Owner owner;
        private final WallClock wallClock;
        private final Function<Runnable, Timer> newAlarm;

        Attached(Owner owner) {
            this.owner = owner;
            wallClock = new WallClock(owner, VirtualTime.this::instant, 0, null);
            Home alarms = new Home(owner, Home.Kind.INTERNAL, null, true);
            newAlarm = task -> new FuncTimer(alarms, task);
        }

        @Override
        public Owner owner() {
            return owner;
        }

        @Override
        public Object clock() {
            return VirtualTime.this;
        }

        @Override
        public Home.@Nullable Route newRoute(@Nullable Executor executor, boolean inTurns) {
            return null;
        }

        @Override
        public WallClock wallClock() {
            return wallClock;
        }

        @Override
        public void block(Waiter waiter, long deadline) {
            Timer alarm = waiter.alarm(newAlarm);
            alarm.resetAt(deadline);
            try {
                boolean ahead;
                synchronized (index) { // an advance that has missed the alarm has moved the time by now
                    ahead = now < deadline || deadline == Nanos.NEVER;
                }
                if (ahead) {
                    requireNotAdvancing("wait for the clock");
                    waiter.parkCounted(census);
                }
            } finally {
                alarm.stop();
            }
        }

        @Override
        public Activity activity() {
            return new Activity(0, 0, pages.nativeBytes(), List.of(), 0, List.of());
        }

        @Override
        public void close() {
            engines.remove(this);
            owner.close();
            sweep();
        }
    }
}
