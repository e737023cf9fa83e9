package io.nanowheel.bench.peer;

import io.aeron.cluster.PriorityHeapTimerServiceSupplier;
import io.aeron.cluster.WheelTimerServiceSupplier;
import io.nanowheel.aeron.NanowheelTimerServiceSupplier;
import io.nanowheel.bench.trial.Contender;
import java.util.concurrent.TimeUnit;

/** A timer queue with one owner and the caller's clock. Times are nanoseconds. */
public interface OwnedQueue {

    /** Makes a queue, owned by the calling thread, that will hold about {@code pending} timers. */
    static OwnedQueue open(Contender contender, long now, int pending) {
        int spokes = Math.max(1024, Integer.highestOneBit(pending / 8));
        return switch (contender) {
            case POLLED -> new PolledQueue(now);
            case JNA_QUEUE -> new JnaQueue(now);
            // Every spoke is as wide as the fullest, and a millisecond's armings share one: more would take gigabytes.
            case AGRONA -> new AgronaQueue(now, 1 << 20, Math.min(spokes, 4096));
            case AGRONA_FINE -> new AgronaQueue(now, 1 << 14, Math.min(spokes, 1 << 18));
            case AGRONA_4US -> new AgronaQueue(now, 1 << 12, Math.min(spokes, 1 << 20));
            case AGRONA_1US -> new AgronaQueue(now, 1 << 10, Math.min(spokes, 1 << 20));
            case NANOWHEEL_AERON -> new AeronQueue(new NanowheelTimerServiceSupplier());
            case AERON_HEAP -> new AeronQueue(new PriorityHeapTimerServiceSupplier());
            case AERON_WHEEL ->
                new AeronQueue(
                        new WheelTimerServiceSupplier(TimeUnit.NANOSECONDS, now, 1 << 12, Math.min(spokes, 1 << 20)));
            default -> throw new IllegalArgumentException(contender + " is not a queue");
        };
    }

    long schedule(long deadline);

    void cancel(long id);

    /** Returns the timer's id, which is a new one where the library cannot move a timer. */
    long reschedule(long id, long deadline);

    long deadline(long id);

    /** Brings the queue up to {@code now} and returns how many timers fired. */
    int poll(long now);
}
