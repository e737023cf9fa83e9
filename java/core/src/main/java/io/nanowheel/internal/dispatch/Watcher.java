package io.nanowheel.internal.dispatch;

import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.timer.Sweep;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The one thread of an engine that runs no callbacks. It applies the {@link ThreadRule}, looks for stalls, ends epochs,
 * sweeps, and retires the crew.
 *
 * <p>It sleeps until a little after the keeper's next deadline, so an idle engine does not wake it and firing a timer needs
 * no system call. It looks more often only while no thread keeps time.
 */
final class Watcher {
    /** It first looks this long after a deadline. Each look costs as much CPU as firing a timer does. */
    private static final long LAG_NANOS = 4_000_000;

    /** After adding threads it looks again this soon, in case they block too. */
    private static final long RAMP_NANOS = 250_000;

    private static final long SWEEP_NANOS = 1_500_000_000;
    private static final long HIRE_AGAIN_NANOS = 100_000_000;

    volatile @Nullable Thread thread;

    private final Crew crew;
    private final RealTime driver;
    private final ThreadRule rule = new ThreadRule(Runtime.getRuntime().availableProcessors());
    private final Stalls stalls;
    private final Sweep sweep;
    private final boolean serial;
    private final long stallLookNanos;
    private final long lagNanos;

    /** When it will next look at the run queue. Written under the index's monitor. */
    private volatile long lookAt = Long.MIN_VALUE;

    private long lookedAt = System.nanoTime();
    private long plannedNanos;
    private long sweepAt = Nanos.NEVER;
    private boolean sweeping;
    private long hireAt = Long.MIN_VALUE;
    private boolean refused;

    Watcher(Crew crew, RealTime driver) {
        this.crew = crew;
        this.driver = driver;
        stalls = new Stalls(driver);
        sweep = new Sweep(driver.pages, driver.index);
        serial = driver.options.mode == Options.Mode.SERIAL;
        long threshold = driver.options.stallNanos;
        stallLookNanos = threshold == Nanos.NEVER ? threshold : Math.max(threshold / 8, RAMP_NANOS);
        lagNanos = serial ? stallLookNanos : Math.min(LAG_NANOS, stallLookNanos);
    }

    void wake() {
        LockSupport.unpark(thread);
    }

    /** Under the index's monitor: makes sure that it looks soon after a time at which a callback may start. */
    void lookSoonAfter(long time) {
        lookBy(Nanos.after(time, lagNanos));
    }

    /** Under the index's monitor: as {@link #lookSoonAfter}, for a callback on an executor's thread. */
    void lookForStallsAfter(long time) {
        lookBy(Nanos.after(time, stallLookNanos));
    }

    private void lookBy(long time) {
        if (lookAt > Nanos.after(time, lagNanos / 4)) {
            lookAt = time;
            wake();
        }
    }

    void run() {
        while (!crew.hasEnded()) {
            try {
                step();
            } catch (OutOfMemoryError e) {
                Runner.awaitMemory();
            } catch (Throwable failure) {
                if (crew.hasEnded()) {
                    return;
                }
                driver.owner.observer.failed(failure);
                Runner.awaitMemory();
            }
        }
    }

    private void step() {
        long now = System.nanoTime();
        if (now >= lookAt) {
            look();
        }
        long reviewAt = driver.owner.observer.review(now);
        sweep(now);
        Thread.interrupted();
        long epochEnd = driver.epochs == null ? Nanos.NEVER : driver.epochs.tick(System.nanoTime());
        long wakeAt = Math.min(Math.min(lookAt, reviewAt), Math.min(epochEnd, sweepAt));
        if (!crew.hasEnded()) {
            LockSupport.parkNanos(this, Nanos.until(System.nanoTime(), wakeAt));
        }
    }

    private void look() {
        int wanted;
        if (driver.alarm.keeper() == null) {
            for (Runner runner : crew.runners) {
                runner.sample.callsBefore = runner.turn.calls();
            }
        }
        synchronized (driver.index) {
            boolean kept = driver.alarm.keeper() != null;
            long oldestReady = kept ? Nanos.NEVER : driver.queue.oldestReady();
            long now = System.nanoTime();
            driver.queue.now = now;
            wanted = kept || serial || crew.isStarting() ? 0 : rule.wanted(now, crew.keeperWakesAt, oldestReady);
            boolean busy = stalls.find(oldestReady, Math.min(now - lookedAt, 2 * plannedNanos), crew.runners.length);
            long unkept = serial ? lagNanos : Math.min(lagNanos, ThreadRule.PATIENCE_NANOS);
            long next = kept ? Nanos.after(Math.max(now, crew.keeperWakesAt), lagNanos) : Nanos.after(now, unkept);
            lookAt = Math.min(next, busy ? Nanos.after(now, stallLookNanos) : Nanos.NEVER);
            lookedAt = now;
            plannedNanos = Math.min(Math.min(Nanos.until(now, lookAt), stallLookNanos), Nanos.NEVER / 2);
        }
        if (wanted > 0 && applyRule(wanted)) {
            synchronized (driver.index) {
                lookAt = Math.min(lookAt, System.nanoTime() + RAMP_NANOS);
            }
        }
        if (stalls.hasFound()) {
            suspendEpochs();
            stalls.report();
        }
    }

    /** Before calling a user's handler or thread factory: while that runs, nobody would end an epoch. */
    private void suspendEpochs() {
        if (driver.epochs != null) {
            driver.epochs.suspend();
        }
    }

    /** Returns true if it added threads. It counts no more than it needs, since asking the kernel takes microseconds. */
    private boolean applyRule(int wanted) {
        int working = 0;
        Runner last = null;
        for (Runner runner : crew.runners) {
            if (working < Math.max(wanted, 2) && !runner.spare) {
                rule.observe(runner.sample);
                if (isWorking(runner)) {
                    working++;
                    last = runner;
                }
            }
        }
        int change = rule.change(wanted, working);
        if (change < 0 && last != null) {
            last.surplus = true;
        }
        return addThreads(change);
    }

    private boolean isWorking(Runner runner) {
        long calls = runner.turn.calls();
        Thread running = runner.turn.thread;
        boolean runnable = Turn.isInside(calls) && running != null && running.getState() == Thread.State.RUNNABLE;
        long cpu = runnable ? driver.backend.runnableCpuNanos(runner.kernelId) : -1;
        return runner.sample.isWorking(calls, cpu);
    }

    private boolean addThreads(int count) {
        int added = 0;
        while (added < count && (summon() || hire())) {
            added++;
        }
        return added > 0;
    }

    private boolean summon() {
        synchronized (driver.index) {
            return crew.summon();
        }
    }

    private boolean hire() {
        if (crew.runners.length == ThreadRule.MAX_THREADS || System.nanoTime() < hireAt) {
            return false;
        }
        suspendEpochs();
        try {
            crew.hire();
            stalls.excuse();
            refused = false;
        } catch (RuntimeException cannotStart) {
            hireAt = System.nanoTime() + HIRE_AGAIN_NANOS;
            if (!refused) {
                driver.owner.observer.failed(cannotStart);
            }
            refused = true;
        }
        return !refused;
    }

    /** A sweep follows some time after a timer has left its cell. The crew retires after one that finds the engine unused. */
    private void sweep(long now) {
        if (sweepAt == Nanos.NEVER && driver.isSweepWanted()) {
            sweepAt = now + SWEEP_NANOS;
        }
        if (now < sweepAt) {
            return;
        }
        if (!sweeping) {
            driver.sweepBegins();
        }
        sweeping = sweep.step();
        if (!sweeping) {
            boolean again = sweep.sawUse()
                    || (!driver.options.prestart && driver.owner.isEmpty() && !driver.tryRetire(crew))
                    || driver.isSweepWanted();
            sweepAt = again ? now + SWEEP_NANOS : Nanos.NEVER;
        }
    }
}
