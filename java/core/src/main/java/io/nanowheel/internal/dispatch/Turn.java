package io.nanowheel.internal.dispatch;

import io.nanowheel.internal.timer.Entry;
import io.nanowheel.internal.timer.FuncTicker;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What one thread has taken from the run queue: a lane, an event, or both. It is written under the index's monitor, except
 * for {@link #calls} and for letting go of the event.
 */
final class Turn {
    private static final AtomicLongFieldUpdater<Turn> CALLS = AtomicLongFieldUpdater.newUpdater(Turn.class, "calls");

    @Nullable
    Thread thread;

    @Nullable
    Lane lane;

    /** When it took the lane's first event. Counting from there, a thread that was held up before still runs one. */
    long beganAt;

    /** A lane to offer to its executor as one job. No thread has it meanwhile, so that the job can take it at once. */
    @Nullable
    ExecutorLane toOffer;

    @Nullable
    Entry entry;

    /** A ticker that it has fired. Nothing else will bring the next tick to the index, so this comes before any other work. */
    @Nullable
    Entry ticked;

    long time;
    long order;
    long address;
    long takenAt;

    /** Odd while the thread is in a callback or an executor. */
    private volatile long calls;

    // For the watcher: how long a ticker has been behind the callback with this number.
    final StallGauge gauge = new StallGauge();
    long gaugedCall;

    // The run queue's list of the turns that may be running callbacks.
    Turn previous = this;
    Turn next = this;

    long calls() {
        return calls;
    }

    static boolean isInside(long calls) {
        return calls % 2 == 1;
    }

    /** Called before and after anything that may block. */
    void countCall() {
        CALLS.lazySet(this, calls + 1);
    }

    /** Runs the callback of the event that it holds. An interrupt that this leaves set ends with it. */
    void fire(Entry held, BiConsumer<Entry, Throwable> failures) {
        countCall();
        try {
            if (held instanceof FuncTicker) {
                ticked = held;
            }
            held.fire(order, time, true, failures);
            entry = null;
        } finally {
            countCall();
            Thread.interrupted();
        }
    }
}
