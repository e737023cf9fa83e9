package io.nanowheel.internal.dispatch;

import io.nanowheel.Precision;
import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.timer.Entry;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;

/**
 * One of an engine's threads. All of them run the same loop:
 *
 * <ol>
 *   <li>Take work from the run queue, and do it with no lock held.
 *   <li>With nothing to take, become the keeper: work ahead, then sleep until the next deadline.
 *   <li>If there is a keeper already, park as a spare until the watcher needs another thread, or end after a while.
 * </ol>
 *
 * <p>The keeper takes its timer before it sleeps and spins the last moment, which leaves only the claim for after the deadline.
 */
final class Runner implements Runnable {
    private static final long LINGER_NANOS = 2_000_000_000L;
    private static final long NOTICE_NANOS = 1_000_000;
    private static final long FAILURE_PAUSE_NANOS = 1_000_000;

    private enum Next {
        WORK,
        AGAIN,
        KEEP_TIME,
        SPARE,
        END
    }

    final Turn turn = new Turn();
    final ThreadRule.Sample sample = new ThreadRule.Sample();
    private final Turn rehearsal = new Turn();
    private final Crew crew;
    private final RealTime driver;
    private final RunQueue queue;
    private final Alarm alarm;
    private final BiConsumer<Entry, Throwable> failures;

    volatile int kernelId;

    /** Changed under the index's monitor. */
    volatile boolean spare;

    /** The watcher has found that it hinders the other runners. */
    volatile boolean surplus;

    private long spareUntil;
    private long wakeAt;

    /** The event in the turn is not due yet, and goes back unless the wait for it ends undisturbed. */
    private boolean early;

    Runner(Crew crew, RealTime driver) {
        this.crew = crew;
        this.driver = driver;
        queue = driver.queue;
        alarm = driver.alarm;
        failures = driver.owner.failures;
    }

    /** After an {@link OutOfMemoryError} of our own, giving up would lose a timer: pause, and try again. */
    static void awaitMemory() {
        LockSupport.parkNanos(FAILURE_PAUSE_NANOS);
    }

    /** Each step changes nothing until it can no longer fail, so after any error the loop takes up where it was. */
    @Override
    public void run() {
        while (true) {
            try {
                if (turn.thread == null) {
                    begin();
                }
                if (!step()) {
                    return;
                }
            } catch (OutOfMemoryError e) {
                awaitMemory();
            } catch (Throwable failure) {
                if (crew.hasEnded()) {
                    return; // the class loader may have been closed with the engine, and then no retry can succeed
                }
                driver.owner.observer.failed(failure);
                awaitMemory();
            }
        }
    }

    private void begin() {
        Firing.enter();
        synchronized (driver.index) {
            queue.enlist(turn);
        }
    }

    private boolean step() {
        Next next;
        synchronized (driver.index) {
            next = choose();
        }
        if (next == Next.WORK) {
            work();
        } else if (next == Next.KEEP_TIME) {
            keepTime();
        } else if (next == Next.SPARE) {
            Thread.interrupted();
            LockSupport.parkNanos(this, Nanos.until(System.nanoTime(), spareUntil));
        }
        return next != Next.END;
    }

    private Next choose() {
        if (alarm.keeper() == Thread.currentThread()) {
            alarm.leave();
            surplus = false;
            queue.now = System.nanoTime();
            crew.keeperWakesAt = queue.now;
        }
        queue.refile(turn);
        if (crew.hasEnded() || (spare && System.nanoTime() >= spareUntil)) {
            turn.entry = null;
            queue.endTurn(turn);
            crew.remove(this);
            queue.discharge(turn);
            return Next.END;
        }
        if (spare) {
            return Next.SPARE;
        }
        if (early) {
            queue.putBack(turn);
            early = false;
        }
        boolean retrying = turn.entry != null || turn.toOffer != null;
        if (surplus && !retrying) {
            surplus = false;
            if (crew.hasOtherAwake(this)) {
                queue.standDown(turn);
                crew.watcher.lookSoonAfter(queue.now); // the other may be blocked
                return becomeSpare();
            }
        }
        if (retrying || queue.take(turn)) {
            crew.watcher.lookSoonAfter(queue.now);
            return Next.WORK;
        }
        if (queue.hasMore()) {
            return Next.AGAIN;
        }
        if (alarm.keeper() != null || crew.handToDriver(this)) {
            return becomeSpare();
        }
        return queue.tryWorkAhead() ? Next.AGAIN : becomeKeeper();
    }

    /** The driver may be pinned or have a priority, so it stays for good and asks for the keeper's job back. */
    private Next becomeSpare() {
        spare = true;
        spareUntil = Nanos.NEVER;
        if (crew.isDriver(this)) {
            alarm.ring();
        } else {
            spareUntil = queue.now + LINGER_NANOS;
        }
        return Next.SPARE;
    }

    private Next becomeKeeper() {
        wakeAt = queue.nextWork(driver.options.precision == Precision.EFFICIENT ? 0 : NOTICE_NANOS);
        alarm.set(wakeAt);
        if (driver.index.earliest() < wakeAt) {
            return Next.AGAIN;
        }
        crew.keeperWakesAt = wakeAt;
        crew.watcher.lookSoonAfter(wakeAt);
        queue.takeEarly(turn, wakeAt);
        early = turn.entry != null;
        return Next.KEEP_TIME;
    }

    private void work() {
        Entry entry = turn.entry;
        ExecutorLane whole = turn.toOffer;
        Thread.interrupted();
        if (entry != null && !(turn.lane instanceof ExecutorLane)) {
            turn.fire(entry, failures);
            return;
        }
        turn.countCall();
        try {
            if (whole != null) {
                whole.offer();
                turn.toOffer = null;
            } else if (entry != null && turn.lane instanceof ExecutorLane lane) {
                lane.offer(turn, entry);
            }
        } finally {
            turn.countCall();
        }
    }

    /** With its timer in hand, the keeper needs no lock between the first sleep and the callback. */
    private void keepTime() {
        Entry entry = turn.entry;
        long time = wakeAt;
        Thread.interrupted();
        boolean spinning =
                driver.options.precision == Precision.SPIN && !ExitHook.isExiting() && !driver.owner.isEmpty();
        boolean wokeInTime = false;
        while (spinning ? alarm.spinIdly(time) : alarm.sleep(time)) {
            if (entry == null || !entry.isFiled(turn.order) || !alarm.isSetFor(time) || Thread.interrupted()) {
                return;
            }
            wokeInTime = alarm.lastWakeUp() < time;
            if (!wokeInTime) {
                break;
            }
        }
        if (entry == null) {
            alarm.spin(time, time);
            return;
        }
        if (wokeInTime) {
            rehearse(entry);
        }
        if (entry.warm() && alarm.spin(time, time)) {
            early = false;
            alarm.leave();
            turn.fire(entry, failures);
        }
    }

    /** A sleep leaves the caches cold, and a firing then takes ten times as long. So a stand-in is fired first. */
    private void rehearse(Entry entry) {
        rehearsal.time = alarm.lastWakeUp();
        rehearsal.fire(driver.standIns.like(entry, rehearsal.time), failures);
        alarm.prepared();
    }
}
