package io.nanowheel.internal.timer;

import io.nanowheel.TickHandler;
import io.nanowheel.Ticker;
import io.nanowheel.internal.support.Nanos;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/**
 * A ticker that runs a handler. It is TICKING while the handler runs and is armed again when that returns, so it never
 * overlaps itself. Its fields are written only while it is CHANGING.
 */
public class FuncTicker extends Entry implements Ticker {
    /** In place of a number of ticks to catch up: start each period when the handler returns. */
    public static final int DELAY = -1;

    public final int catchUp;

    private final TickHandler handler;
    private long period;
    private long next;
    private boolean handling;
    private boolean resetSinceTick;

    // The tick being handled. Only the thread that claimed it reads these.
    private long due;
    private long missed;

    public FuncTicker(Home home, int catchUp, TickHandler handler) {
        super(home);
        this.catchUp = catchUp;
        this.handler = Objects.requireNonNull(handler, "handler");
    }

    @Override
    public final void reset(long period, TimeUnit unit) {
        resetAt(Nanos.after(home.now(), unit.toNanos(period)), period, unit);
    }

    @Override
    public final void resetAt(long first, long period, TimeUnit unit) {
        Arming.at(this, home.pages, first, Nanos.requirePeriod(unit.toNanos(period)), false);
    }

    @Override
    final int armed(long newPeriod) {
        next = deadline;
        period = newPeriod;
        resetSinceTick = true;
        return handling ? TICKING : ARMED;
    }

    @Override
    final boolean hasTicked() {
        return !resetSinceTick;
    }

    @Override
    final boolean claim(long filed, long time) {
        long now = home.now();
        if (!swap(filed, withState(filed, CHANGING))) {
            return false;
        }
        long oldest = next;
        try {
            long behind = catchUp == DELAY ? 0 : Nanos.periodsBetween(oldest, now, period);
            long dropped = behind != 0 && Long.compareUnsigned(behind, catchUp) > 0 ? behind - catchUp : 0;
            due = oldest + dropped * period;
            missed = dropped < 0 ? Long.MAX_VALUE : dropped;
            next = Nanos.after(due, period);
        } finally {
            resetSinceTick = false;
            handling = true;
            word = filed - FILED + TICKING;
        }
        home.owner.countTick(home.counted, missed);
        home.owner.observer.starting(this, Math.min(time, engineTime(oldest)));
        return true;
    }

    @Override
    final void returned() {
        Time time = home.owner.time;
        long engineNow = time.now();
        long now = home.ownTime(engineNow);
        long order = time.order(engineNow);
        long was = settledWord();
        while (!swap(was, withState(was, CHANGING))) {
            was = settledWord();
        }
        long after = was;
        try {
            handling = false;
            if (state(was) == TICKING) {
                if (catchUp == DELAY && !resetSinceTick) {
                    next = Nanos.after(now, period);
                }
                // Where order is not promised, a ticker that is behind queues after what is due, and so starves
                // nothing.
                deadline = home.keepsOrder() ? next : Math.max(next, now);
                after = word(Math.max(order, order(was) + 1), cell(was), ARMED);
            }
        } finally {
            word = after;
        }
    }

    @Override
    public final long lastDeadline() {
        return next;
    }

    final long period() {
        return period;
    }

    /** When its next tick is due on the engine's clock, if its handler is in the way. Any thread may ask. */
    public final long blockedSince() {
        return state(word) == TICKING ? engineTime(next) : Nanos.NEVER;
    }

    @Override
    public Object callback() {
        return handler;
    }

    @Override
    final void call() {
        handler.onTick(due, missed);
    }
}
