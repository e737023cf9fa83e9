package io.nanowheel.internal.engine;

import io.nanowheel.internal.backend.Backend;
import io.nanowheel.internal.engine.Shard.Activity;
import io.nanowheel.internal.support.Nanos;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Drives an engine in real time. A {@link Shift} is one thread's turn at the loop: it sleeps in the back end, comes back
 * with what is due, and as a rule runs the callbacks itself. A {@link Watchdog} replaces a shift that is stuck in one, and
 * sends callbacks to {@link Workers} while they keep being slow.
 *
 * <p>The threads start on first use, and end once the engine has been empty for a while. This object's monitor guards
 * starting and ending; a shard's lock may be taken under it, never the reverse.
 */
final class Driver {
    static final long LINGER_NANOS = 2_000_000_000L;

    /** Former drivers that may be stuck in callbacks at one time. From half as many, callbacks go to workers. */
    static final int MAX_RELIEVED = 16;

    final AtomicInteger relieved = new AtomicInteger();
    final Engine engine;
    final Backend backend;
    final Threads threads;
    final Workers workers;
    final Outbox outbox;

    private volatile boolean running;
    private volatile boolean emptied;
    private @Nullable Watchdog watchdog;

    Driver(Engine engine, Backend backend) {
        this.engine = engine;
        this.backend = backend;
        threads = new Threads(engine.settings, backend);
        workers = new Workers(engine, threads);
        outbox = new Outbox(engine);
        Callbacks.link();
    }

    boolean isRunning() {
        return running;
    }

    synchronized void start() {
        engine.requireOpen();
        if (running) {
            return;
        }
        watchdog = new Watchdog(this);
        ExitHook.add(backend);
        try {
            watchdog.startShifts();
        } catch (RuntimeException | Error e) {
            end();
            throw e;
        }
        running = true;
    }

    synchronized void close() {
        end();
        workers.close();
        outbox.clear();
    }

    private void end() {
        running = false;
        if (watchdog != null) {
            watchdog.stop();
            watchdog = null;
        }
        ExitHook.remove(backend);
    }

    /** Ends the threads if nothing is pending. An arming that finds them ended starts them again. */
    synchronized boolean tryRetire() {
        running = false;
        if (engine.survey() == Activity.NONE || engine.isClosed()) {
            end();
            return true;
        }
        running = true;
        return false;
    }

    void shardEmptied() {
        emptied = true;
        backend.wake();
    }

    /** When next to see whether the engine is idle, given when that was last planned. */
    long planSurvey(long planned) {
        if (!emptied) {
            return planned;
        }
        emptied = false;
        return Math.min(planned, Nanos.after(System.nanoTime(), LINGER_NANOS));
    }

    /**
     * Finds an event's timer and queues it in its scope, and returns it if there is more to do. No successor may take the
     * loop during this, or it could queue later events first.
     */
    @Nullable
    Entry accept(long id, long token, long deadline) {
        Entry entry = id == 0 ? null : engine.shardOf(token).find(token);
        if (entry != null && entry.home instanceof Scope scope && scope.takesTurns()) {
            // An executor that was shut down with the scope's job in its queue has to be asked again, to refuse it.
            return scope.offer(id, token, deadline) || Outbox.is(scope.anyExecutor(), ExecutorService::isTerminated)
                    ? entry
                    : null;
        }
        return entry;
    }

    /** Runs an accepted event's callback, or sends it to the thread that is to. */
    void dispatch(Entry entry, long id, long token, long deadline) {
        Executor executor =
                workers.areWanted() || relieved.get() >= MAX_RELIEVED / 2 ? workers : engine.settings.executor;
        if (entry.home instanceof Scope scope) {
            executor = scope.executor() != null ? scope.executor() : executor;
            if (scope.takesTurns()) {
                run(scope, executor);
                return;
            }
        }
        if (executor == null) {
            Callbacks.fire(entry, id, deadline);
        } else {
            outbox.submit(executor, new Firing(entry.home.shard(), id, token, deadline));
        }
    }

    private void run(Scope scope, @Nullable Executor executor) {
        if (executor == null) {
            scope.run();
            return;
        }
        try {
            outbox.submit(executor, scope);
        } catch (OutOfMemoryError e) {
            scope.takeBack();
            throw e;
        }
    }
}
