package io.nanowheel.internal.backend;

import static io.nanowheel.internal.backend.SnapshotFormat.BLOCK;
import static io.nanowheel.internal.backend.SnapshotFormat.FIRED;
import static io.nanowheel.internal.backend.SnapshotFormat.KEPT;
import static io.nanowheel.internal.backend.SnapshotFormat.VERSION;
import static io.nanowheel.internal.backend.TimerQueue.EVENT_LONGS;
import static io.nanowheel.internal.backend.TimerQueue.MAX_TIMERS;

import io.nanowheel.internal.support.Nanos;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;

/**
 * Reads one snapshot from a stream, and not a byte more. Nothing is allocated on the word of a count: the queue grows a
 * block at a time, as the bytes arrive, so the memory that any input can claim is in proportion to its length.
 */
public final class SnapshotReader {
    private final byte[] buffer = new byte[SnapshotFormat.BLOCK_BYTES];
    private final ByteBuffer block = ByteBuffer.wrap(buffer).order(ByteOrder.LITTLE_ENDIAN);
    private final CRC32 checksum = new CRC32();
    private final InputStream in;
    private final long clock;
    private final int slots;
    private final int timers;
    private long bytesRead;

    /** Reads and checks the header. */
    public SnapshotReader(InputStream in) throws IOException {
        this.in = in;
        read(Integer.BYTES);
        require(block.getInt() == SnapshotFormat.MAGIC, "it does not begin with NWTS, so it may be no snapshot at all");
        read(SnapshotFormat.HEADER_BYTES - Integer.BYTES);
        long version = Integer.toUnsignedLong(block.getInt());
        clock = block.getLong();
        slots = block.getInt();
        timers = block.getInt();
        readChecksum("its header does not match its checksum");
        if (version > VERSION) {
            throw new IOException("the timer snapshot is of a later version, " + version
                    + ", than this Nanowheel reads, which is " + VERSION);
        }
        require(version > 0, "its version is 0");
        require(0 <= timers && timers <= slots && slots <= MAX_TIMERS, "its counts are out of range");
    }

    public long clock() {
        return clock;
    }

    public int timers() {
        return timers;
    }

    /** Reads the rest into a new queue, which the caller must close if this throws. */
    public void readInto(TimerQueue queue) throws IOException {
        readGenerations(queue);
        readTimers(queue);
        readChecksum("its timers do not match their checksum");
        queue.finishRestoring();
    }

    private void readGenerations(TimerQueue queue) throws IOException {
        int[] generations = new int[BLOCK];
        for (int left = slots; left > 0; left -= BLOCK) {
            int count = Math.min(left, BLOCK);
            read(count * Integer.BYTES);
            for (int i = 0; i < count; i++) {
                int generation = block.getInt();
                require(generation >= 0 && generation <= TimerQueue.LAST_GENERATION, "a generation is out of range");
                generations[i] = generation;
            }
            queue.restoreSlots(generations, count);
        }
    }

    private void readTimers(TimerQueue queue) throws IOException {
        long[] events = new long[BLOCK * EVENT_LONGS];
        for (int left = timers; left > 0; left -= BLOCK) {
            int count = Math.min(left, BLOCK);
            read(count * SnapshotFormat.TIMER_BYTES);
            for (int at = 0; at < count * EVENT_LONGS; at += EVENT_LONGS) {
                decodeTimer(events, at);
            }
            require(queue.restoreTimers(events, count), "a timer's slot is another's, or never issued an id");
        }
    }

    /** A timer that C kept after it fired has a valid id and nothing to fire, as one that is due never has here. */
    private void decodeTimer(long[] events, int at) throws IOException {
        int slotAndFlags = block.getInt();
        int slot = slotAndFlags & (MAX_TIMERS - 1);
        int flags = slotAndFlags - slot;
        require(slot < slots, "a timer's slot is out of range");
        require(flags == 0 || flags == KEPT || flags == (KEPT | FIRED), "a timer has unknown flags");
        long deadline = block.getLong();
        events[at + TimerQueue.ID] = slot;
        events[at + TimerQueue.DEADLINE] = (flags & FIRED) == 0 ? deadline : Nanos.NEVER;
        events[at + TimerQueue.TOKEN] = block.getLong();
    }

    /** Checks all that was read since the last checksum. */
    private void readChecksum(String otherwise) throws IOException {
        int expected = (int) checksum.getValue();
        read(Integer.BYTES);
        require(block.getInt() == expected, otherwise);
        checksum.reset();
    }

    private void read(int bytes) throws IOException {
        int count = in.readNBytes(buffer, 0, bytes);
        bytesRead += count;
        if (count < bytes) {
            throw new EOFException("the timer snapshot is cut short after " + bytesRead + " bytes");
        }
        checksum.update(buffer, 0, bytes);
        block.clear();
    }

    private static void require(boolean sound, String otherwise) throws IOException {
        if (!sound) {
            throw new IOException("the timer snapshot is damaged: " + otherwise);
        }
    }
}
