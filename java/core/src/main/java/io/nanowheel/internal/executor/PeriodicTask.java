package io.nanowheel.internal.executor;

import io.nanowheel.TickHandler;
import io.nanowheel.internal.engine.FuncTicker;
import io.nanowheel.internal.support.Nanos;
import java.util.concurrent.TimeUnit;

/** A task on a ticker, which keeps its place in the engine between runs, so that no limit can end it. */
final class PeriodicTask extends Task<Object> implements TickHandler {
    private final FuncTicker ticker;
    private final long period;
    private final boolean fixedRate;
    private volatile long next;

    PeriodicTask(TaskScope scope, Runnable command, long first, long period, boolean fixedRate) {
        super(scope, command, false, first);
        if (period <= 0) {
            throw new IllegalArgumentException("the time between runs must be positive, not " + period + " ns");
        }
        this.period = period;
        this.fixedRate = fixedRate;
        next = first;
        ticker = new FuncTicker(scope, fixedRate ? Integer.MAX_VALUE : FuncTicker.DELAY, this);
    }

    @Override
    void arm() {
        ticker.resetAt(next, period, TimeUnit.NANOSECONDS);
    }

    @Override
    void disarm() {
        ticker.stop();
    }

    @Override
    public void onTick(long due, long missed) {
        run();
        next = Nanos.after(fixedRate ? due : scope.engine.now(), period);
        if (isDone()) {
            disarm();
        }
    }

    @Override
    long deadline() {
        return next;
    }

    @Override
    public boolean isPeriodic() {
        return true;
    }
}
