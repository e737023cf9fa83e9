package io.nanowheel.internal.backend;

import static io.nanowheel.internal.backend.TimerQueue.DEADLINE;
import static io.nanowheel.internal.backend.TimerQueue.EVENT_LONGS;
import static io.nanowheel.internal.backend.TimerQueue.ID;
import static io.nanowheel.internal.backend.TimerQueue.MAX_TIMERS;
import static io.nanowheel.internal.backend.TimerQueue.TOKEN;

import java.util.Arrays;

/**
 * Changes on their way to a C queue, as {@code nw_batch}. They share one crossing, and their cache misses overlap. Records
 * are borrowed beforehand, so a change that has been accepted cannot fail. An arming takes over the record of the last
 * cancelled timer, which as a rule leaves C nothing to do but store the new deadline.
 */
abstract class Batch {
    /** {@code NW_ID_SHIFT}: an id's bits from here up count the uses of its record. */
    static final int ID_SHIFT = 34;

    /** {@code NW_SAME_TOKEN}. */
    private static final long SAME_TOKEN = Long.MIN_VALUE;

    private static final long NEXT_USE = 1L << ID_SHIFT;
    private static final int SIZE = 128;
    private static final int FIRST_SIZE = 16;
    private static final int LOAN = 64;

    /** The records in one of the slab's chunks, which goes back to the system only when they all have. */
    private static final int CHUNK = 1 << 16;

    private long[] armings = new long[FIRST_SIZE * EVENT_LONGS];
    private long[] returned = new long[FIRST_SIZE];
    private final long[] loan = new long[LOAN];
    private int armingLongs;
    private int returnedCount;
    private int loanNext;
    private int loanEnd;
    private int live;

    /** As {@code nw_queue_lend}. */
    abstract int borrow(long[] ids);

    /** As {@code nw_queue_apply}. */
    abstract void apply(long[] armings, int armingCount, long[] returned, int returnedCount);

    /** The records to reserve for this many timers, given those that a batch holds. */
    static long recordsFor(long timers) {
        return timers == 0 ? 0 : Math.min(timers + SIZE + LOAN + 2, MAX_TIMERS);
    }

    static int indexOf(long id) {
        return (int) id & (MAX_TIMERS - 1);
    }

    /** A new id, which the caller must then {@link #put}. */
    final long newId() {
        long last;
        if (returnedCount > 0 && isReusable(returned[returnedCount - 1])) {
            last = returned[--returnedCount];
        } else {
            if (loanNext == loanEnd) {
                renewLoan();
            }
            last = loan[loanNext++];
        }
        live++;
        return successor(last);
    }

    private static long successor(long id) {
        return id + NEXT_USE;
    }

    /** A record far above the number of timers goes back to the slab, so that memory returns after a burst. */
    private boolean isReusable(long id) {
        return successor(id) > 0 && indexOf(id) < 2 * live + CHUNK;
    }

    private void renewLoan() {
        if (returnedCount > 0) {
            flush();
        }
        expect(live);
        loanEnd = (int) NativeErrors.check(borrow(loan));
        loanNext = 0;
    }

    /** A batch starts small, so that a small queue is small, and takes its full size once there are more timers. */
    final void expect(long timers) {
        if (timers > FIRST_SIZE && returned.length < SIZE) {
            armings = Arrays.copyOf(armings, SIZE * EVENT_LONGS);
            returned = Arrays.copyOf(returned, SIZE);
        }
    }

    /** Arms a record, in place of whatever it was armed with. */
    final void put(long id, long deadline, long token) {
        if (armingLongs == armings.length) {
            flush();
        }
        int at = armingLongs;
        armings[at + ID] = id;
        armings[at + TOKEN] = token;
        armings[at + DEADLINE] = deadline;
        armingLongs = at + EVENT_LONGS;
    }

    /** As {@link #put}, keeping the record's token. */
    final void putAgain(long id, long deadline) {
        put(id | SAME_TOKEN, deadline, 0);
    }

    /** Cancels a timer. Among few timers, a record that could keep a whole chunk from the system goes back at once. */
    final void drop(long id) {
        if (returnedCount == returned.length) {
            flush();
        }
        returned[returnedCount++] = id;
        if (--live < CHUNK && !isReusable(id)) {
            flush();
        }
    }

    /** Counts a timer that C has cancelled by itself. */
    final void droppedInC() {
        live--;
    }

    /** Counts timers that C has armed by itself. */
    final void armedInC(int timers) {
        live += timers;
        expect(live);
    }

    /** Brings the records' deadlines and tokens up to date. */
    final void flushArmings() {
        if (armingLongs > 0) {
            flush();
        }
    }

    final void flush() {
        if (armingLongs > 0 || returnedCount > 0) {
            apply(armings, armingLongs / EVENT_LONGS, returned, returnedCount);
            armingLongs = 0;
            returnedCount = 0;
        }
    }
}
