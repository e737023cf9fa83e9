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
    private final Records records;
    private long nextDeadline = Nanos.NEVER;

    /** No record from this one on has been used. */
    private int usedRecords;

    NativeQueue(long now) {
        long created = NativeErrors.check(Native.queueCreate(now));
        handle = created;
        cleanable = Cleaning.register(this, () -> Native.queueDestroy(created));
        records = new Records(created);
    }

    private long fenced(long result) {
        reachabilityFence(this);
        return result;
    }

    @Override
    int borrow(long[] ids) {
        records.mayMove();
        int count = Native.queueLend(handle, ids);
        for (int i = 0; i < count; i++) {
            usedRecords = Math.max(usedRecords, indexOf(ids[i]) + 1);
        }
        records.look();
        return (int) fenced(count);
    }

    @Override
    void apply(long[] armings, int armingCount, long[] returned, int returnedCount) {
        long next = fenced(Native.queueApply(handle, armings, armingCount, returned, returnedCount));
        nextDeadline = Math.min(nextDeadline, next);
    }

    @Override
    public void reserve(long capacity) {
        expect(capacity);
        records.mayMove();
        NativeErrors.check(fenced(Native.queueReserve(handle, recordsFor(capacity))));
    }

    @Override
    public long schedule(long deadline, long token) {
        long id = newId();
        put(id, deadline, token);
        records.issue(id);
        armed(deadline);
        return fenced(id);
    }

    @Override
    public boolean reschedule(long id, long deadline) {
        boolean valid = records.isValid(id);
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
        boolean valid = records.isValid(id);
        if (valid) {
            drop(id);
            records.revoke(id);
        }
        reachabilityFence(this);
        return valid;
    }

    @Override
    public boolean describe(long id, long[] event) {
        flushArmings();
        boolean valid = records.isValid(id);
        if (valid) {
            records.describe(id, event);
        }
        reachabilityFence(this);
        return valid;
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
    public boolean offerInRound(long now, long doneId, long[] event) {
        flushBeforeCancelling(doneId);
        boolean found = Native.queueOfferInRound(handle, now, doneId, event);
        reachabilityFence(this);
        return found;
    }

    @Override
    public void endRound(long doneId) {
        flushBeforeCancelling(doneId);
        nextDeadline = fenced(Native.queueEndRound(handle, doneId));
    }

    private void flushBeforeCancelling(long doneId) {
        flush();
        if (records.isValid(doneId)) {
            droppedInC();
        }
    }

    @Override
    public int scan(int from, long[] event) {
        flushArmings();
        for (int slot = from; slot < usedRecords; slot++) {
            long id = records.idAt(slot);
            if (id != 0) {
                records.describe(id, event);
                return (int) fenced(slot + 1);
            }
        }
        return (int) fenced(0);
    }

    @Override
    public void list(long[] ids) {
        flush();
        NativeErrors.check(fenced(Native.queueList(handle, ids)));
    }

    @Override
    public long clock() {
        return fenced(Native.queueClock(handle));
    }

    @Override
    public int slots() {
        flush();
        return (int) fenced(Native.queueSlots(handle));
    }

    @Override
    public void generations(int firstSlot, int[] generations, int count) {
        Native.queueGenerations(handle, firstSlot, generations, count);
        reachabilityFence(this);
    }

    @Override
    public void restoreSlots(int[] generations, int count) {
        records.mayMove();
        NativeErrors.check(fenced(Native.queueRestoreSlots(handle, generations, count)));
        usedRecords += count;
    }

    @Override
    public boolean restoreTimers(long[] events, int count) {
        armedInC(count);
        boolean restored = Native.queueRestoreTimers(handle, events, count);
        reachabilityFence(this);
        return restored;
    }

    @Override
    public void finishRestoring() {
        nextDeadline = fenced(Native.queueRestoreFinish(handle));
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
