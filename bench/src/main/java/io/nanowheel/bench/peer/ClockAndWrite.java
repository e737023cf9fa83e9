package io.nanowheel.bench.peer;

import java.util.concurrent.atomic.AtomicLong;

/** No queue and no firing, for scale: what the harness, one clock read and one atomic write cost. */
final class ClockAndWrite implements Peer {
    private static final long STOPPED = Long.MAX_VALUE;

    @Override
    public Object arm(long delay, Task task) {
        return new AtomicLong(System.nanoTime() + delay);
    }

    @Override
    public void stop(Object handle) {
        ((AtomicLong) handle).getAndSet(STOPPED);
    }

    @Override
    public Object reset(Object handle, long delay, Task task) {
        ((AtomicLong) handle).getAndSet(System.nanoTime() + delay);
        return handle;
    }
}
