package io.nanowheel.internal.engine;

import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.timer.Callbacks;
import io.nanowheel.internal.timer.Entry;
import io.nanowheel.internal.timer.FuncTimer;
import io.nanowheel.internal.timer.Home;
import io.nanowheel.internal.timer.Scope;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What is behind a {@code TimerScope}: its timers, and the tasks that it has been given. The tasks are timers that are due
 * now, in a scope of their own on the same route. So they take turns with the callbacks, but ignore a pause and a close.
 */
public final class Room {
    private static final AtomicLong NUMBERS = new AtomicLong();

    public final Scope timers;

    /** Made on first use. Set under this object's monitor, which closing takes too. */
    private volatile @Nullable Scope tasks;

    public Room(Engine engine, @Nullable String name, @Nullable Executor executor) {
        String named = name != null ? name : "scope-" + NUMBERS.incrementAndGet();
        timers = new Scope(engine.owner, Home.Kind.SCOPE, engine.newRoute(executor, true), true, named);
    }

    /** Returns false if the room is closed. */
    public boolean tryExecute(Runnable task) {
        Objects.requireNonNull(task, "task");
        Scope known = tasks;
        Scope open = timers.isRefusing() ? null : known != null ? known : createTasks();
        if (open == null) {
            return false;
        }
        try {
            FuncTimer.after(open, 0, task);
            return true;
        } catch (IllegalStateException closedMeanwhile) {
            return false;
        }
    }

    private synchronized @Nullable Scope createTasks() {
        if (tasks == null && !timers.isRefusing()) {
            tasks = new Scope(timers.owner, Home.Kind.INTERNAL, timers.route, true, timers.name());
        }
        return tasks;
    }

    public void close() {
        synchronized (this) {
            timers.refuse();
            if (tasks != null) {
                tasks.refuse();
            }
        }
        timers.close(Entry::drop);
    }

    public void closeAndAwait() throws InterruptedException {
        close();
        if (!Callbacks.isInsideOne()) {
            timers.awaitEnd(Nanos.NEVER);
            Scope accepted = tasks;
            if (accepted != null) {
                accepted.awaitEnd(Nanos.NEVER);
            }
        }
    }
}
