package io.nanowheel.internal.dispatch;

import io.nanowheel.Precision;
import io.nanowheel.Timer;
import io.nanowheel.internal.backend.Backend;
import io.nanowheel.internal.backend.Backends;
import io.nanowheel.internal.backend.Pacer;
import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.support.VirtualThreads;
import io.nanowheel.internal.timer.Epochs;
import io.nanowheel.internal.timer.FuncTimer;
import io.nanowheel.internal.timer.Home;
import io.nanowheel.internal.timer.Index;
import io.nanowheel.internal.timer.Observer;
import io.nanowheel.internal.timer.Owner;
import io.nanowheel.internal.timer.Pages;
import io.nanowheel.internal.timer.StandIns;
import io.nanowheel.internal.timer.Sweep;
import io.nanowheel.internal.timer.Time;
import io.nanowheel.internal.timer.WallClock;
import io.nanowheel.internal.waiting.Waiter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Drives an engine on {@link System#nanoTime}. Its {@link Crew} of threads starts on first use, and ends once the engine has
 * been empty for a while. This object's monitor guards starting and ending.
 */
public final class RealTime implements Driver, Time {
    /** Under {@code EFFICIENT}, sleeps end on multiples of this. */
    private static final long EFFICIENT_GRID_NANOS = 900_000;

    /** A wall clock that has moved by more than this against the other has been stepped. */
    private static final long WALL_STEP_NANOS = 1_000_000;

    /** A tolerance that leaves less than this for a wake-up to be late in is met by spinning, as if there were none. */
    private static final long LEAST_GRID_NANOS = 50_000;

    /** Work that is due now may have to wait for the grid too, and sharing wake-ups more widely would save next to nothing. */
    private static final long WIDEST_GRID_NANOS = 10_000_000;

    private static final long KEEPER_WAKES_NANOS = 50_000;

    final Options options;
    final Owner owner;
    final Backend backend = Backends.get().backend();
    final Pages pages;
    final Index index;
    final RunQueue queue;
    final Alarm alarm;
    final StandIns standIns;
    final @Nullable Epochs epochs;

    private final Pacer sleepers;

    /** The keeper sleeps past its alarm by up to this much on purpose. */
    private final long keeperGrid;

    private final Sweep closing;
    private final WallClock wallClock;
    private final Courtesy courtesy = new Courtesy(this::keptWaiting);
    private final long origin = System.nanoTime();

    @SuppressWarnings("UnnecessaryLambda") // made once, so that a sleep makes no garbage
    private final Function<Runnable, Timer> newAlarm = task -> new FuncTimer(alarms(), task);

    private volatile @Nullable Crew crew;
    private volatile boolean sweepWanted;
    private volatile @Nullable RealTime forAlarms;
    private volatile @Nullable Home alarms;

    public RealTime(Options options, Observer observer) {
        this.options = options;
        long tolerance = options.toleranceNanos;
        epochs = tolerance > 0 ? new Epochs(tolerance, System::nanoTime, this::wakeWatcher) : null;
        owner = new Owner(this, observer, options.maxPending, epochs);
        int spinPpm = options.precision == Precision.SPIN ? 1_000_000 : options.spinPpm;
        long grid = options.precision == Precision.EFFICIENT ? EFFICIENT_GRID_NANOS : 0;
        sleepers = backend.newPacer(spinPpm, grid);
        long tolerantGrid = tolerance / 4 >= LEAST_GRID_NANOS ? Math.min(tolerance / 4, WIDEST_GRID_NANOS) : 0;
        alarm = new Alarm(tolerantGrid > 0 ? backend.newPacer(-1, tolerantGrid) : sleepers);
        keeperGrid = tolerantGrid > 0 ? tolerantGrid : grid;
        pages = new Pages(() -> backend.newStore(origin, !options.shared));
        index = new Index(pages);
        standIns = new StandIns(owner);
        closing = new Sweep(pages, index);
        queue = new RunQueue(index, pages, alarm, options.mode == Options.Mode.SERIAL);
        wallClock = new WallClock(owner, options.wallClock, WALL_STEP_NANOS, this::alarms);
    }

    // ---- For timers ----

    @Override
    public long now() {
        return System.nanoTime();
    }

    /** No thread arms twice in 16 ns, and at this scale 53 bits last for years. */
    @Override
    public long order(long now) {
        return (now - origin) >> 4;
    }

    /** The reverse of {@link #order}: an arming with this order was made no earlier. */
    public long timeOfOrder(long order) {
        return origin + (order << 4);
    }

    @Override
    public Pages pages() {
        return pages;
    }

    @Override
    public void start() {
        if (crew == null) {
            startCrew();
        }
    }

    @Override
    public void expect(long time) {
        alarm.ringBy(time);
    }

    @Override
    public void giveWay() {
        courtesy.giveWay();
    }

    /** Only a hint, so it needs no lock. A serial engine that is in a callback waits for that, and not for a processor. */
    long keptWaiting(long now) {
        Crew current = crew;
        if (current == null || (options.mode == Options.Mode.SERIAL && current.isDriverInCallback())) {
            return 0;
        }
        return Nanos.since(Math.max(Nanos.after(alarm.idleUntil(), keeperGrid), queue.servedAt), now);
    }

    @Override
    public void sweepSoon() {
        if (!sweepWanted) {
            sweepWanted = true;
            wakeWatcher();
        }
    }

    // ---- For the crew ----

    private synchronized void startCrew() {
        owner.requireOpen();
        if (crew == null) {
            Crew started = new Crew(this);
            started.start();
            crew = started;
            sweepWanted = true; // so that it retires even if this arming fails
            started.watcher.wake();
        }
    }

    private void wakeWatcher() {
        Crew current = crew;
        if (current != null) {
            current.watcher.wake();
        }
    }

    /** Under the index's monitor: a callback is about to start on an executor's thread. */
    void watchForStalls() {
        Crew current = crew;
        if (current != null) {
            current.watcher.lookForStallsAfter(queue.now);
        }
    }

    boolean isSweepWanted() {
        return sweepWanted;
    }

    void sweepBegins() {
        sweepWanted = false;
    }

    /** Ends the threads if nothing is pending or running. An arming that finds them ended starts new ones. */
    synchronized boolean tryRetire(Crew current) {
        if (crew != current) {
            return true;
        }
        crew = null;
        try {
            return owner.isEmpty() && current.endIfResting();
        } finally {
            crew = current.hasEnded() ? null : current;
            // The next crew's driver would take a keeper that is about to end for one that stays.
            while (crew == null && alarm.keeper() != null) {
                LockSupport.parkNanos(this, KEEPER_WAKES_NANOS);
            }
        }
    }

    // ---- For the engine ----

    @Override
    public Owner owner() {
        return owner;
    }

    @Override
    public Object clock() {
        return RealTime.class;
    }

    @Override
    public Home.@Nullable Route newRoute(@Nullable Executor own, boolean inTurns) {
        Executor executor = own != null ? own : options.executor;
        if (executor != null) {
            return new ExecutorLane(this, executor, inTurns);
        }
        return inTurns && options.mode != Options.Mode.SERIAL ? new Lane() : null;
    }

    @Override
    public WallClock wallClock() {
        return wallClock;
    }

    /** A virtual thread would hold its carrier in a pacer, so it parks until a timer releases it. */
    @Override
    public void block(Waiter waiter, long deadline) {
        if (deadline == Nanos.NEVER || !VirtualThreads.isVirtual(Thread.currentThread())) {
            waiter.pace(sleepers, deadline);
            return;
        }
        Timer release = waiter.alarm(newAlarm);
        release.resetAt(deadline);
        try {
            waiter.awaitNanos(Nanos.NEVER);
        } finally {
            release.stop();
        }
    }

    /** The engine's own timers run on a second driver, where no callback can hold them up. */
    private Home alarms() {
        Home known = alarms;
        return known != null ? known : createAlarms();
    }

    private synchronized Home createAlarms() {
        owner.requireOpen();
        Home known = alarms;
        if (known == null) {
            RealTime second = new RealTime(options.forAlarms(), owner.observer);
            known = new Home(second.owner, Home.Kind.INTERNAL, null, true);
            forAlarms = second;
            alarms = known;
        }
        return known;
    }

    @Override
    public Activity activity() {
        RealTime second = forAlarms;
        Crew current = crew;
        List<Activity.Call> calls = new ArrayList<>();
        long backlog = queue.describe(calls);
        return new Activity(
                alarm.wakeups() + (second == null ? 0 : second.alarm.wakeups()),
                sleepers.spinNanos() + alarm.idleSpinNanos(),
                pages.nativeBytes() + (second == null ? 0 : second.pages.nativeBytes()),
                current == null ? List.of() : current.threads(),
                backlog,
                calls);
    }

    /** How much of a starting callback's lateness came from the thread that keeps time waking after it was due. */
    public long sleptPast(long due) {
        return alarm.sleptPast(due);
    }

    @Override
    public void close() {
        owner.close();
        RealTime second;
        synchronized (this) {
            if (crew != null) {
                crew.end();
                crew = null;
            }
            second = forAlarms;
        }
        index.close();
        pages.close();
        synchronized (closing) {
            closing.all();
        }
        if (second != null) {
            second.close();
        }
    }
}
