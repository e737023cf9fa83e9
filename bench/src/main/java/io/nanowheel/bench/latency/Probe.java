package io.nanowheel.bench.latency;

import io.nanowheel.bench.child.Park;
import io.nanowheel.bench.peer.Peer;
import io.nanowheel.bench.peer.Task;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.function.LongConsumer;

/**
 * Takes one sample for each deadline of a schedule. The deadlines are dealt out to lanes, and each lane's callback arms
 * that lane's next, so the probe has no thread and allocates nothing. A stall makes samples late and never skips one.
 */
final class Probe {
    /**
     * A lane's last callback arms a timer too, this much later, so that every sample pays for an arming. Were these all
     * due at once, they would crowd one spoke of a peer's wheel.
     */
    private static final long AFTER_THE_END = 10_000_000_000L;

    private final long[] offsets;
    private final long[] lateness;
    private final CountDownLatch remaining;

    Probe(long[] offsets) {
        this.offsets = offsets;
        lateness = new long[offsets.length];
        remaining = new CountDownLatch(offsets.length);
    }

    void arm(Peer peer, long start, int lanes) {
        for (int first = 0; first < Math.min(lanes, offsets.length); first++) {
            Lane lane = new Lane(start, first, lanes);
            lane.armAt = peer.repeater(lane);
            lane.armAt.accept(start + offsets[first]);
        }
    }

    /** Takes the samples from one ticker instead. The schedule must be the ticker's grid. */
    void tick(Peer peer, long start, long period) {
        peer.tick(start + offsets[0], period, new Lane(start, 0, 1));
    }

    /** Takes the samples from rooms that tick in turn, each in its own scope, and work for a step after each tick. */
    void tickRooms(Peer peer, long start, long gap, int rooms, long step) {
        for (int room = 0; room < Math.min(rooms, offsets.length); room++) {
            Lane lane = new Lane(start, room, rooms);
            peer.scope().tick(start + offsets[room], gap * rooms, () -> {
                lane.run();
                Park.spin(step);
            });
        }
    }

    /** Waits for every sample, and returns all but the first {@code unmeasured}. */
    long[] await(int unmeasured) throws InterruptedException {
        remaining.await();
        return Arrays.copyOfRange(lateness, unmeasured, lateness.length);
    }

    private final class Lane implements Task {
        private final long start;
        private final int stride;
        private int next;
        private LongConsumer armAt = deadline -> {};

        Lane(long start, int first, int stride) {
            this.start = start;
            this.next = first;
            this.stride = stride;
        }

        @Override
        public void run() {
            long now = System.nanoTime();
            if (next >= offsets.length) {
                return;
            }
            long deadline = start + offsets[next];
            lateness[next] = now - deadline;
            next += stride;
            armAt.accept(next < offsets.length ? start + offsets[next] : deadline + AFTER_THE_END);
            remaining.countDown();
        }
    }
}
