package io.nanowheel.internal.timer;

import io.nanowheel.internal.support.Errors;
import java.util.concurrent.atomic.AtomicLong;

/** Enforces {@code maxPending}. With no limit it counts nothing, so that arming threads share no counter. */
final class PendingLimit {
    private final long max;
    private final AtomicLong count = new AtomicLong();

    PendingLimit(long max) {
        this.max = max;
    }

    void acquire() {
        if (max == Long.MAX_VALUE) {
            return;
        }
        long seen;
        do {
            seen = count.get();
            if (seen >= max) {
                throw Errors.maxPending(max);
            }
        } while (!count.compareAndSet(seen, seen + 1));
    }

    void release() {
        if (max != Long.MAX_VALUE) {
            count.decrementAndGet();
        }
    }
}
