package io.nanowheel.internal.engine;

import io.nanowheel.internal.dispatch.Activity;
import io.nanowheel.internal.dispatch.Dispatcher;
import io.nanowheel.internal.dispatch.VirtualTime;
import io.nanowheel.internal.support.Errors;
import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.support.VirtualThreads;
import io.nanowheel.internal.timer.Entry;
import io.nanowheel.internal.timer.Family;
import io.nanowheel.internal.timer.Home;
import io.nanowheel.internal.timer.Owner;
import io.nanowheel.internal.timer.Scope;
import io.nanowheel.internal.timer.WallClock;
import io.nanowheel.internal.waiting.WaitClock;
import io.nanowheel.internal.waiting.Waiter;
import io.nanowheel.internal.waiting.Waiters;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** What is behind a {@code Timers}. It joins the timers to a dispatcher, in real time or in virtual time. */
public final class Engine implements WaitClock {
    /** A sleep for an instant trusts a reading of the wall clock that is no older than this. */
    private static final long FRESH_NANOS = 2_000_000;

    private static volatile @Nullable Function<Object, Engine> unwrapper;

    public final Owner owner;

    /** The home of the timers that are in no scope. */
    public final Home home;

    public final Settings settings;

    private final Home timeouts;
    private final Reports reports;
    private final Dispatcher dispatcher;
    private final Waiters waiters = new Waiters();
    private final Waiters wallSleepers = new Waiters();
    private final Set<Runnable> closeListeners = Collections.synchronizedSet(new HashSet<>());
    private final Queue<CompletableFuture<?>> abandoned = new ConcurrentLinkedQueue<>();
    private final long createdAt = System.nanoTime();
    private volatile boolean finishedClosing;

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
        reports = new Reports(settings);
        VirtualTime virtual = settings.virtualTime;
        dispatcher =
                virtual == null ? reports.newRealTime() : virtual.attach(settings, reports, wallSleepers::signalAll);
        owner = dispatcher.owner();
        home = dispatcher.newHome();
        timeouts = dispatcher.homeForTimeouts(home);
    }

    private void prepare() {
        if (settings.capacity > 0 && settings.virtualTime == null) {
            home.reserve(settings.capacity, settings.capacityThreads);
        }
        if (settings.prestart) {
            owner.time.start();
        }
        if (settings.warmUp && settings.virtualTime == null) {
            WarmUp.run(this, settings);
        }
    }

    /** Lets an adapter in another module reach the engine of a {@code Timers}, whose class gives the way. */
    public static void unwrapWith(Function<Object, Engine> way) {
        unwrapper = way;
    }

    public static Engine behind(Object timers) {
        return Objects.requireNonNull(unwrapper).apply(timers);
    }

    public long now() {
        return owner.time.now();
    }

    public boolean sharesClockWith(Engine other) {
        return settings.virtualTime == other.settings.virtualTime;
    }

    /** Opens a scope, whose callbacks run on its own executor if it has one. */
    public Scope newScope(@Nullable String name, @Nullable Executor executor) {
        requireOpen();
        Scope scope = new Scope(owner, name, true, true, dispatcher.families(Dispatcher.Use.SCOPE, executor));
        if (executor instanceof Scope host) {
            scope.closeWith(host);
        }
        return scope;
    }

    public Scope newChild(Scope parent, @Nullable String name) {
        requireOpen();
        Scope child = new Scope(parent, name);
        child.closeWith(parent);
        return child;
    }

    /** Runs an action unless a future completes in time. */
    public void limit(CompletableFuture<?> future, long nanos, Runnable action) {
        if (!future.isDone()) {
            Entry timer = new FutureTimeout(this, timeouts, future, nanos, action);
            var unused = future.handle((result, failure) -> timer.stop());
        }
    }

    public boolean isVirtual() {
        return settings.virtualTime != null;
    }

    /** Says how to make the family of an adapter's scope. Given an executor, its callbacks may overlap there. */
    public Function<Scope, Family> adapterFamilies(@Nullable Executor pool) {
        requireOpen();
        return dispatcher.families(pool == null ? Dispatcher.Use.ADAPTER : Dispatcher.Use.POOL, pool);
    }

    public WallClock wallClock() {
        return dispatcher.wallClock();
    }

    // ---- Waiting ----

    /** The threads that wait on this engine's clock, all of which are signalled when it closes. */
    public Waiters waiters() {
        return waiters;
    }

    @Override
    public void block(Waiter waiter, long deadline) {
        dispatcher.block(waiter, deadline);
    }

    @SuppressWarnings("ThreadPriorityCheck") // on a virtual thread, yielding gives up the carrier
    public void sleep(long nanos) throws InterruptedException {
        long deadline = Nanos.after(now(), nanos);
        // A short sleep may be over before the thread could park, and a loop of them would then starve its siblings.
        if (nanos > 0 && VirtualThreads.isVirtual(Thread.currentThread())) {
            Thread.yield();
        }
        sleepUntil(deadline);
    }

    public void sleepUntil(long deadline) throws InterruptedException {
        Waiter.throwIfInterrupted();
        if (hasPassed(deadline)) {
            return;
        }
        Waiter waiter = waiters.join();
        try {
            for (waiter.prepare(); !hasPassed(deadline); waiter.prepare()) {
                waiter.await(this, deadline);
            }
        } finally {
            waiters.leave(waiter);
        }
    }

    /** A virtual clock says when it is stepped. The system's has to be looked at, which is done before the deadline. */
    public void sleepUntil(Instant instant) throws InterruptedException {
        Waiter.throwIfInterrupted();
        Waiter waiter = wallSleepers.join();
        try {
            while (true) {
                waiter.prepare();
                long deadline = wallClock().freshDeadlineOf(instant);
                long readAt = now();
                if (hasPassed(deadline)) {
                    return;
                }
                waiter.await(this, isVirtual() ? deadline : Math.min(deadline, readAt + WallClock.WATCH_NANOS));
                if (hasPassed(deadline) && !isVirtual() && deadline - readAt <= FRESH_NANOS) {
                    return;
                }
            }
        } finally {
            wallSleepers.leave(waiter);
        }
    }

    private boolean hasPassed(long deadline) {
        requireOpen();
        return now() >= deadline && deadline != Nanos.NEVER;
    }

    // ---- Closing ----

    public boolean isClosed() {
        return owner.isClosed();
    }

    public void requireOpen() {
        owner.requireOpen();
    }

    /** Runs a listener once, after closing has dropped the timers; at once if that has already happened. */
    public void onClose(Runnable listener) {
        closeListeners.add(listener);
        if (isClosed() && removeCloseListener(listener)) {
            listener.run();
        }
    }

    public boolean removeCloseListener(Runnable listener) {
        return closeListeners.remove(listener);
    }

    /** Every step is idempotent, so a second caller also returns only when the timers are gone. */
    public void close() {
        dispatcher.close();
        waiters.signalAll();
        wallSleepers.signalAll();
        for (Runnable listener : new ArrayList<>(closeListeners)) {
            if (removeCloseListener(listener)) {
                listener.run();
            }
        }
        finishedClosing = true;
        failAbandoned();
        reports.close();
    }

    /** A future's stages are the user's code, so they run only once all else has been closed. */
    void abandon(CompletableFuture<?> future) {
        abandoned.add(future);
        if (finishedClosing) {
            failAbandoned();
        }
    }

    private void failAbandoned() {
        for (CompletableFuture<?> future = abandoned.poll(); future != null; future = abandoned.poll()) {
            future.completeExceptionally(Errors.closed());
        }
    }

    // ---- Figures ----

    public Histogram lateness() {
        return reports.lateness();
    }

    public long pending() {
        return owner.pending();
    }

    public Figures figures() {
        Activity activity = dispatcher.activity();
        return new Figures(
                pending(),
                owner.fired(),
                owner.stopped(),
                owner.droppedTicks(),
                reports.stalls(),
                activity.wakeups(),
                activity.spinNanos(),
                activity.nativeBytes(),
                activity.threads().size(),
                activity.backlogNanos(),
                activity.oldestCallNanos(),
                System.nanoTime() - createdAt);
    }

    public String dump(String counters) {
        return Dump.of(settings, owner, dispatcher.activity(), counters);
    }
}
