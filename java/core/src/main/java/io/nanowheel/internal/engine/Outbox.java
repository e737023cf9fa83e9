package io.nanowheel.internal.engine;

import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.support.Ring;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Hands jobs to executors. What one refuses is reported once, and then waits here in order and is offered again until it
 * is accepted, its timers are stopped, or the executor shuts down. The monitor is never held while an executor is called.
 */
final class Outbox {
    private static final long FIRST_RETRY_NANOS = 250_000;
    private static final long LAST_RETRY_NANOS = 50_000_000;

    private static final class Backlog {
        final Ring<Job> jobs = new Ring<>();
        boolean reported;
    }

    private final Engine engine;
    private final IdentityHashMap<Executor, Backlog> backlogs = new IdentityHashMap<>();
    private long retryNanos = FIRST_RETRY_NANOS;
    private volatile long retryAt = Nanos.NEVER;

    Outbox(Engine engine) {
        this.engine = engine;
    }

    /** When the driver is to call {@link #retry}. */
    long retryAt() {
        return retryAt;
    }

    void submit(Executor executor, Job job) {
        if (retryAt != Nanos.NEVER && hasBacklog(executor)) {
            add(executor, job);
        } else {
            offer(executor, job, false);
        }
    }

    /** Queues a job for the next {@link #retry}, which is then due at once. */
    synchronized void submitLater(Executor executor, Job job) {
        add(executor, job);
        retryAt = System.nanoTime();
    }

    void retry() {
        List<Executor> executors;
        synchronized (this) {
            executors = List.copyOf(backlogs.keySet());
            retryNanos = Math.min(2 * retryNanos, LAST_RETRY_NANOS);
            retryAt = executors.isEmpty() ? Nanos.NEVER : System.nanoTime() + retryNanos;
        }
        for (Executor executor : executors) {
            for (Job job = next(executor); job != null && offer(executor, job, true); ) {
                job = next(executor);
                hurry();
            }
        }
    }

    synchronized void clear() {
        backlogs.clear();
    }

    /** Returns false if the job has been put back. */
    private boolean offer(Executor executor, Job job, boolean again) {
        try {
            if (!again || !job.dropIfStale()) {
                executor.execute(job);
            }
            return true;
        } catch (Throwable refusal) {
            if (is(executor, ExecutorService::isShutdown)) {
                if (!job.dropIfStale()) {
                    job.abandon();
                    engine.report(new RejectedExecutionException(
                            "a due timer is dropped: its executor is shut down", refusal));
                }
                return true;
            }
            if (putBack(executor, job)) {
                engine.report(refusal);
            }
            return false;
        }
    }

    /** False where an executor will not tell: a managed one throws from its life cycle's methods. */
    static boolean is(@Nullable Executor executor, Predicate<ExecutorService> state) {
        try {
            return executor instanceof ExecutorService service && state.test(service);
        } catch (Throwable secretive) {
            return false;
        }
    }

    private synchronized boolean hasBacklog(Executor executor) {
        return backlogs.containsKey(executor);
    }

    private synchronized void add(Executor executor, Job job) {
        backlog(executor).jobs.addLast(job);
    }

    /** Returns true for the first refusal of a backlog. */
    private synchronized boolean putBack(Executor executor, Job job) {
        Backlog backlog = backlog(executor);
        backlog.jobs.addFirst(job);
        boolean first = !backlog.reported;
        backlog.reported = true;
        return first;
    }

    private Backlog backlog(Executor executor) {
        if (!backlogs.containsKey(executor)) {
            hurry();
        }
        return backlogs.computeIfAbsent(executor, unused -> new Backlog());
    }

    private synchronized void hurry() {
        retryNanos = FIRST_RETRY_NANOS;
        retryAt = Math.min(retryAt, System.nanoTime() + retryNanos);
    }

    private synchronized @Nullable Job next(Executor executor) {
        Backlog backlog = backlogs.get(executor);
        Job job = backlog == null ? null : backlog.jobs.poll();
        if (job == null) {
            backlogs.remove(executor);
        }
        return job;
    }
}
