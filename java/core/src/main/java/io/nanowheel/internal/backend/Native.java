package io.nanowheel.internal.backend;

import java.nio.ByteBuffer;

/** The functions of the JNI library, bound when {@link NativeLoader} loads it. Errors are negative errno values. */
final class Native {
    static final int EPERM = -1;
    static final int EINVAL = -22;
    static final int ENOSPC = -28;
    static final int ESHUTDOWN = -108;

    private Native() {}

    static native long queueCreate(long now);

    static native void queueDestroy(long queue);

    static native int queueReserve(long queue, long capacity);

    static native int queueLend(long queue, long[] ids);

    /** Returns the next deadline. */
    static native long queueApply(long queue, long[] armings, int armingCount, long[] returned, int returnedCount);

    static native int queueRecords(long queue);

    static native ByteBuffer queueWindow(long queue, int first, int count);

    static native boolean queueOfferInRound(long queue, long now, long doneId, long[] event);

    static native boolean queueNextInRound(long queue, long now, long doneId, long[] event);

    /** Returns the next deadline. */
    static native long queueEndRound(long queue, long doneId);

    static native int queueList(long queue, long[] ids);

    static native long queueClock(long queue);

    static native int queueSlots(long queue);

    static native void queueGenerations(long queue, int firstSlot, int[] generations, int count);

    static native int queueRestoreSlots(long queue, int[] generations, int count);

    static native boolean queueRestoreTimers(long queue, long[] events, int count);

    /** Returns the next deadline. */
    static native long queueRestoreFinish(long queue);

    static native boolean queueOutOfMaps();

    static native long queueBytes(long queue);

    static native long engineCreate(int precision, int buckets, int spinPpm);

    static native void engineClose(long engine);

    static native void engineDestroy(long engine);

    static native int engineReserve(long engine, long capacity, int threads);

    static native void engineLookAhead(long engine, int bucket);

    static native int engineLend(long engine, int bucket, long[] ids);

    static native void engineApply(
            long engine, int bucket, long[] armings, int armingCount, long[] returned, int returnedCount);

    static native int engineWait(long engine, long until, long[] events);

    static native void engineWake(long engine);

    static native long engineNextDue(long engine);

    static native void engineStats(long engine, long[] wakeupsSpinAndBytes);

    static native int seatTicket(long engine, int seat);

    static native void seatWait(long engine, int seat, int ticket, long deadline);

    static native void seatWake(long engine, int seat);

    static native int threadPin(int cpu);

    static native int threadUnpin();

    static native int threadRealtime(int priority);
}
