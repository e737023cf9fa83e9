package io.nanowheel;

import io.nanowheel.internal.channel.LazyTimer;
import java.util.OptionalLong;

/**
 * Where a {@link ChannelTimer} or {@link ChannelTicker} delivers its due times. Each goes to one receiver, the one
 * that has waited longest, and none outlives a stop or a reset, so nobody ever drains it. Thread-safe.
 */
public final class TimerChannel {
    final LazyTimer timer;

    TimerChannel(LazyTimer timer) {
        this.timer = timer;
    }

    /**
     * Blocks until a value is due, with the precision and the costs of {@link Timers#sleep(java.time.Duration)}. On a
     * stopped timer it blocks until a reset.
     *
     * @return the time at which it was due
     * @throws InterruptedException if the thread is interrupted
     * @throws IllegalStateException if the engine is closed, before or during the wait
     */
    public long receive() throws InterruptedException {
        return timer.receive();
    }

    /**
     * Receives without blocking. It allocates its result, which a {@link Select} with a default avoids.
     *
     * @return the time at which a value was due, or empty if none is
     * @throws IllegalStateException if the engine is closed
     */
    public OptionalLong tryReceive() {
        long due = timer.take();
        return due == LazyTimer.NOTHING ? OptionalLong.empty() : OptionalLong.of(due);
    }
}
