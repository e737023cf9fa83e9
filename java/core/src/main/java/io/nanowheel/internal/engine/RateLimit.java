package io.nanowheel.internal.engine;

import io.nanowheel.internal.support.Nanos;

/** Admits a burst of reports and then one in each interval, and counts the rest. It has no clock, and is thread-safe. */
final class RateLimit {
    private final long intervalNanos;
    private final long burstNanos;

    /** When a whole burst will be allowed again. */
    private long restedAt = Long.MIN_VALUE;

    private long omitted;
    private volatile long quietAt = Nanos.NEVER;

    RateLimit(int burst, long intervalNanos) {
        this.intervalNanos = intervalNanos;
        burstNanos = burst * intervalNanos;
    }

    /** Returns -1 to leave this report out, and otherwise how many were left out before it. */
    synchronized long admit(long now) {
        long next = Math.max(restedAt, now) + intervalNanos;
        if (next - now > burstNanos) {
            omitted++;
            quietAt = now + intervalNanos;
            return -1;
        }
        restedAt = next;
        return takeOmitted();
    }

    /** A whole interval after the last report that was left out, or never if all of those have been accounted for. */
    long quietAt() {
        return quietAt;
    }

    synchronized long takeOmitted() {
        long count = omitted;
        omitted = 0;
        quietAt = Nanos.NEVER;
        return count;
    }
}
