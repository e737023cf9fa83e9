package io.nanowheel.internal.dispatch;

import io.nanowheel.Precision;
import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.timer.Entry;
import io.nanowheel.internal.timer.Owner;
import io.nanowheel.internal.timer.Turn;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;

/**
 * One of an engine's threads. All of them run the same loop: ask the run queue what is next, and do it with no lock held. That
 * is a timer that is due, or the next that nobody holds, which the runner waits for itself. A runner that is not needed parks as
 * a spare, and ends after a while.
 */
final class Runner implements Runnable {
    private static final long FAILURE_PAUSE_NANOS = 1_000_000;

    final WatchedTurn turn;
    final ThreadRule.Sample sample = new ThreadRule.Sample();
    final long madeAt = System.nanoTime();
    volatile int kernelId;

    /** Changed under the crew's monitor. */
    volatile boolean spare;

    /** It has ended or could not be started. On a full heap it may stay listed for a while. */
    volatile boolean gone;

    private final Crew crew;
    private final RealTime engine;
    private final Assignment job;
    private final Keeping keeping;

    Runner(Crew crew, RealTime engine) {
        this.crew = crew;
        this.engine = engine;
        turn = new WatchedTurn(engine);
        job = new Assignment(crew);
        keeping = new Keeping(engine.owner);
    }

    /** After an {@link OutOfMemoryError} of our own, giving up would lose a timer: pause, and try again. */
    static void awaitMemory() {
        LockSupport.parkNanos(FAILURE_PAUSE_NANOS);
    }

    /**
     * The run queue takes back whatever a step has left unfinished, so after any error the loop takes up where it was.
     *
     * <p>The steps are called from the loop itself, which the JIT comes to last. Given a method that calls them all, it compiles
     * the whole engine as one unit. That takes a core for 0.3 s, and again each time that a rare branch is first taken.
     */
    @Override
    public void run() {
        while (true) {
            try {
                if (turn.thread == null) {
                    turn.enter();
                }
                Assignment.Next next =
                        gone ? Assignment.Next.END : engine.queue.next(job, turn, crew.enoughKeepersFor(this));
                Thread.interrupted();
                if (next == Assignment.Next.WORK) {
                    work();
                } else if (next == Assignment.Next.KEEP_TIME) {
                    keepTime();
                } else if (next == Assignment.Next.END || (next == Assignment.Next.SPARE && !crew.rest(this))) {
                    crew.remove(this);
                    turn.leave();
                    return;
                }
            } catch (OutOfMemoryError e) {
                awaitMemory();
            } catch (Throwable failure) {
                if (crew.hasEnded()) {
                    return; // the class loader may have been closed with the engine, and then no retry can succeed
                }
                engine.owner.observer.failedAside(failure);
                awaitMemory();
            }
        }
    }

    /** Fires the assignment's event, which is due. */
    private void work() {
        crew.watchdog.lookSoonAfter(turn.now);
        if (!crew.flooded) { // the queue's own work is no load, but in a flood this would be a tenth of a firing
            turn.now = System.nanoTime();
        }
        job.beganAt = turn.now;
        if (job.entry instanceof Turns family) {
            family.take(turn, job, null);
        } else {
            turn.set(job);
            turn.fire();
        }
        job.entry = null;
    }

    /** Waits for the assignment's time, and fires its event. If it does not get that far, the event goes back. */
    private void keepTime() {
        crew.watchdog.lookSoonAfter(job.wakeAt);
        if (!sleep(Objects.requireNonNull(job.alarm), job.wakeAt)) {
            return;
        }
        if (job.entry instanceof InTurns family) {
            family.take(turn, job, keeping);
        } else if (!approach()) {
            turn.entry = null;
            return;
        } else if (job.entry instanceof Turns family) {
            family.take(turn, job, null);
        }
        job.entry = null;
    }

    /**
     * Sleeps until a time is near, and returns true if the rest should be spun out. With its timer in hand, a keeper needs no
     * lock between the first sleep and the callback.
     */
    private boolean sleep(Alarm alarm, long time) {
        Entry entry = job.entry;
        boolean spinning =
                engine.options.precision == Precision.SPIN && !ExitHook.isExiting() && !engine.owner.isIdle();
        keeping.wokeInTime = false;
        while (spinning ? alarm.spinIdly(time) : alarm.sleep(time)) {
            if (entry == null || !entry.isFiled(job.order) || !alarm.isSetFor(time) || Thread.interrupted()) {
                return false;
            }
            keeping.wokeInTime = alarm.lastWakeUp() < time;
            if (!keeping.wokeInTime) {
                break;
            }
        }
        return entry == null || !engine.alarms.isAnyOverdue(alarm, alarm.lastWakeUp());
    }

    /** Spins out the rest, and fires the event if it is a timer's. Returns false if it was disturbed. */
    private boolean approach() {
        if (job.entry instanceof Turns family) {
            turn.setBound(family.isAhead(job.time) ? System.nanoTime() : job.time);
        } else if (job.entry == null) {
            turn.setBound(job.wakeAt); // a wake-up for work ahead need not be exact, but this spin has been paid for
        } else {
            turn.set(job);
        }
        return keeping.fire(turn);
    }

    /** The approach of a keeper, which its alarm can end. */
    private final class Keeping extends Approach {
        private final Alarm rehearsed = engine.alarms.unused();
        boolean wokeInTime;

        Keeping(Owner owner) {
            super(owner);
        }

        private Alarm alarm() {
            return Objects.requireNonNull(job.alarm);
        }

        @Override
        boolean isDisturbed() {
            return !alarm().isSetFor(job.wakeAt);
        }

        @Override
        void prepared(long now) {
            if (wokeInTime) {
                alarm().prepared(now);
            }
        }

        @Override
        void reached(Turn of) {
            Alarm alarm = of == turn ? alarm() : rehearsed;
            if (of.now - of.time > Alarm.PREEMPTED_NANOS) {
                alarm.woke(of.time);
            }
            job.beganAt = of == turn ? of.now : Nanos.NEVER;
            alarm.leave(of.now);
        }
    }
}
