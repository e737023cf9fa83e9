package io.nanowheel.internal.backend;

import io.nanowheel.internal.support.Nanos;

/**
 * A bucket of an {@code nw_engine}. An arming goes to C at once, unless it is due after this bucket's barrier: a timer
 * that has the driver send the batch. Only a busy bucket arms one, so that its wake-up is paid for.
 */
final class NativeBucket extends Batch implements Bucket {
    /** Armings sent one at a time before a barrier is considered. */
    private static final int BUSY = 1024;

    /** A barrier stands half way to a deadline, and at least this far from it. */
    private static final long LEAST_NOTICE_NANOS = 5_000_000;

    private final NativeBackend backend;
    private final int number;
    private long barrierId;
    private long holdFrom = Nanos.NEVER;
    private int sentSingly;

    NativeBucket(NativeBackend backend, int number) {
        this.backend = backend;
        this.number = number;
    }

    @Override
    public long schedule(long deadline, long token) {
        if (barrierId == 0) {
            barrierId = newId();
        }
        long id = newId();
        put(id, deadline, token);
        sendIfNear(deadline);
        return id;
    }

    @Override
    public long renew(long id, long deadline, long token) {
        if (!isReusable(id)) {
            return Bucket.super.renew(id, deadline, token);
        }
        move(successor(id), deadline);
        return successor(id);
    }

    @Override
    public void move(long id, long deadline) {
        putAgain(id, deadline);
        sendIfNear(deadline);
    }

    private void sendIfNear(long deadline) {
        if (deadline < holdFrom) {
            sendNow(deadline);
        }
    }

    private void sendNow(long deadline) {
        if (++sentSingly == BUSY) {
            sentSingly = 0;
            long notice = Nanos.until(System.nanoTime(), deadline) / 2;
            if (notice >= LEAST_NOTICE_NANOS) {
                put(barrierId, deadline - notice, Backend.BARRIER);
                holdFrom = deadline - notice + LEAST_NOTICE_NANOS;
            }
        }
        flush();
    }

    @Override
    public void cancel(long id) {
        drop(id);
    }

    @Override
    public void passBarrier() {
        holdFrom = Nanos.NEVER;
        flush();
    }

    @Override
    public void settle() {
        if (barrierId != 0) {
            drop(barrierId);
            barrierId = 0;
        }
        passBarrier();
    }

    @Override
    public void lookAhead() {
        backend.lookAhead(number);
    }

    @Override
    int borrow(long[] ids) {
        return backend.lend(number, ids);
    }

    @Override
    void apply(long[] armings, int armingCount, long[] returned, int returnedCount) {
        backend.apply(number, armings, armingCount, returned, returnedCount);
    }
}
