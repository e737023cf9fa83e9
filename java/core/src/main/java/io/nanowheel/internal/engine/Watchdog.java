package io.nanowheel.internal.engine;

import io.nanowheel.internal.engine.Settings.Mode;
import io.nanowheel.internal.support.Nanos;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Notices callbacks that hold the driver up. It sleeps until a little after the next deadline, so an idle engine does
 * not wake it and firing a timer needs no system call; it samples the shift only while that is busy.
 */
final class Watchdog {
    /** Isolation begins when a timer is this late behind callbacks. */
    private static final long ISOLATE_NANOS = 2_000_000;

    /** The watchdog first looks this long after a deadline. Each look costs as much CPU as firing a timer does. */
    private static final long LAG_NANOS = 4_000_000;

    /** Where callbacks cannot be isolated, a stall is reported when a timer is this late behind them. */
    private static final long STALL_NANOS = 100_000_000;

    /** Fewer callbacks than this between two samples count as slow ones. */
    private static final int BRISK = 10;

    /** A callback that has run for this many samples is left behind even with nothing due, so that sampling can end. */
    private static final int LONG_SAMPLES = 50;

    private final Driver driver;
    private final boolean isolating;
    private final long lagNanos;

    private volatile Shift shift;
    private volatile @Nullable Thread thread;
    private volatile boolean stopped;

    /** The shift has been given work since the watchdog last looked. Pairs with {@link #wakeAt}. */
    private volatile boolean stirred;

    private volatile long wakeAt = Long.MIN_VALUE;

    // Only the watchdog's thread uses these.
    private long lastSteps;
    private int slowSamples;
    private int stuckSamples;
    private long lastRelief = System.nanoTime() - Workers.SPELL_NANOS;
    private boolean reported;

    /** Made ahead, since loading and linking it during the first stall would add milliseconds to that. */
    private Relief nextRelief;

    Watchdog(Driver driver) {
        this.driver = driver;
        isolating = driver.engine.settings.mode == Mode.ISOLATED;
        lagNanos = isolating ? LAG_NANOS : STALL_NANOS / 2;
        shift = new Shift(driver, this);
        nextRelief = new Relief();
    }

    /** Starts this thread, where one is needed, and then the first shift. */
    void startShifts() {
        if (driver.engine.settings.mode != Mode.TRUSTED) {
            thread = driver.threads.start("watchdog", this::run);
        }
        Shift first = shift;
        driver.threads.startDriver(() -> work(first));
    }

    void stop() {
        stopped = true;
        LockSupport.unpark(thread);
    }

    /** Makes sure that the watchdog looks soon after a time when the shift is going to be busy. */
    void cover(long time) {
        if (wouldMiss(time)) {
            wakeAt = Long.MIN_VALUE;
            LockSupport.unpark(thread);
        }
    }

    /** As {@link #cover}, for callbacks that are about to run. It costs a system call only if they were unforeseen. */
    void coverBatch(long firstDeadline) {
        stirred = true;
        if (wouldMiss(firstDeadline)) {
            cover(System.nanoTime());
        }
    }

    private boolean wouldMiss(long time) {
        return wakeAt > Nanos.after(time, lagNanos + lagNanos / 4);
    }

    private void work(Shift mine) {
        if (mine.run()) {
            driver.relieved.decrementAndGet();
        }
    }

    private void run() {
        while (!stopped) {
            stirred = false;
            long now = System.nanoTime();
            long next;
            try {
                next = sample(now) ? now + lagNanos / 4 : Nanos.after(Math.max(now, nextWork()), lagNanos);
            } catch (OutOfMemoryError | LinkageError e) { // linking takes memory too
                next = now + lagNanos;
            }
            wakeAt = next;
            Thread.interrupted();
            LockSupport.parkNanos(this, stirred ? Math.min(next - now, lagNanos) : Nanos.until(now, next));
        }
    }

    private long nextWork() {
        return shift.hasBatch() ? Long.MIN_VALUE : Math.min(driver.backend.nextDue(), driver.outbox.retryAt());
    }

    /** Returns true if the shift is in a callback. */
    private boolean sample(long now) {
        Shift watched = shift;
        long steps = watched.steps();
        boolean busy = steps % 2 == 1;
        stuckSamples = busy && steps == lastSteps ? stuckSamples + 1 : 0;
        slowSamples = busy && steps - lastSteps < 2 * BRISK ? slowSamples + 1 : 0;
        lastSteps = steps;
        long late = busy ? Nanos.since(watched.oldestWaiting(), now) : 0;
        reported &= late > 0;
        // One bad sample proves nothing: a collection stops the callbacks and the watchdog alike.
        if (isolating && ((slowSamples > 2 && late >= ISOLATE_NANOS) || stuckSamples >= LONG_SAMPLES)) {
            isolate(watched, steps, now);
        }
        if (slowSamples > 2 && late >= STALL_NANOS && !reported && shift == watched) {
            reported = true;
            driver.engine.reportStall(
                    "callbacks have held up the timers for " + late / 1_000_000 + " ms", watched.thread());
        }
        return busy;
    }

    /** A rare stuck callback costs a new driver, which keeps its precision. Frequent ones send callbacks to workers. */
    private void isolate(Shift watched, long steps, long now) {
        if (stuckSamples == 0 || (now - lastRelief < Workers.SPELL_NANOS && steps / 2 < Workers.RARE)) {
            driver.workers.want();
        }
        if (stuckSamples > 0 && driver.relieved.get() < Driver.MAX_RELIEVED) {
            lastRelief = now;
            relieve(watched, steps);
        }
    }

    private void relieve(Shift stuck, long steps) {
        try {
            Relief relief = nextRelief;
            nextRelief = new Relief();
            relief.start(stuck, steps);
            lastSteps = 0;
            slowSamples = 0;
        } catch (RuntimeException cannotStart) {
            if (!reported) {
                reported = true;
                driver.engine.report(cannotStart);
            }
            LockSupport.parkNanos(this, STALL_NANOS);
        }
    }

    /** A new driver. It takes over by itself, so that if it cannot be started the old one still has the loop. */
    private final class Relief {
        private final Shift successor = new Shift(driver, Watchdog.this);
        private final Semaphore decided = new Semaphore(0);
        private final Runnable body = this::takeOver;
        private Shift stuck = successor;
        private long stuckSteps;

        void start(Shift from, long steps) {
            stuck = from;
            stuckSteps = steps;
            driver.threads.startDriver(body);
            decided.acquireUninterruptibly();
        }

        private void takeOver() {
            boolean tookOver = successor.relieve(stuck, stuckSteps);
            if (tookOver) {
                driver.relieved.incrementAndGet();
                shift = successor;
            }
            decided.release();
            if (tookOver) {
                work(successor);
            }
        }
    }
}
