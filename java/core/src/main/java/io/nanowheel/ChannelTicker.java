package io.nanowheel;

import io.nanowheel.internal.channel.LazyTimer;
import io.nanowheel.internal.support.Nanos;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * A ticker that delivers due times on a channel that holds one. A slow reader gets the oldest tick, and then the next grid
 * point after that read. It counts against no limit, and is collected when abandoned. Thread-safe.
 */
public final class ChannelTicker implements Ticker {
    private final LazyTimer timer;
    private final TimerChannel channel;

    ChannelTicker(LazyTimer timer) {
        this.timer = timer;
        channel = new TimerChannel(timer);
    }

    /** {@return the channel, which is the same across resets} */
    public TimerChannel channel() {
        return channel;
    }

    @Override
    public boolean stop() {
        return timer.stop();
    }

    /** The same as {@link #stop}, since there is no handler to wait for. */
    @Override
    public boolean stopAndAwait() {
        return stop();
    }

    @Override
    public void reset(long period, TimeUnit unit) {
        resetAt(Nanos.after(timer.now(), unit.toNanos(period)), period, unit);
    }

    @Override
    public void resetAt(long first, long period, TimeUnit unit) {
        timer.arm(first, Nanos.requirePeriod(unit.toNanos(period)));
    }

    @Override
    public boolean isPending() {
        return timer.isPending();
    }

    /** A tick that is due and has not been received is still pending, so this may be in the past. */
    @Override
    public long deadline() {
        return timer.deadline();
    }

    @Override
    public Duration remaining() {
        return timer.remaining();
    }
}
