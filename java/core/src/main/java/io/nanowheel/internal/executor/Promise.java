package io.nanowheel.internal.executor;

import io.nanowheel.internal.timer.Home;
import io.nanowheel.internal.timer.OneShot;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;
import org.jspecify.annotations.Nullable;

/** The result half of a {@link Task}. It is settled once, and has a latch only if someone waits. */
abstract class Promise<V extends @Nullable Object> extends OneShot implements Future<V> {
    private static final Object NULL = new Object();
    private static final Object CANCELLED = new Object();

    @SuppressWarnings("rawtypes")
    private static final AtomicReferenceFieldUpdater<Promise, @Nullable Object> OUTCOME =
            AtomicReferenceFieldUpdater.newUpdater(Promise.class, Object.class, "outcome");

    @SuppressWarnings("rawtypes")
    private static final AtomicReferenceFieldUpdater<Promise, @Nullable CountDownLatch> LATCH =
            AtomicReferenceFieldUpdater.newUpdater(Promise.class, CountDownLatch.class, "latch");

    private record Failure(Throwable cause) {}

    // A waiter writes the latch and then reads the outcome; settling does the reverse, so one sees the other.
    private volatile @Nullable Object outcome;
    private volatile @Nullable CountDownLatch latch;

    Promise(Home home) {
        super(home);
    }

    /** Called once, by the thread that settled it. */
    abstract void settled();

    final void succeed(@Nullable Object value) {
        settle(value == null ? NULL : value);
    }

    final void fail(Throwable cause) {
        settle(new Failure(cause));
    }

    /** Cancels the future and leaves its timer alone. It takes no lock and runs no one else's code. */
    final boolean abandon() {
        return settle(CANCELLED);
    }

    private boolean settle(Object result) {
        if (!OUTCOME.compareAndSet(this, null, result)) {
            return false;
        }
        CountDownLatch waiters = latch;
        if (waiters != null) {
            waiters.countDown();
        }
        settled();
        return true;
    }

    @Override
    public final boolean isDone() {
        return outcome != null;
    }

    @Override
    public final boolean isCancelled() {
        return outcome == CANCELLED;
    }

    @Override
    public final V get() throws InterruptedException, ExecutionException {
        CountDownLatch pending = latchUnlessDone();
        if (pending != null) {
            pending.await();
        }
        return report();
    }

    @Override
    public final V get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        long nanos = unit.toNanos(timeout);
        CountDownLatch pending = latchUnlessDone();
        if (pending != null && !pending.await(nanos, TimeUnit.NANOSECONDS) && !isDone()) {
            throw new TimeoutException("not completed within " + timeout + " " + unit);
        }
        return report();
    }

    private @Nullable CountDownLatch latchUnlessDone() {
        if (latch == null && !isDone()) {
            LATCH.compareAndSet(this, null, new CountDownLatch(1));
        }
        return isDone() ? null : latch;
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // null comes only from a task whose V allows it
    private V report() throws ExecutionException {
        Object result = outcome;
        if (result == CANCELLED) {
            throw new CancellationException("the task was cancelled");
        }
        if (result instanceof Failure failure) {
            throw new ExecutionException(failure.cause);
        }
        return result == NULL ? null : (V) result;
    }

    @Override
    public final String toString() {
        Object result = outcome;
        String state = result instanceof Failure failure
                ? "failed: " + failure.cause
                : result == null ? "not done" : result == CANCELLED ? "cancelled" : "done";
        return super.toString() + "[" + state + "]";
    }
}
