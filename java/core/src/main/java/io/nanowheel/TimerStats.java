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

    /** {@return how many times a {@link StallException} was reported} */
    public long stalls() {
        return counts.stalls();
    }

    /** {@return how many times the engine woke from waiting for timers} */
    public long wakeups() {
        return counts.activity().wakeups();
    }

    /** {@return nanoseconds spent spinning, sleepers included} */
    public long spinNanos() {
        return counts.activity().spinNanos();
    }

    /** {@return the share of one core spent spinning over the engine's life} */
    public double spinShare() {
        return (double) spinNanos() / Math.max(1, counts.ageNanos());
    }

    /** {@return the native memory in use} */
    public long nativeBytes() {
        return counts.activity().nativeBytes();
    }

    /** {@return {@code "native"} or {@code "portable"}} */
    public String backend() {
        return Backends.get().name().toLowerCase(Locale.ROOT);
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "backend=%s pending=%d fired=%d stopped=%d droppedTicks=%d stalls=%d wakeups=%d spinShare=%.4f nativeBytes=%d",
                backend(),
                pending(),
                fired(),
                stopped(),
                droppedTicks(),
                stalls(),
                wakeups(),
                spinShare(),
                nativeBytes());
    }
}
