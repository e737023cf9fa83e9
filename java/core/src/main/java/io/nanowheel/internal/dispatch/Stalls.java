package io.nanowheel.internal.dispatch;

import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.timer.Entry;
import io.nanowheel.internal.timer.Home;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks for due work that is stuck behind callbacks, for the watcher. It finds under the index's monitor and reports outside it. */
final class Stalls {
    private record Stall(
            @Nullable Home home,
            String message,
            long nanos,
            @Nullable Thread culprit) {}

    private final RealTime driver;
    private final StallGauge engine = new StallGauge();
    private final List<Stall> found = new ArrayList<>();

    Stalls(RealTime driver) {
        this.driver = driver;
    }

    /** A thread has just been started for the waiting work. */
    void excuse() {
        engine.excuse();
    }

    /** Takes one sample. Returns true if any callback is running, in which case another is needed soon. */
    boolean find(long oldestReady, long mostGrowth, int threads) {
        RunQueue queue = driver.queue;
        long threshold = driver.options.stallNanos;
        Turn longest = null;
        for (Turn turn = queue.turns.next; turn != queue.turns; turn = turn.next) {
            if (Turn.isInside(turn.calls()) || (turn.lane != null && turn.thread != driver.alarm.keeper())) {
                longest = longest == null || turn.takenAt < longest.takenAt ? turn : longest;
                findBehind(turn, mostGrowth, oldestReady == Nanos.NEVER || threads > 1);
            }
        }
        long age = Nanos.since(oldestReady, queue.now);
        if (oldestReady == Nanos.NEVER) {
            engine.reset();
        } else if (engine.isNewStall(age, mostGrowth, threshold)) {
            String full = threads < ThreadRule.MAX_THREADS ? "" : "all " + threads + " callback threads are busy, and ";
            String message = full + "callbacks have held up the timers for " + age / 1_000_000 + " ms";
            found.add(new Stall(null, message, age, longest == null ? null : longest.thread));
        }
        return longest != null;
    }

    /** What waits behind one callback alone is not reported while the whole engine's stall is, or is about to be. */
    private void findBehind(Turn turn, long mostGrowth, boolean onItsOwn) {
        Entry entry = turn.entry;
        long calls = turn.calls();
        if (calls != turn.gaugedCall) {
            turn.gaugedCall = calls;
            turn.gauge.reset();
        }
        StallGauge gauge = turn.lane != null ? turn.lane.gauge : turn.gauge;
        long since = driver.queue.blockedSince(turn);
        long age = Nanos.since(since, driver.queue.now);
        if (since == Nanos.NEVER) {
            gauge.reset();
        } else if (entry != null
                && gauge.isNewStall(age, mostGrowth, driver.options.stallNanos)
                && onItsOwn
                && !engine.isReported()) {
            String message = "due callbacks have waited " + age / 1_000_000 + " ms behind "
                    + entry.callback().getClass().getName();
            found.add(new Stall(entry.home, message, age, turn.thread));
        }
    }

    boolean hasFound() {
        return !found.isEmpty();
    }

    void report() {
        while (!found.isEmpty()) {
            Stall stall = found.remove(0);
            driver.owner.observer.stalled(stall.home, stall.message, stall.nanos, stall.culprit);
        }
    }
}
