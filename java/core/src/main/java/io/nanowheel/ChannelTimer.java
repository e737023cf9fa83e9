package io.nanowheel;

import io.nanowheel.internal.channel.LazyTimer;
import io.nanowheel.internal.support.Nanos;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * A timer that delivers its due time on a channel. It costs the engine nothing while no thread waits on it, counts against
 * no limit, and is collected when abandoned. Thread-safe.
 */
public final class ChannelTimer implements Timer {
    private final LazyTimer timer;
    private final TimerChannel channel;

    ChannelTimer(LazyTimer timer) {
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

    /** The same as {@link #stop}, since there is no callback to wait for. */
    @Override
    public boolean stopAndAwait() {
        return stop();
    }

    @Override
    public boolean reset(long delay, TimeUnit unit) {
        return resetAt(Nanos.after(timer.now(), unit.toNanos(delay)));
    }

    @Override
    public boolean resetAt(long deadline) {
        return timer.arm(deadline, 0);
    }

    @Override
    public boolean isPending() {
        return timer.isPending();
    }

    /** A value that is due and has not been received is still pending, so this may be in the past. */
    @Override
    public long deadline() {
        return timer.deadline();
    }

    @Override
    public Duration remaining() {
        return timer.remaining();
    }
}
