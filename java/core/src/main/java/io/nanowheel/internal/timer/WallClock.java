package io.nanowheel.internal.timer;

import io.nanowheel.Timer;
import io.nanowheel.internal.support.Nanos;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Timers for wall-clock times. All convert through one anchor, so equal instants get equal deadlines. While any is
 * pending, the watchdog looks for a step of the wall clock, and then moves them all.
 */
public final class WallClock {
    public static final long WATCH_NANOS = 500_000_000;

    private static final long LONGEST_SECONDS = Long.MAX_VALUE / 1_000_000_000 - 1;
    private static final long RETRY_NANOS = 1_000_000;

    /** Both clocks are read again, up to {@link #READS} times, while that takes longer than this. */
    private static final long QUICK_READ_NANOS = 500;

    private static final int READS = 8;

    /** Among many pending timers, an arming looks for a step no more often than this. */
    private static final long FRESH_NANOS = 10_000_000;

    /** The wall clock showed this instant at this time on the engine's, or up to {@code error} before it. */
    private record Anchor(Instant instant, long nanos, long error) {}

    private final Owner owner;
    private final InstantSource source;
    private final long leastStep;
    private final Runnable watch;
    private final AtomicLong pending = new AtomicLong();
    private final AtomicReference<@Nullable Anchor> anchor = new AtomicReference<>();
    private volatile long lookedAt;

    /** Whether somebody will call {@link #review} in time. */
    private volatile boolean watched;

    /**
     * Follows a wall clock.
     *
     * @param leastStep a difference between the clocks of this much or less is not worth moving pending timers for
     * @param watch has a thread call {@link #review} soon, and from then on when that says
     */
    public WallClock(Owner owner, InstantSource source, long leastStep, Runnable watch) {
        this.owner = owner;
        this.source = source;
        this.leastStep = leastStep;
        this.watch = watch;
    }

    public Timer at(Home home, Instant instant, Runnable task) {
        WallTimer timer = new WallTimer(home, task, this, Objects.requireNonNull(instant, "instant"));
        if (pending.get() == 0 || owner.time.now() - lookedAt > FRESH_NANOS) {
            followSteps();
        }
        pending.incrementAndGet();
        Anchor used = anchor.get();
        try {
            Arming.at(timer, home.instants(), deadlineOf(instant), WallTimer.FOR_INSTANT, true);
        } catch (RuntimeException | Error refused) {
            timer.left();
            throw refused;
        }
        if (!timer.isPending()) {
            timer.left();
        } else if (!Objects.equals(anchor.get(), used)) { // a step, whose walk may have missed this timer
            timer.followClock();
        }
        if (!watched) {
            watch.run();
        }
        return timer;
    }

    long pending() {
        return pending.get();
    }

    void countOut() {
        pending.decrementAndGet();
    }

    /**
     * Looks for a step if it is time to, and returns when to call again. An arming thread counts its timer and then reads
     * {@link #watched}. This does the reverse, so one sees the other.
     */
    public long review(long now) {
        if (now - lookedAt >= WATCH_NANOS) {
            watched = false;
            if (pending.get() == 0) {
                return Nanos.NEVER;
            }
            followSteps();
        }
        watched = true;
        return lookedAt + WATCH_NANOS;
    }

    /** Linux slews both clocks alike, so any difference beyond the error of reading them is a step. */
    public void followSteps() {
        Anchor known = anchor.get();
        Anchor fresh = measure();
        lookedAt = fresh.nanos;
        if (known != null) {
            long expected = deadlineOf(fresh.instant);
            long off = Math.max(Nanos.until(fresh.nanos, expected), Nanos.until(expected, fresh.nanos - fresh.error));
            if (off <= (pending.get() > 0 ? leastStep : 0)) {
                return;
            }
        }
        if (anchor.compareAndSet(known, fresh) && pending.get() > 0) {
            owner.forEach(entry -> {
                if (entry instanceof WallTimer) {
                    entry.followClock();
                }
            });
        }
    }

    /** The time on the engine's clock at which the wall clock will show an instant, unless it is stepped. */
    public long freshDeadlineOf(Instant instant) {
        Anchor fresh = measure();
        return Nanos.plus(fresh.nanos, between(fresh.instant, instant));
    }

    /** Reads both clocks, and keeps the quickest of several tries. Any error makes deadlines late, not early. */
    private Anchor measure() {
        Anchor best = null;
        for (int reads = 0; best == null || (best.error > QUICK_READ_NANOS && reads < READS); reads++) {
            long before = owner.time.now();
            Instant instant = source.instant();
            long after = owner.time.now();
            if (best == null || after - before < best.error) {
                best = new Anchor(instant, after, after - before);
            }
        }
        return best;
    }

    long deadlineOf(Instant instant) {
        Anchor from = Objects.requireNonNull(anchor.get());
        return Nanos.plus(from.nanos, between(from.instant, instant));
    }

    /** Whether an instant will have come by a time that is near, as far as one reading of each clock can tell. */
    boolean agrees(Instant instant, long time) {
        long left = Nanos.until(owner.time.now(), time);
        return nanosUntil(instant) <= left;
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
