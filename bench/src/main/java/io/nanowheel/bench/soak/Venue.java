package io.nanowheel.bench.soak;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** What the accounts of one engine or scope share: the clock, the tally, and the checks around each callback. */
final class Venue {
    final Tally tally;
    private final LongSupplier clock;
    private final boolean oneAtATime;
    private final AtomicInteger inside = new AtomicInteger();
    private final boolean ordered;
    private final AtomicLong latestStarted = new AtomicLong(Long.MIN_VALUE);

    /** Order is checked only where callbacks run one at a time and the engine is exact, which is to have no tolerance. */
    Venue(Tally tally, LongSupplier clock, boolean oneAtATime, boolean exact) {
        this.ordered = oneAtATime && exact;
        this.tally = tally;
        this.clock = clock;
        this.oneAtATime = oneAtATime;
    }

    long now() {
        return clock.getAsLong();
    }

    void requireReached(long deadline, String what) {
        long early = deadline - now();
        if (early > 0) {
            tally.fault(Count.EARLY, what + " " + early + " ns early");
        }
    }

    /**
     * Checks a callback's place in the order. If its arming was complete before its deadline, then it was already armed
     * when any later deadline came, so no callback with a later deadline may have started. An arming that was overdue
     * may rightly come after anything.
     */
    void requireOrder(long deadline, boolean armedInTime) {
        long latest = latestStarted.getAndAccumulate(deadline, Math::max);
        if (ordered && armedInTime && latest > deadline) {
            tally.fault(
                    Count.OVERTAKEN, "a callback started after one that was due " + (latest - deadline) + " ns later");
        }
    }

    void callback(Runnable body) {
        if (Thread.interrupted()) {
            tally.fault(Count.BROKEN, "a callback started with an interrupt set");
        }
        if (inside.incrementAndGet() > 1 && oneAtATime) {
            tally.fault(Count.BROKEN, "callbacks overlapped that must take turns");
        }
        try {
            body.run();
        } finally {
            inside.decrementAndGet();
        }
    }
}
