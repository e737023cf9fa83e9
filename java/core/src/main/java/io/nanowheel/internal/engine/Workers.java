package io.nanowheel.internal.engine;

import io.nanowheel.internal.support.Ring;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The threads that run callbacks while some are slow. A thread is added only when all are busy, and past the limit
 * callbacks queue; {@code ThreadPoolExecutor} offers one or the other. Threads start one after another, so that a burst
 * of quick callbacks needs few.
 */
final class Workers implements Executor {
    static final int MAX_THREADS = 256;

    /** The driver goes back to running callbacks itself this long after the last slow one. */
    static final long SPELL_NANOS = 100_000_000;

    /** One slow callback in this many is no reason for workers. A preempted quick one looks the same, and they are slower. */
    static final int RARE = 1000;

    private static final long SLOW_NANOS = 1_000_000;

    private final Engine engine;
    private final Threads threads;
    private final Ring<Runnable> jobs = new Ring<>();
    private int count;
    private int busy;
    private long sinceSlow;
    private boolean starting;
    private boolean stalled;
    private boolean refused;
    private volatile boolean wanted;
    private volatile long wantedUntil;

    Workers(Engine engine, Threads threads) {
        this.engine = engine;
        this.threads = threads;
    }

    /** Starts or prolongs a spell in which due callbacks come here. */
    void want() {
        wantedUntil = System.nanoTime() + SPELL_NANOS;
        wanted = true;
    }

    boolean areWanted() {
        if (wanted && System.nanoTime() > wantedUntil) {
            wanted = false;
        }
        return wanted;
    }

    @Override
    public void execute(Runnable job) {
        synchronized (this) {
            jobs.addLast(job);
            notify();
        }
        recruit();
        // With no thread to be had, late is better than never.
        for (Runnable left = takeIfUnstaffed(); left != null; left = takeIfUnstaffed()) {
            left.run();
        }
    }

    /** Starts a thread if a job has none, or reports once why not. Never throws, since the job has been accepted. */
    private void recruit() {
        boolean full;
        synchronized (this) {
            if (starting || stalled || busy + jobs.size() <= count) {
                return;
            }
            full = count == MAX_THREADS;
            stalled = full;
            starting = !full;
            count += full ? 0 : 1;
        }
        try {
            if (full) {
                engine.reportStall(
                        "all " + MAX_THREADS + " callback threads are busy, so due timers are queueing", null);
            } else {
                threads.start("worker", this::work);
            }
        } catch (RuntimeException | OutOfMemoryError failure) {
            if (!full && failedToStart()) {
                engine.report(failure);
            }
        }
    }

    /** Returns true for the first failure in a row. */
    private synchronized boolean failedToStart() {
        boolean first = !refused;
        refused = true;
        starting = false;
        count--;
        return first;
    }

    private synchronized @Nullable Runnable takeIfUnstaffed() {
        return count == 0 ? jobs.poll() : null;
    }

    synchronized void close() {
        jobs.clear();
        notifyAll();
    }

    private void work() {
        for (Runnable job = take(false); job != null; job = take(true)) {
            recruit();
            long start = System.nanoTime();
            job.run();
            if (System.nanoTime() - start > SLOW_NANOS && wanted && isSlowOften()) {
                want();
            }
        }
    }

    private synchronized boolean isSlowOften() {
        boolean often = sinceSlow < RARE;
        sinceSlow = 0;
        return often;
    }

    private synchronized @Nullable Runnable take(boolean wasBusy) {
        if (wasBusy) {
            busy--;
        } else {
            starting = false;
            refused = false;
        }
        long leaveAt = System.nanoTime() + Driver.LINGER_NANOS;
        while (jobs.isEmpty()) {
            stalled = false;
            long nanos = leaveAt - System.nanoTime();
            if (nanos <= 0 || engine.isClosed()) {
                count--;
                return null;
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, nanos);
            } catch (InterruptedException stray) {
                // Meant for a callback that has returned.
            }
        }
        busy++;
        sinceSlow++;
        return jobs.poll();
    }
}
