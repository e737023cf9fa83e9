package io.nanowheel.internal.dispatch;

import io.nanowheel.Timer;
import io.nanowheel.internal.backend.Backends;
import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.timer.Entry;
import io.nanowheel.internal.timer.Event;
import io.nanowheel.internal.timer.Family;
import io.nanowheel.internal.timer.FuncTimer;
import io.nanowheel.internal.timer.Head;
import io.nanowheel.internal.timer.Home;
import io.nanowheel.internal.timer.Index;
import io.nanowheel.internal.timer.Observer;
import io.nanowheel.internal.timer.Owner;
import io.nanowheel.internal.timer.Pages;
import io.nanowheel.internal.timer.Scope;
import io.nanowheel.internal.timer.Sweep;
import io.nanowheel.internal.timer.Time;
import io.nanowheel.internal.timer.Turn;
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
    private static final int FEW_PAGES = 8;

    private final Pages pages;
    private final Index index;

    /** Guards the index, and moving the time. */
    private final Object lock = new Object();

    private final Sweep sweep;
    private final Census census = new Census();
    private final Set<Attached> engines = Collections.synchronizedSet(new HashSet<>());
    private final ReentrantLock advancing = new ReentrantLock();
    private final AtomicLong orders = new AtomicLong(Head.SETTLED);

    // Written under the lock.
    private volatile long now;
    private Instant instantAtZero = Instant.EPOCH;

    /** The thread that advances has these. An interrupt that a callback leaves set is that thread's. */
    private final Turn turn = new Turn(this) {
        @Override
        protected boolean keepsInterrupts() {
            return true;
        }
    };

    private final Event event = new Event();
    private int sweepAtPages = FEW_PAGES;

    public VirtualTime(long start) {
        pages = new Pages(this, Backends.get().backend().newStore(start, true));
        index = pages.index();
        sweep = new Sweep(this, null, (swept, page) -> {
            synchronized (lock) {
                index.forget(page);
            }
        });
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
    public int threads() {
        return 1;
    }

    @Override
    public List<Pages> pages() {
        return List.of(pages);
    }

    @Override
    public void start() {}

    @Override
    public void expect(long time) {}

    @Override
    public void sweepSoon() {}

    /** With no thread of its own, it sweeps on the one that advances or closes, each time that the pages have grown by half. */
    private void sweep(boolean anyway) {
        synchronized (sweep) {
            if (anyway || pages.count() > sweepAtPages) {
                while (sweep.step()) {}
                sweepAtPages = pages.count() + pages.count() / 2 + FEW_PAGES;
            }
        }
    }

    public Instant instant() {
        synchronized (lock) {
            return instantAtZero.plusNanos(now);
        }
    }

    public void setInstant(Instant instant) {
        synchronized (lock) {
            instantAtZero = instant.minusNanos(now);
        }
        new ArrayList<>(engines).forEach(engine -> {
            engine.wallClock.followSteps();
            engine.stepped.run();
        });
    }

    public void stall(long nanos) {
        synchronized (lock) {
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
        advancing.lock();
        try {
            turn.enter();
            long target = Math.max(now, targetFromNow.applyAsLong(now));
            while (takeNext(target)) {
                fire();
                afterEach.run();
                turn.keepInterrupt();
            }
            sweep(false);
        } finally {
            census.followReleased(false);
            turn.leave();
            advancing.unlock();
        }
    }

    private void requireNotAdvancing(String what) {
        if (advancing.isHeldByCurrentThread()) {
            throw new IllegalStateException(
                    "a callback on a virtual clock cannot " + what + "; use stall to take time");
        }
    }

    private boolean takeNext(long target) {
        synchronized (lock) {
            while (!index.first(target, event)) {
                if (event.time > Math.min(target, Nanos.NEVER - 1)) {
                    now = Math.max(now, target);
                    return false;
                }
            }
            index.removeFirst();
            now = Math.max(now, event.time);
            turn.now = now;
            return true;
        }
    }

    private void fire() {
        try {
            if (event.entry instanceof InTurns family) {
                family.take(turn, event, null);
            } else {
                turn.set(event);
                turn.fire();
            }
        } finally {
            event.setBound(Nanos.NEVER);
            turn.setBound(Nanos.NEVER);
            Entry rearmed = turn.rearmed;
            turn.rearmed = null;
            if (rearmed != null) {
                synchronized (lock) {
                    index.refile(rearmed, now);
                }
            }
        }
    }

    /** What a callback throws comes out of {@code advance}, checked or not. */
    @SuppressWarnings({"unchecked", "UnusedVariable"})
    private static <T extends Throwable> void rethrow(Entry entry, Throwable failure) throws T {
        throw (T) failure;
    }

    public Census census() {
        return census;
    }

    /** Makes the dispatcher for one more engine on this clock, which is told when the wall clock is stepped. */
    public Dispatcher attach(Options options, Observer observer, Runnable stepped) {
        Attached engine =
                new Attached(new Owner(this, observer, VirtualTime::rethrow, options.maxPending, null), stepped);
        engines.add(engine);
        return engine;
    }

    private final class Attached implements Dispatcher {
        private final Owner owner;
        private final Runnable stepped;
        private final WallClock wallClock;
        private final Function<Runnable, Timer> newAlarm;

        Attached(Owner owner, Runnable stepped) {
            this.owner = owner;
            this.stepped = stepped;
            wallClock = new WallClock(owner, VirtualTime.this::instant, 0, () -> {});
            Home alarms = new Home(owner, pages, false, true);
            newAlarm = task -> new FuncTimer(alarms, task);
        }

        @Override
        public Owner owner() {
            return owner;
        }

        @Override
        public Home newHome() {
            return new Home(owner, pages, true, true);
        }

        @Override
        public Home homeForTimeouts(Home engines) {
            return engines;
        }

        @Override
        public Function<Scope, Family> families(Use use, @Nullable Executor executor) {
            return scope -> new InTurns(scope, pages, true);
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
                synchronized (lock) { // an advance that has missed the alarm has moved the time by now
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
            sweep(true);
        }
    }
}
