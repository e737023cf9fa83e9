package io.nanowheel.internal.dispatch;

import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.timer.Sweep;
import io.nanowheel.internal.timer.Turn;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The one thread of an engine that runs no callbacks. It applies the {@link ThreadRule}, looks for stalls and for steps of the
 * wall clock, ends epochs, sweeps, and retires the crew. It calls no user's code, since that could block.
 *
 * <p>It sleeps until a little after the keepers' next deadline, so an idle engine does not wake it and firing a timer needs no
 * system call. It looks more often only while no thread keeps time.
 */
final class Watchdog {
    /** It first looks this long after a deadline. Each look costs as much CPU as firing a timer does. */
    private static final long LAG_NANOS = 4_000_000;

    /** After adding threads it looks again this soon, in case they block too. */
    private static final long RAMP_NANOS = 250_000;

    /** While a callback runs it looks at least this often, and so it does while there are threads to shed. */
    private static final long SLOWEST_NANOS = 12_500_000;

    /** A thread that has not started after this long is stuck in its factory. */
    private static final long STARTING_NANOS = 20_000_000;

    private static final long SWEEP_NANOS = 1_500_000_000;

    volatile @Nullable Thread thread;

    /** Since when the oldest due work had been waiting at the last look, or never. */
    volatile long backlogSince = Nanos.NEVER;

    private final Crew crew;
    private final RealTime engine;
    private final RunQueue.Snapshot queue = new RunQueue.Snapshot();
    private final Turn settling = new Turn(null);
    private final Stalls stalls;
    private final Sweep sweep;
    private final boolean serial;
    private final long stallLookNanos;
    private final long lagNanos;

    /** When it will next look. Any thread may lower it, and the watchdog raises it before it looks. */
    private final AtomicLong lookAt = new AtomicLong(Long.MIN_VALUE);

    private @Nullable ThreadRule rule;
    private long lookedAt = System.nanoTime();
    private long plannedNanos;
    private long sweepAt = Nanos.NEVER;
    private boolean sweeping;

    Watchdog(Crew crew, RealTime engine) {
        this.crew = crew;
        this.engine = engine;
        stalls = new Stalls(engine);
        sweep = new Sweep(engine, engine.owner, engine.queue::forget);
        serial = engine.options.mode == Options.Mode.SERIAL;
        stallLookNanos = Math.min(Math.max(engine.options.stallNanos / 8, RAMP_NANOS), SLOWEST_NANOS);
        lagNanos = serial ? stallLookNanos : Math.min(LAG_NANOS, stallLookNanos);
    }

    void wake() {
        LockSupport.unpark(thread);
    }

    /** Makes sure that it looks soon after a time at which a runner may start a callback. */
    void lookSoonAfter(long time) {
        lookBy(Nanos.after(time, lagNanos));
    }

    /** As {@link #lookSoonAfter}, for a callback on an executor's thread. */
    void lookForStallsAfter(long time) {
        lookBy(Nanos.after(time, stallLookNanos));
    }

    private void lookBy(long time) {
        if (lookAt.get() > Nanos.after(time, lagNanos / 4)) {
            lowerLookAt(time);
            wake();
        }
    }

    private void lowerLookAt(long time) {
        for (long seen = lookAt.get(); time < seen && !lookAt.compareAndSet(seen, time); ) {
            seen = lookAt.get();
        }
    }

    void run() {
        while (!crew.hasEnded()) {
            try {
                step();
            } catch (Throwable failure) {
                lookAt.set(Long.MIN_VALUE);
                if (!(failure instanceof OutOfMemoryError) && !crew.hasEnded()) {
                    engine.owner.observer.failedAside(failure);
                }
                Runner.awaitMemory();
            }
        }
    }

    private void step() {
        long now = System.nanoTime();
        if (now >= lookAt.get()) {
            look();
        }
        long reviewAt =
                Math.min(engine.owner.observer.review(now), engine.wallClock().review(now));
        sweep(now);
        Thread.interrupted();
        long epochEnd = engine.epochs == null ? Nanos.NEVER : engine.epochs.tick(System.nanoTime());
        long wakeAt = Math.min(Math.min(lookAt.get(), reviewAt), Math.min(epochEnd, sweepAt));
        if (!crew.hasEnded()) {
            LockSupport.parkNanos(this, Nanos.until(System.nanoTime(), wakeAt));
        }
    }

    /** A runner changes the queue and then reads {@link #lookAt}. This raises that and then reads the queue. */
    private void look() {
        lookAt.set(Nanos.NEVER);
        engine.queue.describe(queue);
        long now = System.nanoTime();
        long oldestReady = oldestReady(now);
        boolean busy = stalls.find(crew, now, oldestReady, Math.min(now - lookedAt, 2 * plannedNanos));
        backlogSince = stalls.oldest();
        long next = queue.keepers > 0
                ? Nanos.after(Math.max(now, queue.keptUntil), lagNanos)
                : now + (serial ? lagNanos : Math.min(lagNanos, ThreadRule.PATIENCE_NANOS));
        if (!serial && !crew.isStarting() && applyRule(now, oldestReady)) {
            next = Math.min(next, System.nanoTime() + RAMP_NANOS);
        } else if (busy || queue.keepers > 1) {
            next = Math.min(next, now + stallLookNanos);
        }
        lookedAt = now;
        plannedNanos = Math.min(Nanos.until(now, next), stallLookNanos);
        lowerLookAt(next);
    }

    /** A head may be due for timers that have since been stopped, which is no reason for a thread or a report. */
    private long oldestReady(long now) {
        long since = queue.oldest.time;
        if (queue.oldest.entry instanceof Turns family && now - since >= lagNanos) {
            settling.now = now;
            since = family.dueSince(now, settling) == Nanos.NEVER ? family.settle(settling) : since;
        }
        queue.oldest.setBound(Nanos.NEVER);
        return since <= now ? since : Nanos.NEVER;
    }

    /** Returns true if it added threads. */
    private boolean applyRule(long now, long oldestReady) {
        if (rule == null) {
            // This thread has the process's CPUs. The one that started it may have been pinned.
            int cores = Runtime.getRuntime().availableProcessors();
            rule = new ThreadRule(cores, engine.mostKeepers(), now, queue.busyNanos, queue.calls);
        }
        rule.observe(now, queue.busyNanos, queue.calls);
        boolean unkept = queue.keepers == 0 && Nanos.since(queue.keptUntil, now) >= ThreadRule.PATIENCE_NANOS;
        int most = rule.wanted(now, oldestReady, true);
        int working = 0;
        int stuck = 0;
        boolean slow = false;
        for (Runner runner : crew.runners) {
            long calls = runner.turn.calls();
            boolean isLong = Turn.isInside(calls) && now - runner.turn.now >= ThreadRule.PATIENCE_NANOS;
            slow |= isLong;
            // It counts no more than it needs, since asking the kernel takes microseconds.
            if (working < most && !runner.spare && !runner.gone) {
                boolean isStuck = runner.turn.thread == null
                        ? engine.options.threadFactory != null && now - runner.madeAt > STARTING_NANOS
                        : (isLong || (unkept && Turn.isInside(calls))) && isStuck(runner, calls);
                stuck += isStuck ? 1 : 0;
                working += isStuck ? 0 : 1;
            }
        }
        long waitingSince = unkept ? oldestReady : Nanos.NEVER;
        int wanted = rule.wanted(now, waitingSince, slow || stuck > 0);
        crew.flooded = rule.isFlooded(now, waitingSince, slow || stuck > 0);
        crew.allowed = stuck + wanted;
        crew.keepers = rule.keepers();
        if (queue.keepers > 1 && crew.awake() > stuck + wanted) {
            engine.alarms.ringAll();
        }
        int added = 0;
        while (working + added < wanted && (crew.summon() || hire())) {
            added++;
        }
        return added > 0;
    }

    private boolean isStuck(Runner runner, long calls) {
        Thread running = runner.turn.thread;
        boolean runnable = running != null && running.getState() == Thread.State.RUNNABLE;
        long cpu = runnable ? engine.backend.runnableCpuNanos(runner.kernelId) : -1;
        return runner.sample.isStuck(calls, cpu) && runner.turn.calls() == calls;
    }

    private boolean hire() {
        boolean hired = crew.hire(ThreadRule.MAX_THREADS + (queue.timeoutIsDue ? 1 : 0));
        if (hired) {
            stalls.excuse();
        }
        return hired;
    }

    /** A sweep follows some time after a timer has left its cell. The crew retires after one that finds the engine unused. */
    private void sweep(long now) {
        if (sweepAt == Nanos.NEVER
                && (engine.isSweepWanted() || (engine.epochs != null && engine.epochs.dueForForgetting() != 0))) {
            sweepAt = now + SWEEP_NANOS;
        }
        if (now < sweepAt) {
            return;
        }
        if (!sweeping) {
            engine.sweepBegins();
            engine.owner.openGates();
        }
        sweeping = sweep.step();
        if (!sweeping) {
            boolean again = sweep.sawUse()
                    || (!engine.options.prestart && engine.owner.isIdle() && !engine.tryRetire(crew))
                    || engine.isSweepWanted();
            sweepAt = again ? now + SWEEP_NANOS : Nanos.NEVER;
        }
    }
}
