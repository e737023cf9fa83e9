package io.nanowheel.aeron;

import io.aeron.cluster.TimerService;
import io.nanowheel.PolledTimers;
import java.util.concurrent.TimeUnit;
import org.agrona.collections.Long2LongHashMap;

/**
 * A timer's token is its correlation id. Aeron uses a service from one thread at a time, but builds it on one thread and may
 * start it and run it on others, so the timers are released at the end of each of its calls.
 */
final class PolledTimerService implements TimerService {
    private static final long NO_TIMER = 0;

    private final Long2LongHashMap timerByCorrelationId = new Long2LongHashMap(NO_TIMER);
    private final PolledTimers.TryHandler offer = this::offer;
    private final PolledTimers timers;
    private final TimerHandler handler;
    private final TimeUnit unit;

    /** True while the handler runs. A call that it makes must not release the timers. */
    private boolean polling;

    PolledTimerService(PolledTimers.Builder settings, TimeUnit unit, TimerHandler handler) {
        this.handler = handler;
        this.unit = unit;
        timers = settings.build(0);
        timers.release();
    }

    @Override
    public int poll(long now) {
        polling = true;
        try {
            return timers.tryPoll(unit.toNanos(now), offer, POLL_LIMIT);
        } finally {
            polling = false;
            release();
        }
    }

    private boolean offer(long id, long correlationId, long deadline) {
        boolean taken = handler.onTimerEvent(correlationId);
        // The handler may have scheduled the correlation id again, and that timer is to stay.
        if (taken && timerByCorrelationId.get(correlationId) == id) {
            timerByCorrelationId.remove(correlationId);
        }
        return taken;
    }

    @Override
    public void scheduleTimerForCorrelationId(long correlationId, long deadline) {
        try {
            long id = timers.schedule(unit.toNanos(deadline), correlationId);
            timers.cancel(timerByCorrelationId.put(correlationId, id));
        } finally {
            release();
        }
    }

    @Override
    public boolean cancelTimerByCorrelationId(long correlationId) {
        boolean cancelled = timers.cancel(timerByCorrelationId.remove(correlationId));
        release();
        return cancelled;
    }

    /** Aeron schedules the timers again in the order that they are written, which restores the order of ties. */
    @Override
    public void snapshot(TimerSnapshotTaker taker) {
        try {
            timers.forEachInOrder(
                    (id, correlationId, deadline) -> taker.snapshotTimer(correlationId, inUnit(deadline)));
        } finally {
            release();
        }
    }

    /** A deadline beyond the range of nanoseconds, which ends in the year 2262, has become never, and stays so. */
    private long inUnit(long nanos) {
        return nanos == Long.MAX_VALUE || nanos == Long.MIN_VALUE ? nanos : unit.convert(nanos, TimeUnit.NANOSECONDS);
    }

    /** There is nothing to do, since polling catches up over any jump of the clock. */
    @Override
    public void currentTime(long now) {}

    private void release() {
        if (!polling) {
            timers.release();
        }
    }
}
