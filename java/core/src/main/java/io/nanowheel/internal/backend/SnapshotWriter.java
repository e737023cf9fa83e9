package io.nanowheel.internal.backend;

import static io.nanowheel.internal.backend.SnapshotFormat.BLOCK;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.CRC32;

/** Writes a queue of either back end to a stream, a block at a time. */
public final class SnapshotWriter {
    private final byte[] buffer = new byte[SnapshotFormat.BLOCK_BYTES];
    private final ByteBuffer block = ByteBuffer.wrap(buffer).order(ByteOrder.LITTLE_ENDIAN);
    private final CRC32 checksum = new CRC32();
    private final OutputStream out;

    private SnapshotWriter(OutputStream out) {
        this.out = out;
    }

    /** Writes a queue that is between rounds and has this many timers. The stream must leave the queue alone. */
    public static void write(TimerQueue queue, int timers, OutputStream out) throws IOException {
        long[] ids = new long[timers];
        queue.list(ids);
        int slots = queue.slots();
        SnapshotWriter writer = new SnapshotWriter(out);
        writer.writeHeader(queue.clock(), slots, timers);
        writer.writeGenerations(queue, slots);
        writer.writeTimers(queue, ids);
        writer.writeChecksum();
    }

    private void writeHeader(long clock, int slots, int timers) throws IOException {
        block.putInt(SnapshotFormat.MAGIC).putInt(SnapshotFormat.VERSION);
        block.putLong(clock).putInt(slots).putInt(timers);
        writeBlock();
        writeChecksum();
    }

    private void writeGenerations(TimerQueue queue, int slots) throws IOException {
        int[] generations = new int[BLOCK];
        for (int first = 0; first < slots; first += BLOCK) {
            int count = Math.min(BLOCK, slots - first);
            queue.generations(first, generations, count);
            for (int i = 0; i < count; i++) {
                block.putInt(generations[i]);
            }
            writeBlock();
        }
    }

    private void writeTimers(TimerQueue queue, long[] ids) throws IOException {
        long[] event = new long[TimerQueue.EVENT_LONGS];
        for (long id : ids) {
            if (!block.hasRemaining()) {
                writeBlock();
            }
            queue.describe(id, event);
            block.putInt(Batch.indexOf(id)).putLong(event[TimerQueue.DEADLINE]).putLong(event[TimerQueue.TOKEN]);
        }
        writeBlock();
    }

    /** Writes the checksum of all that was written since the last one. */
    private void writeChecksum() throws IOException {
        block.putInt((int) checksum.getValue());
        writeBlock();
        checksum.reset();
    }

    private void writeBlock() throws IOException {
        checksum.update(buffer, 0, block.position());
        out.write(buffer, 0, block.position());
        block.clear();
    }
}
