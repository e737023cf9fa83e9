package io.nanowheel.internal.dispatch;

import io.nanowheel.Precision;
import io.nanowheel.internal.backend.Backend;
import io.nanowheel.internal.backend.Backends;
import io.nanowheel.internal.backend.Pacer;
import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.support.VirtualThreads;
import io.nanowheel.internal.timer.Entry;
import io.nanowheel.internal.timer.Epochs;
import io.nanowheel.internal.timer.Family;
import io.nanowheel.internal.timer.Home;
import io.nanowheel.internal.timer.Host;
import io.nanowheel.internal.timer.Observer;
import io.nanowheel.internal.timer.Owner;
import io.nanowheel.internal.timer.Pages;
import io.nanowheel.internal.timer.Scope;
import io.nanowheel.internal.timer.Time;
import io.nanowheel.internal.timer.Turn;
import io.nanowheel.internal.timer.WallClock;
import io.nanowheel.internal.waiting.Waiter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Drives an engine on {@link System#nanoTime}. Its {@link Crew} of threads starts on first use, and ends once the engine has
 * been empty for a while. This object's monitor guards starting and ending.
 */
public final class RealTime implements Dispatcher, Time {
    /** Under {@code EFFICIENT}, sleeps end on multiples of this. */
    private static final long EFFICIENT_GRID_NANOS = 900_000;

    /** Pending timers follow a step of the wall clock that is larger than this. */
    private static final long WALL_STEP_NANOS = 20_000;

    /** A tolerance that leaves less than this for a wake-up to be late in is met by spinning, as if there were none. */
    private static final long LEAST_GRID_NANOS = 50_000;

    /** Work that is due now may have to wait for the grid too, and sharing wake-ups more widely would save next to nothing. */
    private static final long WIDEST_GRID_NANOS = 10_000_000;

    /** A keeper wakes this much early for work ahead, so that the timer behind it can be exact. */
    private static final long NOTICE_NANOS = 2_000_000;

    final Options options;
    final Owner owner;
    final Backend backend = Backends.get().backend();
    final RunQueue queue;
    final Alarms alarms;
    final Guests guests = new Guests();
    final @Nullable Epochs epochs;

    private final Pacer sleepers;

    /** Whether keepers wake on a grid, and so late on purpose. */
    private final boolean sharesWakeUps;

    /** The run queue's lanes. Under {@code isolated()}, adapters and the timeouts of futures each have their own. */
    private final List<Pages> lanes;

    private final AtomicReferenceArray<@Nullable EarlyTurn> earlyTurns = new AtomicReferenceArray<>(256);
    private final Orders orders = new Orders(System::nanoTime);
    private final WallClock wallClock;
    private volatile @Nullable Crew crew;
    private volatile boolean sweepWanted;
    private long departuresAtLastSweep;

    public RealTime(Options options, Observer observer) {
        this.options = options;
        long tolerance = options.toleranceNanos;
        epochs = tolerance > 0 ? new Epochs(tolerance, System::nanoTime, this::wakeWatchdog) : null;
        owner = new Owner(this, observer, observer::failed, options.maxPending, epochs);
        int spinPpm = options.precision == Precision.SPIN ? 1_000_000 : options.spinPpm;
        long grid = options.precision == Precision.EFFICIENT ? EFFICIENT_GRID_NANOS : 0;
        sleepers = backend.newPacer(spinPpm, grid);
        long tolerantGrid = tolerance / 4 >= LEAST_GRID_NANOS ? Math.min(tolerance / 4, WIDEST_GRID_NANOS) : 0;
        alarms = new Alarms(tolerantGrid > 0 ? backend.newPacer(-1, tolerantGrid) : sleepers);
        sharesWakeUps = grid > 0 || tolerantGrid > 0;
        lanes = options.mode == Options.Mode.ISOLATED
                ? List.of(newLane(), new Pages(this, null), newLane())
                : List.of(newLane());
        queue = new RunQueue(lanes, alarms, grid > 0 ? 0 : NOTICE_NANOS);
        wallClock = new WallClock(owner, options.wallClock, WALL_STEP_NANOS, this::wakeWatchdog);
    }

    private Pages newLane() {
        return new Pages(this, backend.newStore(System.nanoTime(), !options.shared));
    }

    // ---- For timers ----

    @Override
    public int threads() {
        return options.mode == Options.Mode.SERIAL ? 1 : ThreadRule.MAX_THREADS;
    }

    @Override
    public long now() {
        return System.nanoTime();
    }

    @Override
    public long order(long now) {
        return orders.next(now);
    }

    /** The reverse of {@link #order}. */
    public long timeOfOrder(long order) {
        return orders.timeOf(order);
    }

    @Override
    public List<Pages> pages() {
        return lanes;
    }

    @Override
    public void start() {
        if (crew == null) {
            startCrew();
        }
    }

    @Override
    public void expect(long time) {
        alarms.ringBy(time);
    }

    @Override
    public void sweepSoon() {
        if (!sweepWanted) {
            sweepWanted = true;
            wakeWatchdog();
        }
    }

    @Override
    public boolean isKeeperOverdue() {
        return alarms.isAnyOverdue(null, System.nanoTime());
    }

    // ---- For the crew ----

    private synchronized void startCrew() {
        owner.requireOpen();
        if (crew == null) {
            Crew started = new Crew(this);
            started.start();
            crew = started;
            sweepWanted = true; // so that it retires even if this arming fails
            started.watchdog.wake();
        }
    }

    private void wakeWatchdog() {
        Crew current = crew;
        if (current != null) {
            current.watchdog.wake();
        }
    }

    /** Shows the watchdog a turn on an executor's thread, until it is removed from the guests. */
    void watch(WatchedTurn turn) {
        guests.add(turn);
        Crew current = crew;
        if (current != null) {
            current.watchdog.lookForStallsAfter(turn.now);
        }
    }

    /** Adds the turns that may be running callbacks to a list. */
    void copyTurns(Crew of, List<WatchedTurn> turns) {
        for (Runner runner : of.runners) {
            turns.add(runner.turn);
        }
        guests.copyTo(turns);
    }

    /** A thread that has a core or a priority to itself, or one whose timers need not be punctual, keeps time alone. */
    int mostKeepers() {
        boolean alone = options.mode != Options.Mode.ISOLATED
                || options.precision == Precision.SPIN
                || options.driverCpu >= 0
                || options.realtimePriority > 0
                || sharesWakeUps;
        return alone ? 1 : Pacer.KEEPERS / 2;
    }

    boolean isSweepWanted() {
        return sweepWanted || owner.needsMending();
    }

    /** For the watchdog. While timers keep leaving, the flag stays set, so their threads need not wake it. */
    void sweepBegins() {
        long departures = owner.departures();
        if (departures == departuresAtLastSweep) {
            sweepWanted = false;
        }
        departuresAtLastSweep = departures;
    }

    /** Ends the threads if nothing is pending or running. An arming that finds them ended starts new ones. */
    synchronized boolean tryRetire(Crew current) {
        if (crew != current) {
            return true;
        }
        crew = null;
        boolean retired = false;
        try {
            retired = owner.isIdle() && queue.dismissIfResting(current.awake());
            if (retired) {
                current.end();
            }
            return retired;
        } finally {
            crew = retired ? null : current;
        }
    }

    // ---- For the engine ----

    @Override
    public Owner owner() {
        return owner;
    }

    @Override
    public Home newHome() {
        if (options.executor == null) {
            return new Home(owner, lanes.get(0), true, options.mode == Options.Mode.SERIAL);
        }
        return new Scope(owner, null, true, false, families(Use.POOL, null)) {
            @Override
            public @Nullable String name() {
                return null;
            }
        };
    }

    @Override
    public Function<Scope, Family> families(Use use, @Nullable Executor own) {
        Executor executor = own != null ? own : options.executor;
        Pages lane = lanes.get(use == Use.SCOPE || lanes.size() == 1 ? 0 : 1);
        if (executor == null) {
            return scope -> new InTurns(scope, lane, options.mode == Options.Mode.SERIAL);
        }
        return scope -> use == Use.POOL
                ? new HandOut(scope, lane, this, executor)
                : new OnExecutor(scope, lane, this, executor, earlyTurnOn(executor));
    }

    private @Nullable EarlyTurn earlyTurnOn(Executor executor) {
        boolean isOurs = executor instanceof Host; // its own timers would wait behind the spin
        if (isOurs
                || options.precision != Precision.PRECISE
                || options.toleranceNanos > 0
                || options.executor != null) {
            return null;
        }
        int place = System.identityHashCode(executor) & (earlyTurns.length() - 1);
        if (earlyTurns.get(place) == null) {
            earlyTurns.compareAndSet(place, null, new EarlyTurn(owner, sleepers));
        }
        return earlyTurns.get(place);
    }

    @Override
    public Home homeForTimeouts(Home engines) {
        return lanes.size() == 1 ? engines : new Home(owner, lanes.get(2), true, false);
    }

    @Override
    public WallClock wallClock() {
        return wallClock;
    }

    /** A virtual thread would hold its carrier in a pacer, so it only parks. */
    @Override
    public void block(Waiter waiter, long deadline) {
        if (VirtualThreads.isVirtual(Thread.currentThread())) {
            waiter.awaitNanos(Nanos.until(System.nanoTime(), deadline));
        } else {
            waiter.pace(sleepers, deadline);
        }
    }

    @Override
    public Activity activity() {
        Crew current = crew;
        List<WatchedTurn> turns = new ArrayList<>();
        if (current != null) {
            copyTurns(current, turns);
        }
        long now = System.nanoTime();
        List<Activity.Call> calls = new ArrayList<>();
        for (Turn turn : turns) {
            Thread thread = turn.thread;
            Entry entry = Turn.isInside(turn.calls()) ? turn.entry : null;
            if (thread != null && entry != null) {
                calls.add(new Activity.Call(thread, entry, Nanos.since(turn.now, now)));
            }
        }
        return new Activity(
                alarms.sum(Alarm::wakeups),
                sleepers.spinNanos() + alarms.sum(Alarm::idleSpinNanos),
                lanes.stream().mapToLong(Pages::nativeBytes).sum(),
                current == null ? List.of() : current.threads(),
                current == null ? 0 : Nanos.since(current.watchdog.backlogSince, now),
                calls);
    }

    /** How much of a starting callback's lateness came from a thread that keeps time waking after it was due. */
    public long sleptPast(long due) {
        return alarms.sleptPast(due);
    }

    @Override
    public void close() {
        owner.close();
        synchronized (this) {
            if (crew != null) {
                crew.end();
                crew = null;
            }
        }
        queue.close();
        for (Pages lane : lanes) {
            lane.close();
        }
    }
}
