package io.nanowheel.bench.peer;

import io.aeron.cluster.TimerService;
import io.aeron.cluster.TimerServiceSupplier;
import java.util.concurrent.TimeUnit;

/** A timer service of Aeron Cluster, called as the consensus module calls it. An id is a correlation id. */
final class AeronQueue implements OwnedQueue {
    private final TimerService service;
    private long lastId;

    AeronQueue(TimerServiceSupplier supplier) {
        service = supplier.newInstance(TimeUnit.NANOSECONDS, id -> true);
    }

    @Override
    public long schedule(long deadline) {
        return reschedule(++lastId, deadline);
    }

    @Override
    public void cancel(long id) {
        service.cancelTimerByCorrelationId(id);
    }

    @Override
    public long reschedule(long id, long deadline) {
        service.scheduleTimerForCorrelationId(id, deadline);
        return id;
    }

    @Override
    public long deadline(long id) {
        throw new UnsupportedOperationException("Aeron's timer services cannot look a timer up");
    }

    @Override
    public int poll(long now) {
        int fired = 0;
        int taken;
        do {
            taken = service.poll(now);
            fired += taken;
        } while (taken >= TimerService.POLL_LIMIT);
        return fired;
    }
}
