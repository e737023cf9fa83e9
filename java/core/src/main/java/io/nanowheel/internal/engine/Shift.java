package io.nanowheel.internal.engine;

import static io.nanowheel.internal.backend.TimerQueue.DEADLINE;
import static io.nanowheel.internal.backend.TimerQueue.EVENT_LONGS;
import static io.nanowheel.internal.backend.TimerQueue.ID;
import static io.nanowheel.internal.backend.TimerQueue.TOKEN;

import io.nanowheel.internal.backend.Backend;
import io.nanowheel.internal.engine.Shard.Activity;
import io.nanowheel.internal.support.Nanos;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One thread's turn at the driver's loop. Whenever it calls out to code that may block, it makes {@link #steps} odd. A
 * successor takes the loop by swapping that odd value for {@link #RELIEVED}, and with it the rest of the batch.
 */
final class Shift {
    private static final long RELIEVED = -2;
    private static final long EXIT_POLL_NANOS = 1_000_000;

    private final Driver driver;
    private final Watchdog watchdog;
    private final Backend backend;
    private final AtomicLong steps = new AtomicLong();

    // Written by this shift's thread before it makes steps odd, and read by others after they see that.
    private final long[] events = new long[Backend.BATCH * EVENT_LONGS];
    private int count;
    private int next;
    private @Nullable Thread thread;

    private long surveyAt = Nanos.NEVER;
    private boolean surveyed;

    Shift(Driver driver, Watchdog watchdog) {
        this.driver = driver;
        this.watchdog = watchdog;
        this.backend = driver.backend;
    }

    /** Twice the calls out so far, and odd during one. */
    long steps() {
        return steps.get();
    }

    @Nullable
    Thread thread() {
        return thread;
    }

    /** For another thread: it is dispatching, or about to. */
    boolean hasBatch() {
        return count > 0;
    }

    /** An estimate, for another thread, of the deadline of the oldest timer that has not been dispatched. */
    long oldestWaiting() {
        int index = next;
        return index < count ? events[index * EVENT_LONGS + DEADLINE] : backend.nextDue();
    }

    /** Takes over from a shift, if that is still in the same call. */
    boolean relieve(Shift stuck, long stuckSteps) {
        if (!stuck.steps.compareAndSet(stuckSteps, RELIEVED)) {
            return false;
        }
        System.arraycopy(stuck.events, 0, events, 0, events.length);
        count = stuck.count;
        next = stuck.next;
        return true;
    }

    /** Returns true if it was relieved, and false if the engine closed or retired. */
    boolean run() {
        thread = Thread.currentThread();
        if (!driver.engine.settings.prestart) {
            surveyAt = System.nanoTime() + Driver.LINGER_NANOS;
        }
        while (true) {
            try {
                if (!dispatchBatch() || !retryRefusedJobs()) {
                    return true;
                }
                if (retireIfIdle() || !awaitBatch()) {
                    return false;
                }
            } catch (OutOfMemoryError e) {
                // The batch is intact, so wait for memory and go on from the same event.
                Callbacks.awaitMemory();
            }
        }
    }

    private boolean dispatchBatch() {
        while (next < count) {
            int at = next * EVENT_LONGS;
            Entry entry = driver.accept(events[at + ID], events[at + TOKEN], events[at + DEADLINE]);
            next++;
            if (entry == null) {
                continue;
            }
            long step = callOut();
            try {
                driver.dispatch(entry, events[at + ID], events[at + TOKEN], events[at + DEADLINE]);
            } catch (OutOfMemoryError e) {
                if (!comeBack(step)) {
                    return false;
                }
                next--;
                throw e;
            }
            if (!comeBack(step)) {
                return false;
            }
        }
        return true;
    }

    private boolean retryRefusedJobs() {
        long retryAt = driver.outbox.retryAt();
        if (retryAt == Nanos.NEVER || System.nanoTime() < retryAt) {
            return true;
        }
        watchdog.cover(retryAt);
        long step = callOut();
        try {
            driver.outbox.retry();
        } catch (OutOfMemoryError e) {
            // What is left is offered again at the next retry.
        }
        return comeBack(step);
    }

    private long callOut() {
        long step = steps.getPlain() + 1;
        steps.setRelease(step);
        return step;
    }

    private boolean comeBack(long step) {
        return steps.compareAndSet(step, step + 1);
    }

    private boolean retireIfIdle() {
        surveyAt = driver.planSurvey(surveyAt);
        // The first survey comes as soon as there is a timer, which spares an engine with one far timer a wake-up.
        boolean first = !surveyed && backend.nextDue() != Nanos.NEVER;
        if (!first && (surveyAt == Nanos.NEVER || System.nanoTime() < surveyAt)) {
            return false;
        }
        long now = System.nanoTime();
        Activity activity = driver.engine.survey();
        boolean idle = activity == Activity.NONE && now >= surveyAt;
        if (idle && !driver.engine.settings.prestart && driver.tryRetire()) {
            return true;
        }
        surveyed = !(idle && driver.engine.settings.prestart);
        surveyAt = activity == Activity.PENDING || !surveyed ? Nanos.NEVER : now + Driver.LINGER_NANOS;
        return false;
    }

    private boolean awaitBatch() {
        Thread.interrupted();
        long due = backend.nextDue();
        watchdog.cover(due);
        next = 0;
        count = 0;
        boolean exiting = ExitHook.isExiting();
        int taken = backend.await(exiting ? Long.MIN_VALUE : Math.min(surveyAt, driver.outbox.retryAt()), events);
        if (taken > 0) {
            count = sift(taken);
            watchdog.coverBatch(events[DEADLINE]);
        } else if (taken == 0 && exiting) {
            LockSupport.parkNanos(Math.min(Nanos.until(System.nanoTime(), due), EXIT_POLL_NANOS));
        }
        return taken >= 0;
    }

    /** Deals with the events that need no callback, and returns how many are left to dispatch. */
    private int sift(int taken) {
        int timers = taken;
        if (events[(taken - 1) * EVENT_LONGS + TOKEN] == Backend.BARRIER) {
            driver.engine
                    .shard(Backend.bucketOf(events[--timers * EVENT_LONGS + ID]))
                    .passBarrier();
        }
        for (int at = 0; at < timers; ) {
            at = driver.engine.shardOf(events[at * EVENT_LONGS + TOKEN]).sift(events, at, timers);
        }
        return timers;
    }
}
