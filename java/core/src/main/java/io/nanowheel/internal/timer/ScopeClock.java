package io.nanowheel.internal.timer;

import io.nanowheel.internal.support.Nanos;

/** A scope's clock between two changes: it read {@code own} when the engine's read {@code engine}, and has run at one rate since. */
record ScopeClock(long engine, long own, double rate, boolean paused) {
    static final ScopeClock ENGINES = new ScopeClock(0, 0, 1, false);

    ScopeClock with(long engineNow, double newRate, boolean nowPaused) {
        long ownNow = rate == 1 && !paused && engine == own ? engineNow : ownTime(engineNow);
        return new ScopeClock(engineNow, ownNow, newRate, nowPaused);
    }

    /** Rounds down, and stands still for a time that was read just before this clock began. */
    long ownTime(long engineTime) {
        long passed = paused ? 0 : Nanos.until(engine, engineTime);
        return Nanos.after(own, rate == 1 ? passed : (long) (passed * rate));
    }

    /** The first time at which {@link #ownTime} has reached a deadline, give or take rounding, which is upwards. */
    long engineTime(long deadline) {
        if (paused || deadline == Nanos.NEVER) {
            return Nanos.NEVER;
        }
        if (deadline <= own) {
            return Nanos.plus(engine, -Nanos.since(deadline, own));
        }
        long left = Nanos.until(own, deadline);
        if (rate == 1 || left == Nanos.NEVER) {
            return Nanos.after(engine, left);
        }
        double scaled = Math.ceil(left / rate);
        long time = Nanos.after(engine, (long) scaled);
        for (long step = 1; time != Nanos.NEVER && ownTime(time) < deadline; step *= 2) {
            time = Nanos.after(time, step);
        }
        return time;
    }
}
