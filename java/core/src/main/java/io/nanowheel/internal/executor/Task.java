package io.nanowheel.internal.executor;

import io.nanowheel.internal.support.Nanos;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.Future;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A future, a timer and that timer's callback in one object. An interrupt is delivered only inside {@link #run}, which
 * clears it, so it reaches no other task.
 */
class Task<V extends @Nullable Object> extends Promise<V> implements RunnableScheduledFuture<V> {
    static final int NOT_RUNNING = -1;

    private static final VarHandle RUNNER = field(MethodHandles.lookup(), "runner", Thread.class);

    final TaskScope scope;

    /** Its index among the scope's running tasks. Guarded by the shard's lock. */
    int place = NOT_RUNNING;

    private final long deadline;

    /** A command can be both a {@link Runnable} and a {@link Callable}. */
    private final boolean callable;

    /** Null once the future is settled. */
    private @Nullable Object command;

    /** Set by compare-and-set. Cleared, and interrupted, only under the scope's {@code interrupts}. */
    private volatile @Nullable Thread runner;

    /** Guarded by the scope's {@code interrupts}. */
    private boolean interrupted;

    Task(TaskScope scope, Object command, boolean callable, long deadline) {
        super(scope);
        this.scope = scope;
        this.command = Objects.requireNonNull(command, "task");
        this.callable = callable;
        this.deadline = deadline;
    }

    void arm() {
        armAt(deadline);
    }

    void disarm() {
        stop();
    }

    /** When it is next due, or while it runs, when it was. */
    long deadline() {
        return deadline;
    }

    /** The command, if it is itself a future that someone may be waiting on. */
    final @Nullable Future<?> wrapped() {
        return command instanceof Future<?> future ? future : null;
    }

    @Override
    final void settled() {
        command = null;
    }

    /** As in the JDK, running a task that {@code shutdownNow} returned cancels it. */
    @Override
    public final void run() {
        if (!RUNNER.compareAndSet(this, null, Thread.currentThread())) {
            return;
        }
        // Whoever cancels or halts after these reads will see the runner.
        try {
            Object work = command;
            if (scope.isHalted()) {
                drop();
            } else if (work != null && !isDone()) {
                perform(work);
            }
        } catch (Throwable failure) {
            fail(failure);
        } finally {
            synchronized (scope.interrupts) {
                runner = null;
                if (interrupted) {
                    Thread.interrupted();
                }
            }
        }
    }

    private void perform(Object work) throws Exception {
        if (callable) {
            succeed(((Callable<?>) work).call());
        } else {
            ((Runnable) work).run();
            if (!isPeriodic()) {
                succeed(null);
            }
        }
    }

    @Override
    public final boolean cancel(boolean mayInterruptIfRunning) {
        if (!drop()) {
            return false;
        }
        disarm();
        if (mayInterruptIfRunning && runner != null) {
            interrupt();
        }
        return true;
    }

    final void interrupt() {
        synchronized (scope.interrupts) {
            Thread thread = runner;
            if (thread != null) {
                interrupted = true;
                thread.interrupt();
            }
        }
    }

    @Override
    public boolean isPeriodic() {
        return false;
    }

    @Override
    public final long getDelay(TimeUnit unit) {
        long due = deadline();
        long now = scope.engine.now();
        return unit.convert(due >= now ? Nanos.until(now, due) : -Nanos.until(due, now), TimeUnit.NANOSECONDS);
    }

    @Override
    public final int compareTo(Delayed other) {
        if (other instanceof Task<?> task && scope.engine.sharesClockWith(task.scope.engine)) {
            return Long.compare(deadline(), task.deadline());
        }
        return Long.compare(getDelay(TimeUnit.NANOSECONDS), other.getDelay(TimeUnit.NANOSECONDS));
    }
}
