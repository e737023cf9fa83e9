package io.nanowheel.jna.internal;

import com.sun.jna.Pointer;
import com.sun.jna.Structure;
import com.sun.jna.Structure.FieldOrder;
import com.sun.jna.ptr.PointerByReference;

/** Everything in {@code nanowheel.h}, which documents it. {@code HeaderTest} keeps the two the same.
 * {@link Library#load} binds the functions. */
public final class Header {
    public static final int NW_ABI_VERSION = 2;
    public static final long NW_NEVER = Long.MAX_VALUE;
    public static final int NW_MAX_TIMERS = 1 << 28;
    public static final int NW_MAX_MAPS = 30_000;
    public static final int NW_MAX_BUCKETS = 64;
    public static final int NW_KEEP = 1;
    public static final int NW_PRECISE = 0;
    public static final int NW_EFFICIENT = 1;
    public static final int NW_SPIN = 2;

    private Header() {}

    /** Gives the layout only: events are read straight from memory, since a structure is read by reflection. */
    @FieldOrder({"id", "token", "deadline_ns"})
    public static final class nw_event extends Structure {
        public long id;
        public long token;
        public long deadline_ns;

        public int offsetOf(String field) {
            return fieldOffset(field);
        }
    }

    @FieldOrder({"size", "precision", "buckets", "spin_ppm"})
    public static final class nw_engine_config extends Structure {
        public int size;
        public int precision;
        public int buckets;
        public int spin_ppm;
    }

    @FieldOrder({"size", "pending", "wakeups", "spin_ns", "margin_ns", "bytes"})
    public static final class nw_engine_stats extends Structure {
        public long size;
        public long pending;
        public long wakeups;
        public long spin_ns;
        public long margin_ns;
        public long bytes;
    }

    public static native int nw_abi_version();

    public static native long nw_nanotime();

    public static native void nw_sleep_until(long deadlineNs);

    public static native int nw_queue_create(long nowNs, PointerByReference queue);

    public static native void nw_queue_destroy(Pointer queue);

    public static native int nw_queue_reserve(Pointer queue, long capacity);

    public static native long nw_queue_schedule(Pointer queue, long deadlineNs, long token, int flags);

    public static native int nw_queue_reschedule(Pointer queue, long id, long deadlineNs);

    public static native int nw_queue_cancel(Pointer queue, long id);

    public static native int nw_queue_deadline(Pointer queue, long id, Pointer deadlineNs);

    public static native int nw_queue_poll(Pointer queue, long nowNs, Pointer events, int capacity);

    public static native int nw_queue_try_poll(Pointer queue, long nowNs, Pointer events, int capacity);

    public static native long nw_queue_next_deadline(Pointer queue);

    public static native long nw_queue_size(Pointer queue);

    public static native long nw_queue_list(Pointer queue, Pointer events, long capacity);

    public static native long nw_queue_snapshot_size(Pointer queue);

    public static native long nw_queue_snapshot(Pointer queue, Pointer bytes, long capacity);

    public static native long nw_queue_restore(Pointer bytes, long size, PointerByReference queue);

    public static native int nw_loop_pacer_create(int spinPpm, PointerByReference pacer);

    public static native void nw_loop_pacer_destroy(Pointer pacer);

    public static native long nw_loop_pacer_before_sleep(Pointer pacer, long deadlineNs);

    public static native int nw_loop_pacer_after_sleep(Pointer pacer);

    public static native int nw_engine_create(nw_engine_config config, PointerByReference engine);

    public static native void nw_engine_close(Pointer engine);

    public static native void nw_engine_destroy(Pointer engine);

    public static native int nw_engine_reserve(Pointer engine, long capacity, int threads);

    public static native long nw_engine_schedule(Pointer engine, long deadlineNs, long token, int flags);

    public static native int nw_engine_reschedule(Pointer engine, long id, long deadlineNs);

    public static native int nw_engine_cancel(Pointer engine, long id);

    public static native int nw_engine_wait(Pointer engine, long untilNs, Pointer events, int capacity);

    public static native int nw_engine_wake(Pointer engine);

    public static native int nw_engine_read_stats(Pointer engine, nw_engine_stats stats);
}
