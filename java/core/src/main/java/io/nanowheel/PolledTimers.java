package io.nanowheel;

import static io.nanowheel.internal.backend.TimerQueue.DEADLINE;
import static io.nanowheel.internal.backend.TimerQueue.ID;
import static io.nanowheel.internal.backend.TimerQueue.TOKEN;

import io.nanowheel.internal.backend.Backends;
import io.nanowheel.internal.backend.TimerQueue;
import io.nanowheel.internal.support.Errors;
import io.nanowheel.internal.support.Nanos;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Timers for an event loop that has its own clock: no thread, no lock and no garbage.
 *
 * <pre>{@code
 * long id = wheel.schedule(now + 5_000_000, orderId);
 * wheel.poll(now, (firedId, token, deadline) -> expire(token), 100);
 * }</pre>
 *
 * <p>The clock is any signed long, best in nanoseconds, and may step back. Timers fire in deadline order, equal deadlines
 * in arming order, and never early. An id is positive and is never issued twice, so a stale one is always refused.
 *
 * <p>It belongs to the thread that created it, until {@link #handOver}. Use by another thread, or after {@link #close}, is
 * an {@link IllegalStateException}.
 */
public final class PolledTimers implements AutoCloseable {
    private final TimerQueue queue;
    private final long maxPending;
    private final long[] event = new long[TimerQueue.EVENT_LONGS];

    /** Null once closed. Handing over publishes all the other fields. */
    private volatile @Nullable Thread owner = Thread.currentThread();

    private long size;
    private boolean busy;

    /** The timer whose handler is running, unless that has armed it again. The queue still has its id. */
    private long firedId;

    private PolledTimers(TimerQueue queue, long maxPending) {
        this.queue = queue;
        this.maxPending = maxPending;
    }

    /**
     * Creates an empty set of timers with no limit.
     *
     * @param now the caller's clock
     * @return the timers, owned by the calling thread
     */
    public static PolledTimers create(long now) {
        return builder().build(now);
    }

    /** {@return a builder with no capacity and no limit} */
    public static Builder builder() {
        return new Builder();
    }

    /**
     * Arms a timer. One armed from a handler waits for the next poll.
     *
     * @param deadline when it is due
     * @param token any value, for the handler
     * @return its id
     * @throws TimerLimitException at {@code maxPending}, or out of native memory
     */
    public long schedule(long deadline, long token) {
        requireOwner();
        requireRoom();
        long id = queue.schedule(deadline, token);
        size++;
        return id;
    }

    /**
     * Moves a timer either way, as a new arming with the same id. A handler may do so for the id that it was given.
     *
     * @param id the timer
     * @param deadline when it is now due
     * @return false if the id is stale
     * @throws TimerLimitException if a handler arms its own id again after filling its place up to {@code maxPending}
     */
    public boolean reschedule(long id, long deadline) {
        requireOwner();
        if (id == firedId && id != 0) {
            requireRoom();
            firedId = 0;
            size++;
        }
        return queue.reschedule(id, deadline);
    }

    /**
     * Removes a timer, even one that is due in the poll that is running.
     *
     * @param id the timer
     * @return false if the id is stale, as it is from the time that its handler starts
     */
    public boolean cancel(long id) {
        requireOwner();
        boolean cancelled = id != firedId && queue.cancel(id);
        size -= cancelled ? 1 : 0;
        return cancelled;
    }

    /**
     * Looks a timer up.
     *
     * @param id the timer
     * @return its deadline, or {@link Long#MAX_VALUE} (never) if the id is stale
     */
    public long deadline(long id) {
        requireOwner();
        return id == firedId ? Nanos.NEVER : queue.deadline(id, Nanos.NEVER);
    }

    /**
     * Fires due timers, however far the clock has jumped. Before {@link #nextDeadline} it makes no native call. If a
     * handler throws, that comes out of here and every other timer stays pending.
     *
     * @param now the caller's clock
     * @param handler may schedule, reschedule, cancel and close, but not poll
     * @param limit the most timers to fire, zero or more
     * @return how many fired
     */
    public int poll(long now, Handler handler, int limit) {
        requireIdleOwner();
        Objects.requireNonNull(handler, "handler");
        Ranges.atLeast("limit", limit, 0);
        return now < queue.nextDeadline() ? 0 : fire(now, handler, limit);
    }

    private int fire(long now, Handler handler, int limit) {
        int fired = 0;
        busy = true;
        try {
            while (fired < limit && owner != null && queue.nextInRound(now, firedId, event)) {
                firedId = event[ID];
                size--;
                fired++;
                handler.onTimer(firedId, event[TOKEN], event[DEADLINE]);
            }
        } finally {
            long doneId = firedId;
            firedId = 0;
            busy = false;
            if (owner != null) {
                queue.endRound(doneId);
            }
        }
        return fired;
    }

    /**
     * Says when to poll next. It can be earlier than any timer, after a cancel or when there is sorting to do; polling then
     * always makes progress.
     *
     * @return a time no later than the earliest timer, or {@link Long#MAX_VALUE} if there is none
     */
    public long nextDeadline() {
        requireOwner();
        return size == 0 ? Nanos.NEVER : queue.nextDeadline();
    }

    /**
     * Says how long to wait. Round up when converting: {@code Selector.select(0)} blocks for ever.
     *
     * @param now the caller's clock
     * @return the time until {@link #nextDeadline}: never negative, and {@link Long#MAX_VALUE} if there is no timer
     */
    public long delayNanos(long now) {
        return Nanos.until(now, nextDeadline());
    }

    /** {@return how many timers are pending} */
    public long size() {
        requireOwner();
        return size;
    }

    /**
     * Visits every pending timer, in no particular order.
     *
     * @param visitor may cancel and reschedule; timers that it schedules may or may not be visited
     */
    public void forEach(Handler visitor) {
        requireOwner();
        Objects.requireNonNull(visitor, "visitor");
        for (int from = queue.scan(0, event);
                from != 0;
                from = owner == Thread.currentThread() ? queue.scan(from, event) : 0) {
            visitor.onTimer(event[ID], event[TOKEN], event[DEADLINE]);
        }
    }

    /**
     * Gives these timers to another thread, which sees everything done so far. Not from a handler.
     *
     * @param newOwner the only thread that may use them from now on
     */
    public void handOver(Thread newOwner) {
        requireIdleOwner();
        owner = Objects.requireNonNull(newOwner, "newOwner");
    }

    /** Drops the timers and frees their memory, as collecting this object would. Idempotent. */
    @Override
    public void close() {
        if (owner != null) {
            requireOwner();
            owner = null;
            queue.close();
        }
    }

    private void requireRoom() {
        if (size >= maxPending) {
            throw Errors.maxPending(maxPending);
        }
    }

    private void requireOwner() {
        Thread allowed = owner;
        if (allowed != Thread.currentThread()) {
            throw allowed == null
                    ? Errors.closed()
                    : new IllegalStateException("these timers belong to the thread '" + allowed.getName()
                            + "', which must call handOver before another can use them");
        }
    }

    private void requireIdleOwner() {
        requireOwner();
        if (busy) {
            throw new IllegalStateException("a handler cannot poll these timers or hand them over");
        }
    }

    /** Is told of one timer. */
    @FunctionalInterface
    public interface Handler {
        /**
         * Handles a timer.
         *
         * @param id what {@link #schedule} returned
         * @param token what it was given
         * @param deadline when the timer is or was due
         */
        void onTimer(long id, long token, long deadline);
    }

    /** The settings of a {@link PolledTimers}. A value out of range is an {@link IllegalArgumentException} at once. */
    public static final class Builder {
        private long capacity;
        private long maxPending = Long.MAX_VALUE;

        private Builder() {}

        /**
         * Allocates, touches and keeps native memory, so that none is allocated below this size. It is not a limit.
         *
         * @param timers from 0 to 2<sup>28</sup>, at about 52 bytes each
         * @return this builder
         */
        public Builder capacity(long timers) {
            capacity = Ranges.capacity(timers);
            return this;
        }

        /**
         * Limits the pending timers. Past it, arming throws {@link TimerLimitException}.
         *
         * @param timers at least 1
         * @return this builder
         */
        public Builder maxPending(long timers) {
            maxPending = Ranges.maxPending(timers);
            return this;
        }

        /**
         * Creates the timers.
         *
         * @param now the caller's clock
         * @return the timers, owned by the calling thread
         * @throws TimerLimitException if the capacity cannot be had
         */
        public PolledTimers build(long now) {
            TimerQueue queue = Backends.get().newQueue(now);
            try {
                queue.reserve(capacity);
            } catch (TimerLimitException e) {
                queue.close();
                throw e;
            }
            return new PolledTimers(queue, maxPending);
        }
    }
}
