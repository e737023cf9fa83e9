package io.nanowheel.internal.executor;

import io.nanowheel.internal.engine.Engine;
import io.nanowheel.internal.support.Nanos;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Makes each submission a {@link Task} that is its own timer. {@link TaskScope} holds them, and the life cycle. */
public final class ScheduledExecutor extends AbstractExecutorService implements ScheduledExecutorService {
    private final Engine engine;
    private final TaskScope scope;

    /** With no executor, tasks take turns where the engine runs its callbacks. */
    public ScheduledExecutor(Engine engine, @Nullable Executor executor) {
        this.engine = engine;
        scope = TaskScope.open(engine, executor);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable command, long delay, TimeUnit unit) {
        return start(new Task<Object>(scope, command, false, after(delay, unit)));
    }

    @Override
    public <V extends @Nullable Object> ScheduledFuture<V> schedule(Callable<V> callable, long delay, TimeUnit unit) {
        return start(new Task<V>(scope, callable, true, after(delay, unit)));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable command, long initialDelay, long period, TimeUnit unit) {
        return start(new PeriodicTask(scope, command, after(initialDelay, unit), unit.toNanos(period), true));
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable command, long initialDelay, long delay, TimeUnit unit) {
        return start(new PeriodicTask(scope, command, after(initialDelay, unit), unit.toNanos(delay), false));
    }

    @Override
    public void execute(Runnable command) {
        var unused = submit(command);
    }

    @Override
    public Future<?> submit(Runnable task) {
        return schedule(task, 0, TimeUnit.NANOSECONDS);
    }

    @Override
    public <T extends @Nullable Object> Future<T> submit(Runnable task, T result) {
        return submit(Executors.<T>callable(task, result));
    }

    @Override
    public <T extends @Nullable Object> Future<T> submit(Callable<T> task) {
        return schedule(task, 0, TimeUnit.NANOSECONDS);
    }

    /** {@code invokeAny} and completion services wait on these, and submit only a wrapper. */
    @Override
    protected <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Callable<T> callable) {
        FutureTask<T> future = new FutureTask<>(callable);
        scope.cancelOnClose(future);
        return future;
    }

    @Override
    protected <T extends @Nullable Object> RunnableFuture<T> newTaskFor(Runnable runnable, T value) {
        return newTaskFor(Executors.callable(runnable, value));
    }

    @Override
    public void shutdown() {
        scope.shutdown();
    }

    @Override
    public List<Runnable> shutdownNow() {
        return scope.shutdownNow();
    }

    @Override
    public boolean isShutdown() {
        return scope.isShutdown();
    }

    @Override
    public boolean isTerminated() {
        return scope.terminated.getCount() == 0;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return scope.terminated.await(timeout, unit);
    }

    private long after(long delay, TimeUnit unit) {
        return Nanos.after(engine.now(), unit.toNanos(delay));
    }

    private static <V extends @Nullable Object> Task<V> start(Task<V> task) {
        try {
            task.arm();
        } catch (IllegalStateException closed) {
            throw new RejectedExecutionException(closed.getMessage(), closed);
        }
        return task;
    }
}
