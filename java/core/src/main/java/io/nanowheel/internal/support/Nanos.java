package io.nanowheel.internal.support;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Saturating arithmetic on nanoseconds. */
public final class Nanos {
    public static final long NEVER = Long.MAX_VALUE;

    private Nanos() {}

    public static long of(Duration duration) {
        return TimeUnit.NANOSECONDS.convert(duration);
    }

    /** The deadline after a delay. The largest delay is never, even from a negative time. */
    public static long after(long now, long delay) {
        if (delay <= 0) {
            return now;
        }
        long deadline = now + delay;
        return deadline < now || delay == NEVER ? NEVER : deadline;
    }

    /** As {@link #after}, for an offset that may be negative. */
    public static long plus(long time, long offset) {
        return offset >= 0 ? after(time, offset) : Math.max(time, Long.MIN_VALUE - offset) + offset;
    }

    /** The time left until a deadline: never negative, and {@link #NEVER} for never. */
    public static long until(long now, long deadline) {
        if (deadline == NEVER) {
            return NEVER;
        }
        if (deadline <= now) {
            return 0;
        }
        long delay = deadline - now;
        return delay < 0 ? NEVER : delay;
    }

    /** The time that has passed from one time to another: never negative. */
    public static long since(long start, long end) {
        return until(start, end);
    }

    /** The whole periods from a due time to a time no earlier, as an unsigned number. */
    public static long periodsBetween(long due, long now, long period) {
        return now <= due ? 0 : Long.divideUnsigned(now - due, period);
    }

    public static long requirePeriod(long period) {
        if (period <= 0) {
            throw new IllegalArgumentException("a ticker's period must be positive, not " + period + " ns");
        }
        return period;
    }
}
