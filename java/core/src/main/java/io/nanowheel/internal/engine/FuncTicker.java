package io.nanowheel.internal.engine;

import io.nanowheel.TickHandler;
import io.nanowheel.Ticker;
import io.nanowheel.internal.support.Nanos;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** A ticker that runs a handler. The next tick is armed when the handler returns, so it never overlaps itself. */
public final class FuncTicker extends Entry implements Ticker {
    /** In place of a number of ticks to catch up: start each period when the handler returns. */
    public static final int DELAY = -1;

    private final TickHandler handler;
    private final int catchUp;
    private long period;
    private long next;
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
    public void reset(long period, TimeUnit unit) {
        resetAt(Nanos.after(home.shard().engine.now(), unit.toNanos(period)), period, unit);
    }

    @Override
    public void resetAt(long first, long period, TimeUnit unit) {
        home.shard().arm(this, first, Nanos.requirePeriod(unit.toNanos(period)));
    }

    @Override
    long storedDeadline(long deadline) {
        return running > 0 ? Nanos.NEVER : deadline;
    }

    @Override
    void armed(long deadline, long period) {
        this.next = deadline;
        this.period = period;
        resetSinceTick = true;
    }

    /** Its ticks share an id, so the deadline tells them apart. */
    @Override
    boolean expects(long eventId, long deadline) {
        return id == eventId && next == deadline && running == 0;
    }

    @Override
    boolean claim(Shard shard, long deadline) {
        long behind = catchUp == DELAY ? 0 : Nanos.periodsBetween(deadline, shard.engine.now(), period);
        long dropped = behind != 0 && Long.compareUnsigned(behind, catchUp) > 0 ? behind - catchUp : 0;
        due = deadline + dropped * period;
        missed = dropped < 0 ? Long.MAX_VALUE : dropped;
        next = Nanos.after(due, period);
        resetSinceTick = false;
        shard.droppedTicks = Nanos.after(shard.droppedTicks, missed);
        shard.engine.recordLateness(due);
        return true;
    }

    @Override
    public TickHandler callback() {
        return handler;
    }

    @Override
    void call() {
        handler.onTick(due, missed);
    }

    @Override
    void returned(Shard shard) {
        if (id != 0) {
            if (catchUp == DELAY && !resetSinceTick) {
                next = Nanos.after(shard.engine.now(), period);
            }
            shard.move(this, next);
        }
    }
}
