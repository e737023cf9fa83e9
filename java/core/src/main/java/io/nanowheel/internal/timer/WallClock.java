package io.nanowheel.internal.timer;

import io.nanowheel.Timer;
import io.nanowheel.internal.support.Nanos;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Timers for wall-clock times. All convert through one anchor, so equal instants get equal deadlines. While any is
 * pending, a ticker looks for a step of the wall clock, and then moves them all. The monitor guards that ticker.
 */
public final class WallClock {
    private static final long WATCH_MILLIS = 500;
    private static final long LONGEST_SECONDS = Long.MAX_VALUE / 1_000_000_000 - 1;
    private static final long QUICK_READ_NANOS = 10_000;

    private static final long RETRY_NANOS = 1_000_000;

    private record Anchor(Instant instant, long nanos) {}

    private final Owner owner;
    private final InstantSource source;
    private final long leastStep;
    private final @Nullable Supplier<Home> alarms;
    private final AtomicLong pending = new AtomicLong();
    private final AtomicReference<@Nullable Anchor> anchor = new AtomicReference<>();
    private volatile @Nullable FuncTicker watch;

    /**
     * Follows a wall clock.
     *
     * @param leastStep a difference between the clocks of this much or less is noise
     * @param alarms where the watching ticker runs; null for a source that calls {@link #followSteps} itself
     */
    public WallClock(Owner owner, InstantSource source, long leastStep, @Nullable Supplier<Home> alarms) {
        this.owner = owner;
        this.source = source;
        this.leastStep = leastStep;
        this.alarms = alarms;
    }

    public Timer at(Home home, Instant instant, Runnable task) {
        WallTimer timer = new WallTimer(home, task, this, Objects.requireNonNull(instant, "instant"));
        followSteps();
        Anchor used = anchor.get();
        pending.incrementAndGet();
        try {
            if (watch == null && alarms != null) {
                startWatching(alarms.get());
            }
            timer.armAt(deadlineOf(instant), 0, true);
        } catch (RuntimeException | Error refused) {
            timer.left();
            throw refused;
        }
        if (!Objects.equals(anchor.get(), used)) { // a step, whose walk may have missed this timer
            timer.followClock();
        }
        return timer;
    }

    void countOut() {
        pending.decrementAndGet();
    }

    private synchronized void startWatching(Home home) {
        if (watch == null) {
            FuncTicker ticker = new FuncTicker(home, 0, (due, missed) -> tick());
            ticker.reset(WATCH_MILLIS, TimeUnit.MILLISECONDS);
            watch = ticker;
        }
    }

    /** An arming thread counts its timer and then reads {@link #watch}. This does the reverse, so one sees the other. */
    private void tick() {
        followSteps();
        synchronized (this) {
            FuncTicker ticker = watch;
            watch = null;
            if (pending.get() > 0) {
                watch = ticker;
            } else if (ticker != null) {
                ticker.stop();
            }
        }
    }

    public void followSteps() {
        Anchor known = anchor.get();
        Anchor fresh = measure();
        if (known != null && distance(deadlineOf(fresh.instant), fresh.nanos) <= leastStep) {
            return;
        }
        if (anchor.compareAndSet(known, fresh) && pending.get() > 0) {
            owner.forEach(entry -> {
                if (entry instanceof WallTimer) {
                    entry.followClock();
                }
            });
        }
    }

    private static long distance(long a, long b) {
        return Nanos.until(Math.min(a, b), Math.max(a, b));
    }

    /** Reads both clocks, again if the thread was held up between them. Any error makes deadlines late, not early. */
    private Anchor measure() {
        for (int tries = 1; ; tries++) {
            long before = owner.time.now();
            Anchor read = new Anchor(source.instant(), owner.time.now());
            if (read.nanos - before < QUICK_READ_NANOS || tries == 5) {
                return read;
            }
        }
    }

    long deadlineOf(Instant instant) {
        Anchor from = Objects.requireNonNull(anchor.get());
        return Nanos.plus(from.nanos, between(from.instant, instant));
    }

    /** Reading the wall clock allocates. On a full heap the answer is "not yet", so the timer is looked at again. */
    long nanosUntil(Instant instant) {
        try {
            return between(source.instant(), instant);
        } catch (OutOfMemoryError e) {
            return RETRY_NANOS;
        }
    }

    /** Saturates. */
    private static long between(Instant from, Instant to) {
        long seconds = to.getEpochSecond() - from.getEpochSecond();
        if (Math.abs(seconds) > LONGEST_SECONDS) {
            return seconds > 0 ? Nanos.NEVER : -Long.MAX_VALUE;
        }
        return seconds * 1_000_000_000 + (to.getNano() - from.getNano());
    }
}
