package io.nanowheel.internal.backend;

/**
 * A queue of timers for one thread at a time, with the contract of {@code nw_queue}. Nothing may be called after
 * {@link #close}. An event is {@link #EVENT_LONGS} longs of an array.
 */
public interface TimerQueue {
    int MAX_TIMERS = 1 << 28;

    int ID = 0;
    int TOKEN = 1;
    int DEADLINE = 2;
    int EVENT_LONGS = 3;

    /** An id is a generation, from 1 to this, above a slot. Both back ends make ids so, and so share snapshots. */
    int LAST_GENERATION = (1 << 29) - 1;

    void reserve(long capacity);

    /** Returns a positive id that is never issued again. It stays valid after firing, until it is cancelled. */
    long schedule(long deadline, long token);

    boolean reschedule(long id, long deadline);

    boolean cancel(long id);

    /** Looks a timer up. Returns false for a stale id. */
    boolean describe(long id, long[] event);

    /** Never later than the earliest timer. */
    long nextDeadline();

    /**
     * Cancels {@code doneId}, if valid, and takes one due timer. From the first one taken until {@link #endRound},
     * timers armed for {@code now} or earlier are held back.
     */
    boolean nextInRound(long now, long doneId, long[] event);

    /**
     * As {@link #nextInRound}, but the timer stays pending, and a round does a bounded amount of sorting, so it may find
     * nothing although a timer is due.
     */
    boolean offerInRound(long now, long doneId, long[] event);

    void endRound(long doneId);

    /** Describes the next valid id, starting from 0. Returns where to go on from, or 0 if there was none. */
    int scan(int from, long[] event);

    /** Stores the ids of the pending timers in firing order. The array has room for exactly those. */
    void list(long[] ids);

    /** The caller's clock, as last seen. */
    long clock();

    /** No slot from this one on has ever issued an id. */
    int slots();

    /** Stores the generation of the last id that each of some slots issued, or 0. */
    void generations(int firstSlot, int[] generations, int count);

    /** The first step in restoring a new queue: adds slots after those it has. The generations are in range. */
    void restoreSlots(int[] generations, int count);

    /**
     * The second step: arms timers, each an event with one of the added slots in place of its id. Returns false if a slot
     * has a timer already or never issued an id.
     */
    boolean restoreTimers(long[] events, int count);

    /** The last step, before which the queue is fit only to be closed. */
    void finishRestoring();

    long nativeBytes();

    void close();
}
