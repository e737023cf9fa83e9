package io.nanowheel.internal.timer;

import io.nanowheel.internal.support.Errors;
import java.util.concurrent.atomic.AtomicLong;

/** Enforces {@code maxPending}. All arming threads share its counter, so an engine with no limit has none. */
final class PendingLimit {
    private final long max;
    private final AtomicLong count = new AtomicLong();

    PendingLimit(long max) {
        this.max = max;
    }

    void acquire() {
        long seen;
        do {
            seen = count.get();
            if (seen >= max) {
                throw Errors.maxPending(max);
            }
        } while (!count.compareAndSet(seen, seen + 1));
    }

    void release() {
        count.decrementAndGet();
    }
}
