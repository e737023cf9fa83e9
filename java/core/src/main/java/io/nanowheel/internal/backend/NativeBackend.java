package io.nanowheel.internal.backend;

import static java.lang.ref.Reference.reachabilityFence;

import io.nanowheel.Precision;

/**
 * An {@code nw_engine}. Closing frees the timers, and later calls are refused in C. The engine's locks are freed only by
 * the cleaner, and the fence after each call keeps it from running under that call.
 */
@SuppressWarnings("ReachabilityFenceUsage") // a path that throws leaves C's memory alone
final class NativeBackend implements Backend {
    private final long handle;

    NativeBackend(Precision precision, int buckets, int spinPpm, boolean collectable) {
        int code = switch (precision) {
            case PRECISE -> 0;
            case EFFICIENT -> 1;
            case SPIN -> 2;
        };
        long created = NativeErrors.check(Native.engineCreate(code, buckets, spinPpm));
        handle = created;
        if (collectable) {
            Cleaning.register(this, () -> Native.engineDestroy(created));
        }
    }

    private long fenced(long result) {
        reachabilityFence(this);
        return result;
    }

    @Override
    public Bucket bucket(int number) {
        return new NativeBucket(this, number);
    }

    int lend(int bucket, long[] ids) {
        return (int) fenced(Native.engineLend(handle, bucket, ids));
    }

    void apply(int bucket, long[] armings, int armingCount, long[] returned, int returnedCount) {
        Native.engineApply(handle, bucket, armings, armingCount, returned, returnedCount);
        reachabilityFence(this);
    }

    @Override
    public void reserve(long capacity, int buckets) {
        NativeErrors.check(fenced(Native.engineReserve(handle, Batch.recordsFor(capacity), buckets)));
    }

    void lookAhead(int bucket) {
        Native.engineLookAhead(handle, bucket);
        reachabilityFence(this);
    }

    @Override
    public Usage usage() {
        long[] values = new long[3];
        Native.engineStats(handle, values);
        reachabilityFence(this);
        return new Usage(values[0], values[1], values[2]);
    }

    @Override
    public void close() {
        Native.engineClose(handle);
        reachabilityFence(this);
    }

    @Override
    public int await(long until, long[] events) {
        return (int) fenced(Native.engineWait(handle, until, events));
    }

    @Override
    public void wake() {
        Native.engineWake(handle);
        reachabilityFence(this);
    }

    @Override
    public long nextDue() {
        return fenced(Native.engineNextDue(handle));
    }

    @Override
    public int ticket(int seat) {
        return (int) fenced(Native.seatTicket(handle, seat));
    }

    @Override
    public void doze(int seat, int ticket, long deadline) {
        Native.seatWait(handle, seat, ticket, deadline);
        reachabilityFence(this);
    }

    @Override
    public void nudge(int seat) {
        Native.seatWake(handle, seat);
        reachabilityFence(this);
    }

    @Override
    public void pin(int cpu) {
        int error = Native.threadPin(cpu);
        if (error != 0) {
            throw new IllegalStateException("cannot pin the driver to CPU " + cpu + ": "
                    + (error == Native.EINVAL ? "this process may not use that CPU" : "errno " + -error));
        }
    }

    @Override
    public void unpin() {
        Native.threadUnpin();
    }

    @Override
    public void realtime(int priority) {
        int error = Native.threadRealtime(priority);
        if (error != 0) {
            throw new IllegalStateException("cannot give the driver real-time priority " + priority + ": "
                    + (error == Native.EPERM
                            ? "not permitted; it takes CAP_SYS_NICE or an rtprio limit that high, and a cgroup with"
                                    + " real-time runtime"
                            : "errno " + -error));
        }
    }
}
