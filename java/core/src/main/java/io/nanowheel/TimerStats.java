package io.nanowheel;

import io.nanowheel.internal.backend.Backends;
import io.nanowheel.internal.engine.Figures;
import java.util.Locale;

/** An engine's counters at one time, counted since it was built. Channel timers are in none of them. Immutable. */
public final class TimerStats {
    private final Figures counts;

    TimerStats(Figures counts) {
        this.counts = counts;
    }

    /** {@return callback timers and tickers that are pending} */
    public long pending() {
        return counts.pending();
    }

    /** {@return callbacks started, ticks included} */
    public long fired() {
        return counts.fired();
    }

    /** {@return pending timers and tickers that were stopped, by {@code close} too, but not by a reset} */
    public long stopped() {
        return counts.stopped();
    }

    /** {@return ticks that {@link MissedTicks} policies dropped} */
    public long droppedTicks() {
        return counts.droppedTicks();
    }

    /** {@return stalls: each {@link StallException}, and those behind an adapter's tasks, which no handler is told of} */
    public long stalls() {
        return counts.stalls();
    }

    /** {@return how many times the engine woke from waiting for timers} */
    public long wakeups() {
        return counts.wakeups();
    }

    /** {@return nanoseconds spent spinning, sleepers included} */
    public long spinNanos() {
        return counts.spinNanos();
    }

    /** {@return the share of one core spent spinning over the engine's life} */
    public double spinShare() {
        return (double) spinNanos() / Math.max(1, counts.ageNanos());
    }

    /** {@return the native memory in use} */
    public long nativeBytes() {
        return counts.nativeBytes();
    }

    /** {@return the engine's threads that run callbacks, idle ones included; while there are any, one more watches them} */
    public int threads() {
        return counts.threads();
    }

    /**
     * Says how far behind the engine is. Work that has been handed to an {@link java.util.concurrent.Executor} and waits in
     * its queue is not seen.
     *
     * @return nanoseconds for which the oldest due callback has waited for a thread, its scope or its own ticker; zero if
     *     none waits, and under a {@link VirtualClock}
     */
    public long backlogNanos() {
        return counts.backlogNanos();
    }

    /**
     * Shows a callback that hangs, even if nothing waits behind it. Of the callbacks on an {@link
     * java.util.concurrent.Executor}, only those of scopes and tickers are seen.
     *
     * @return nanoseconds for which the oldest running callback has run; zero if none runs, and under a {@link VirtualClock}
     */
    public long oldestCallbackNanos() {
        return counts.oldestCallbackNanos();
    }

    /** {@return {@code "native"} or {@code "portable"}} */
    public String backend() {
        return Backends.get().name().toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "backend=%s pending=%d fired=%d stopped=%d droppedTicks=%d stalls=%d wakeups=%d spinShare=%.4f nativeBytes=%d"
                        + " threads=%d backlogNanos=%d oldestCallbackNanos=%d",
                backend(),
                pending(),
                fired(),
                stopped(),
                droppedTicks(),
                stalls(),
                wakeups(),
                spinShare(),
                nativeBytes(),
                threads(),
                backlogNanos(),
                oldestCallbackNanos());
    }
}
