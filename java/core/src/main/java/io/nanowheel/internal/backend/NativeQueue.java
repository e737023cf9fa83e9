package io.nanowheel.internal.backend;

import static java.lang.ref.Reference.reachabilityFence;

import io.nanowheel.internal.support.Nanos;
import java.lang.ref.Cleaner;

/**
 * An {@code nw_queue}. Changes wait in the batch until it is full or C is asked something. The fence after each use of C's
 * memory keeps the cleaner from freeing it meanwhile. A generation is written after the batch has been told, since sending
 * an earlier arming sets it back.
 */
@SuppressWarnings("ReachabilityFenceUsage") // a path that throws leaves C's memory alone
final class NativeQueue extends Batch implements TimerQueue {
    private final long handle;
    private final Cleaner.Cleanable cleanable;
    private final Generations generations;
    private long nextDeadline = Nanos.NEVER;

    NativeQueue(long now) {
        long created = NativeErrors.check(Native.queueCreate(now));
        handle = created;
        cleanable = Cleaning.register(this, () -> Native.queueDestroy(created));
        generations = new Generations(created);
    }

    private long fenced(long result) {
        reachabilityFence(this);
        return result;
    }

    @Override
    int borrow(long[] ids) {
        generations.mayMove();
        int count = Native.queueLend(handle, ids);
        generations.look();
        return (int) fenced(count);
    }

    @Override
    void apply(long[] armings, int armingCount, long[] returned, int returnedCount) {
        long next = fenced(Native.queueApply(handle, armings, armingCount, returned, returnedCount));
        nextDeadline = Math.min(nextDeadline, next);
    }

    @Override
    public void reserve(long capacity) {
        generations.mayMove();
        NativeErrors.check(fenced(Native.queueReserve(handle, recordsFor(capacity))));
    }

    @Override
    public long schedule(long deadline, long token) {
        long id = newId();
        put(id, deadline, token);
        generations.issue(id);
        armed(deadline);
        return fenced(id);
    }

    @Override
    public boolean reschedule(long id, long deadline) {
        boolean valid = generations.isValid(id);
        if (valid) {
            putAgain(id, deadline);
            armed(deadline);
        }
        reachabilityFence(this);
        return valid;
    }

    private void armed(long deadline) {
        if (deadline < nextDeadline) {
            nextDeadline = deadline;
        }
    }

    @Override
    public boolean cancel(long id) {
        boolean valid = generations.isValid(id);
        if (valid) {
            drop(id);
            generations.revoke(id);
        }
        reachabilityFence(this);
        return valid;
    }

    @Override
    public long deadline(long id, long missing) {
        flush();
        return fenced(Native.queueDeadline(handle, id, missing));
    }

    @Override
    public long nextDeadline() {
        return nextDeadline;
    }

    @Override
    public boolean nextInRound(long now, long doneId, long[] event) {
        flushBeforeCancelling(doneId);
        boolean taken = Native.queueNextInRound(handle, now, doneId, event);
        reachabilityFence(this);
        return taken;
    }

    @Override
    public void endRound(long doneId) {
        flushBeforeCancelling(doneId);
        nextDeadline = fenced(Native.queueEndRound(handle, doneId));
    }

    private void flushBeforeCancelling(long doneId) {
        flush();
        if (generations.isValid(doneId)) {
            droppedInC();
        }
    }

    @Override
    public int scan(int from, long[] event) {
        flush();
        return (int) fenced(Native.queueScan(handle, from, event));
    }

    @Override
    public long nativeBytes() {
        return fenced(Native.queueBytes(handle));
    }

    @Override
    public void close() {
        cleanable.clean();
    }
}
