package io.nanowheel.internal.dispatch;

import io.nanowheel.internal.timer.Entry;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A lane whose callbacks run on a user's executor. Offering it to the executor is work for a runner like any other, since
 * it may block. Where the callbacks take turns, the whole lane is one job; otherwise each is a job of its own.
 *
 * <p>A refusal is reported once, and the lane is offered again until it is accepted, empty, or the executor has shut down.
 * The index's monitor guards the fields, and is never held while the executor is called.
 */
final class ExecutorLane extends Lane implements Runnable {
    final RealTime driver;
    private final Executor executor;

    /** For the executor's thread that runs the lane as one job. */
    private final @Nullable Turn jobTurn;

    /** The executor has been given the job, and has not yet run or refused it. */
    private boolean offered;

    private boolean reported;

    ExecutorLane(RealTime driver, Executor executor, boolean oneJob) {
        this.driver = driver;
        this.executor = executor;
        jobTurn = oneJob ? new Turn() : null;
    }

    boolean isOneJob() {
        return jobTurn != null;
    }

    void emptied() {
        reported = false;
    }

    // ---- On a runner ----

    /** Offers the lane as one job. */
    void offer() {
        boolean again;
        synchronized (driver.index) {
            again = offered;
            offered = true;
        }
        // An executor that was shut down with the job in its queue will never run it, and has to be asked again to say
        // so.
        Throwable refusal = again && !is(ExecutorService::isTerminated) ? null : execute(this);
        if (refusal == null) {
            return;
        }
        boolean shutDown;
        try {
            shutDown = is(ExecutorService::isShutdown);
            if (shutDown && dropAll()) {
                reportDropped(refusal);
            }
        } finally {
            // On a full heap the runner comes here again, and must not take the refused job for one that is queued.
            synchronized (driver.index) {
                offered = false;
            }
        }
        retryLater(shutDown ? null : refusal);
    }

    /** Offers the one event that a runner has taken from the lane. */
    void offer(Turn runner, Entry entry) {
        Throwable refusal = execute(new Firing(this, runner.address, runner.order, runner.time));
        if (refusal != null && runner.lane != null && !is(ExecutorService::isShutdown)) {
            synchronized (driver.index) {
                due.makeRoom(1);
                due.add(runner.time, runner.order, runner.address);
                runner.entry = null;
                driver.queue.letGo(runner, this);
                driver.queue.retryLater(this);
            }
            retryLater(refusal);
            return;
        }
        runner.entry = null;
        if (refusal != null && entry.drop(runner.order)) {
            reportDropped(refusal);
        }
    }

    /** An executor may run a job on the runner that offers it. The lane's other timers must not wait for that. */
    void endTurnIfOffering() {
        Turn holder = turn; // needs no lock, since only the calling thread's own turn matters
        if (holder != null && holder.thread == Thread.currentThread()) {
            synchronized (driver.index) {
                driver.queue.endTurn(holder);
            }
        }
    }

    /** Returns what the executor threw. */
    private @Nullable Throwable execute(Runnable job) {
        try {
            executor.execute(job);
        } catch (Throwable refusal) {
            return refusal;
        }
        if (reported) { // a hint, so it needs no lock
            synchronized (driver.index) {
                driver.queue.retryPromptly();
            }
        }
        return null;
    }

    private void retryLater(@Nullable Throwable refusal) {
        boolean isFirst;
        synchronized (driver.index) {
            isFirst = !reported;
            if (isFirst) {
                driver.queue.retryPromptly();
            }
            reported = !due.isEmpty();
            if (reported) {
                driver.queue.retryLater(this);
            }
        }
        if (isFirst && refusal != null) {
            driver.owner.observer.failed(refusal);
        }
    }

    /** Stops the due timers, because no thread will ever run them. Returns true if there were any. */
    private boolean dropAll() {
        boolean any = false;
        while (true) {
            Entry entry;
            long order;
            synchronized (driver.index) {
                if (due.isEmpty() || turn != null) {
                    return any;
                }
                order = due.firstOrder();
                entry = driver.pages.find(due.firstAddress(), order);
                due.removeFirst();
            }
            any |= entry != null && entry.drop(order);
        }
    }

    private void reportDropped(Throwable refusal) {
        driver.owner.observer.failed(
                new RejectedExecutionException("a due timer is dropped: its executor is shut down", refusal));
    }

    /** False where the executor will not tell: a managed one throws from its life cycle's methods. */
    private boolean is(Predicate<ExecutorService> state) {
        try {
            return executor instanceof ExecutorService service && state.test(service);
        } catch (Throwable secretive) {
            return false;
        }
    }

    // ---- On the executor's thread ----

    /** Takes one turn. An executor that throws after accepting the job is given it twice, so another thread may have the lane. */
    @Override
    public void run() {
        Turn mine = Objects.requireNonNull(jobTurn);
        RunQueue queue = driver.queue;
        synchronized (driver.index) {
            offered = false;
            if (turn != null || driver.owner.isClosed()) {
                return;
            }
            queue.now = System.nanoTime();
            queue.hold(mine, this);
            queue.enlist(mine);
            driver.watchForStalls();
        }
        boolean interrupted = Firing.enter();
        try {
            for (Entry entry = next(mine); entry != null; entry = next(mine)) {
                mine.fire(entry, driver.owner.failures);
            }
        } finally {
            Firing.leave(interrupted);
        }
    }

    private @Nullable Entry next(Turn mine) {
        while (true) {
            try {
                synchronized (driver.index) {
                    if (driver.queue.takeFromLane(mine)) {
                        return mine.entry;
                    }
                    driver.queue.discharge(mine);
                    return null;
                }
            } catch (OutOfMemoryError e) {
                Runner.awaitMemory();
            }
        }
    }
}
