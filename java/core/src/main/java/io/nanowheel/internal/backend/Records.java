package io.nanowheel.internal.backend;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * An {@code nw_queue}'s records, read in place, so that an id is checked and a timer looked up without a call into C.
 * Only generations are written.
 * The owner keeps the queue alive across each call, and calls {@link #mayMove} before anything that can grow it.
 */
final class Records {
    // The layout of nw_record.
    private static final int RECORD_SHIFT = 5;
    private static final int GENERATION_AT = 4;
    private static final int DEADLINE_AT = 8;
    private static final int TOKEN_AT = 16;

    /** A buffer spans less than 2 GB, so each of these windows has at most 1 GB of records. */
    private static final int WINDOW_SHIFT = 25;

    private static final int WINDOW = 1 << WINDOW_SHIFT;

    private final long queue;
    private ByteBuffer[] windows = {};
    private int spanned;

    /** The records that the windows are known to show. */
    private int visible;

    Records(long queue) {
        this.queue = queue;
    }

    void mayMove() {
        visible = 0;
    }

    /** Brings the windows up to date. The records move only when their number changes. */
    void look() {
        int records = Native.queueRecords(queue);
        if (records != spanned) {
            ByteBuffer[] moved = new ByteBuffer[(records + WINDOW - 1) / WINDOW];
            for (int i = 0; i < moved.length; i++) {
                moved[i] = Native.queueWindow(queue, i * WINDOW, Math.min(records - i * WINDOW, WINDOW))
                        .order(ByteOrder.nativeOrder());
            }
            windows = moved;
            spanned = records;
        }
        visible = records;
    }

    boolean isValid(long id) {
        return isInRange(id) && window(id).getInt(position(id) + GENERATION_AT) == live(id);
    }

    void issue(long id) {
        if (isInRange(id)) {
            window(id).putInt(position(id) + GENERATION_AT, live(id));
        }
    }

    /** Makes an id that was valid stale. Its record may already have gone back to the slab. */
    void revoke(long id) {
        if (window(id).getInt(position(id) + GENERATION_AT) == live(id)) {
            window(id).putInt(position(id) + GENERATION_AT, live(id) + 1);
        }
    }

    /** The valid id of a slot, or 0 if it has none. */
    long idAt(int slot) {
        int generation = isInRange(slot) ? window(slot).getInt(position(slot) + GENERATION_AT) : 0;
        return (generation & 1) == 0 ? 0 : (long) (generation / 2 + 1) << Batch.ID_SHIFT | slot;
    }

    /** Needs a valid id. */
    void describe(long id, long[] event) {
        ByteBuffer window = window(id);
        event[TimerQueue.ID] = id;
        event[TimerQueue.TOKEN] = window.getLong(position(id) + TOKEN_AT);
        event[TimerQueue.DEADLINE] = window.getLong(position(id) + DEADLINE_AT);
    }

    private boolean isInRange(long id) {
        long index = id & ((1L << Batch.ID_SHIFT) - 1);
        if (index >= visible) {
            look();
            return index < visible;
        }
        return true;
    }

    private ByteBuffer window(long id) {
        return windows[(int) id >>> WINDOW_SHIFT];
    }

    private static int position(long id) {
        return ((int) id & (WINDOW - 1)) << RECORD_SHIFT;
    }

    /** Odd, and for an id that was never issued, not one that any record has. */
    private static int live(long id) {
        return (int) (id >>> Batch.ID_SHIFT) * 2 - 1;
    }
}
