package io.nanowheel.internal.engine;

import io.nanowheel.Timer;
import io.nanowheel.internal.backend.LeafLock;
import io.nanowheel.internal.support.Nanos;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Timers for wall-clock times. All convert through one anchor, so equal instants get equal deadlines. While any is
 * pending, one alarm looks for a step of the wall clock and moves them all. The monitor guards the anchor and the
 * watch, and is never taken under a shard's lock.
 */
public final class WallClock {
    private static final long WATCH_MILLIS = 500;
    private static final long STEP_NANOS = 1_000_000;
    private static final long LONGEST_SECONDS = Long.MAX_VALUE / 1_000_000_000 - 1;

    private record Anchor(Instant instant, long nanos) {}

    private final Engine engine;
    private final InstantSource source;
    private final LeafLock pendingLock = new LeafLock();
    private final Set<WallTimer> pending = new LinkedHashSet<>();
    private volatile @Nullable Anchor anchor;
    private @Nullable FuncTicker watch;
    private int arming;

    WallClock(Engine engine, InstantSource source) {
        this.engine = engine;
        this.source = source;
    }

    public Timer at(Home home, Instant instant, Runnable task) {
        WallTimer timer = new WallTimer(home, task, this, Objects.requireNonNull(instant, "instant"));
        followSteps();
        startWatching();
        try {
            timer.resetAt(deadlineOf(instant));
        } finally {
            synchronized (this) {
                arming--;
            }
        }
        timer.follow(); // in case of a step before it was listed
        return timer;
    }

    /** A virtual clock reports its steps, so it needs no watch. */
    private synchronized void startWatching() {
        if (watch == null && engine.virtualTime == null) {
            FuncTicker ticker = new FuncTicker(engine.alarms().home(), 0, (due, missed) -> tick());
            ticker.reset(WATCH_MILLIS, TimeUnit.MILLISECONDS);
            watch = ticker;
        }
        arming++;
    }

    private void tick() {
        followSteps();
        synchronized (this) {
            if (watch != null && arming == 0 && pendingLock.read(pending::isEmpty)) {
                watch.stop();
                watch = null;
            }
        }
    }

    void followSteps() {
        List<WallTimer> moved;
        synchronized (this) {
            Anchor fresh = measure();
            long tolerance = engine.virtualTime == null ? STEP_NANOS : 0;
            if (anchor != null && distance(deadlineOf(fresh.instant), fresh.nanos) <= tolerance) {
                return;
            }
            anchor = fresh;
            moved = pendingLock.read(() -> List.copyOf(pending));
        }
        moved.forEach(WallTimer::follow);
    }

    private static long distance(long a, long b) {
        return Nanos.until(Math.min(a, b), Math.max(a, b));
    }

    /** Reads both clocks, again if the thread was held up between them. Any error makes deadlines late, not early. */
    private Anchor measure() {
        for (int tries = 1; ; tries++) {
            long before = engine.now();
            Anchor read = new Anchor(source.instant(), engine.now());
            if (read.nanos - before < STEP_NANOS / 100 || tries == 5) {
                return read;
            }
        }
    }

    long deadlineOf(Instant instant) {
        Anchor from = Objects.requireNonNull(anchor);
        long offset = between(from.instant, instant);
        return offset >= 0 ? Nanos.after(from.nanos, offset) : Math.max(from.nanos, Long.MIN_VALUE - offset) + offset;
    }

    long nanosUntil(Instant instant) {
        return between(source.instant(), instant);
    }

    /** Saturates, and spares {@link Duration#between} its slow path. */
    private static long between(Instant from, Instant to) {
        long seconds = to.getEpochSecond() - from.getEpochSecond();
        if (Math.abs(seconds) > LONGEST_SECONDS) {
            return seconds > 0 ? Nanos.NEVER : -Long.MAX_VALUE;
        }
        return Duration.between(from, to).toNanos();
    }

    void add(WallTimer timer) {
        pendingLock.change(() -> pending.add(timer));
    }

    /** Allocates nothing, not even a lambda: the timer is half retired, so a full heap here would lose it. */
    void remove(WallTimer timer) {
        pendingLock.lock();
        try {
            pending.remove(timer);
        } finally {
            pendingLock.held = 0;
        }
    }
}
