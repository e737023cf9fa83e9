package io.nanowheel.internal.timer;

import io.nanowheel.internal.support.Nanos;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/**
 * Lets a busy engine that has a tolerance arm timers without reading the clock.
 *
 * <p>While armings are frequent, time is cut into short epochs. An arming counts its delay from the time at which the
 * present epoch is planned to have ended, and notes the epoch. Whoever ends the epoch reads the clock <i>afterwards</i>. If
 * that is later than planned, say after a pause of the process, the difference is the epoch's <i>overrun</i>, which is
 * added to the deadlines of its timers. So none is early, as one counted from a cached "now" could be.
 *
 * <p>The monitor guards beginning and ending an epoch, and the overruns.
 */
public final class Epochs {
    /** Ending an epoch takes a thread's wake-up, which costs about as much as this many reads of the clock. */
    private static final int WORTHWHILE = 256;

    /** After this many in a row, the arming threads must show again that they are busy. */
    private static final int RUN = 64;

    // Recent overruns are kept exactly. Each further ring keeps the largest of eight times as many epochs in each
    // place.
    private static final int RING = 1024;
    private static final int RING_STEP = 3;
    private static final int RINGS = 8;

    private final long[] overruns = new long[RINGS * RING];
    private final LongSupplier clock;
    private final Runnable wakeEnder;
    private final long allowance;
    private final long longestDelay;

    /** The present epoch as timers note it, or zero between epochs. */
    private volatile int current;

    private volatile long plannedEnd;
    private volatile boolean joined;
    private long number;
    private int inRun;
    private boolean suspended;

    // A rough count, on which threads may race.
    private long countingSince;
    private int reads;

    /**
     * Half of the tolerance goes on epochs, which leaves the other half for sharing wake-ups.
     *
     * @param wakeEnder has a thread call {@link #tick} soon, and from then on when that says
     */
    public Epochs(long tolerance, LongSupplier clock, Runnable wakeEnder) {
        this.clock = clock;
        this.wakeEnder = wakeEnder;
        allowance = Math.min(tolerance / 2, TimeUnit.SECONDS.toNanos(1));
        longestDelay = allowance << 28; // within which no epoch's number comes round again
    }

    /** The epoch to note for a delay, or zero if the caller must read the clock. Read {@link #plannedEnd} afterwards. */
    int join(long delay) {
        int epoch = delay > 0 && delay < longestDelay ? current : 0;
        if (epoch != 0 && !joined) {
            joined = true;
        }
        return epoch;
    }

    long plannedEnd() {
        return plannedEnd;
    }

    void countClockRead(long now) {
        if (current == 0 && ++reads >= WORTHWHILE) {
            boolean busy = now - countingSince < allowance;
            reads = 0;
            countingSince = now;
            if (busy && tryBegin(now)) {
                wakeEnder.run();
            }
        }
    }

    private synchronized boolean tryBegin(long now) {
        if (current != 0 || suspended) {
            return false;
        }
        inRun = 0;
        begin(now);
        return true;
    }

    private void begin(long now) {
        joined = false;
        plannedEnd = Math.max(plannedEnd == 0 ? Long.MIN_VALUE : plannedEnd, now + allowance);
        current = noted(++number);
    }

    private static int noted(long epoch) {
        return (int) (epoch % Integer.MAX_VALUE) + 1;
    }

    /** Ends the present epoch if it is time, and begins the next if that was used. Returns when to call again. */
    public synchronized long tick(long now) {
        suspended = false;
        // A quarter of the allowance is left for the calling thread to be late in.
        if (current != 0 && now >= plannedEnd - allowance / 4) {
            end(joined && ++inRun < RUN, now);
        }
        return current == 0 ? Nanos.NEVER : plannedEnd - allowance / 4;
    }

    /** Ends the present epoch, and begins no other before the next {@link #tick}. */
    public synchronized void suspend() {
        suspended = true;
        if (current != 0) {
            end(false, 0);
        }
    }

    private void end(boolean beginNext, long now) {
        long ended = number;
        long planned = plannedEnd;
        if (beginNext) {
            begin(now);
        } else {
            current = 0;
        }
        long overrun = Nanos.since(planned, clock.getAsLong());
        for (int ring = 0; ring < RINGS; ring++) {
            int shift = ring * RING_STEP;
            int at = ring * RING + (int) ((ended >>> shift) % RING);
            boolean firstHere = (ended & ((1L << shift) - 1)) == 0;
            overruns[at] = Math.max(firstHere ? 0 : overruns[at], overrun);
        }
    }

    /** What to add to the deadlines of an epoch. That is known only once it has ended, which {@code endIt} sees to. */
    synchronized long overrun(int epoch, boolean endIt) {
        if (epoch == current) {
            if (!endIt) {
                return Nanos.since(plannedEnd, clock.getAsLong());
            }
            end(true, clock.getAsLong());
        }
        long wanted = number - Math.floorMod(noted(number) - epoch, Integer.MAX_VALUE);
        int ring = 0;
        while (ring < RINGS - 1 && (number >>> (ring * RING_STEP)) - (wanted >>> (ring * RING_STEP)) >= RING) {
            ring++;
        }
        return overruns[ring * RING + (int) ((wanted >>> (ring * RING_STEP)) % RING)];
    }
}
