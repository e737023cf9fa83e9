package io.nanowheel;

import io.nanowheel.internal.engine.Engine;
import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.timer.FuncTicker;
import io.nanowheel.internal.timer.FuncTimer;
import io.nanowheel.internal.timer.Home;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;

/**
 * The ways to arm a callback, common to {@link Timers} and {@link TimerScope}.
 *
 * <p>Timers are dispatched in deadline order. Equal deadlines keep their arming order within a scope, among the
 * unscoped timers that one thread makes and arms, and always under a {@link VirtualClock}.
 *
 * <p>Every method is thread-safe, waits for no callback, and as a rule allocates only the object that it returns. The room
 * for timers grows 64 at a time, and arming an idle engine first starts its threads. When far more threads arm at once than
 * there are cores, they take turns. Arming throws {@link IllegalStateException} after {@link #close}, and
 * {@link TimerLimitException} at a limit.
 */
public abstract sealed class TimerFactory implements AutoCloseable permits Timers, TimerScope {
    final Engine engine;
    private final Home home;

    TimerFactory(Engine engine, Home home) {
        this.engine = engine;
        this.home = home;
    }

    /** {@return the time that deadlines are on: {@link System#nanoTime}, the virtual clock's, or a scope's own once
     * it has been paused or given a rate} */
    public final long nanoTime() {
        return home.now();
    }

    /**
     * Runs a task after a delay.
     *
     * @param delay zero or less is due now; the largest never fires
     * @param task the callback
     * @return the armed timer
     */
    public final Timer afterFunc(Duration delay, Runnable task) {
        return FuncTimer.after(home, Nanos.of(delay), task);
    }

    /**
     * As {@link #afterFunc(Duration, Runnable)}.
     *
     * @param delay the delay
     * @param unit its unit
     * @param task the callback
     * @return the armed timer
     */
    public final Timer afterFunc(long delay, TimeUnit unit, Runnable task) {
        return FuncTimer.after(home, unit.toNanos(delay), task);
    }

    /**
     * Runs a task at a deadline.
     *
     * @param deadline a time on {@link #nanoTime}
     * @param task the callback
     * @return the armed timer
     */
    public final Timer atFunc(long deadline, Runnable task) {
        return FuncTimer.at(home, deadline, task);
    }

    /**
     * Runs a task at a wall-clock time: never before it, and following a step of the wall clock within a second. For
     * that, one thread wakes twice a second while any such timer is pending. It costs a few more objects than other
     * timers do, and a reset makes it an ordinary one.
     *
     * @param instant a time on the system's wall clock, or on {@link VirtualClock#instant}
     * @param task the callback
     * @return the armed timer
     */
    public final Timer atFunc(Instant instant, Runnable task) {
        return engine.wallClock().at(home, instant, task);
    }

    /**
     * Makes a timer without arming it, so that its task can refer to it.
     *
     * @param task the callback
     * @return a timer to start with {@link Timer#reset(Duration)}
     */
    public final Timer timer(Runnable task) {
        return new FuncTimer(home, task);
    }

    /**
     * Runs a handler every period, starting one period from now.
     *
     * @param period the time between ticks
     * @param policy what to do after falling behind
     * @param handler the callback
     * @return the active ticker
     * @throws IllegalArgumentException if the period is zero or less
     */
    public final Ticker tickFunc(Duration period, MissedTicks policy, TickHandler handler) {
        return tickFunc(Nanos.of(period), TimeUnit.NANOSECONDS, policy, handler);
    }

    /**
     * As {@link #tickFunc(Duration, MissedTicks, TickHandler)}.
     *
     * @param period the time between ticks
     * @param unit its unit
     * @param policy what to do after falling behind
     * @param handler the callback
     * @return the active ticker
     */
    public final Ticker tickFunc(long period, TimeUnit unit, MissedTicks policy, TickHandler handler) {
        Ticker ticker = ticker(policy, handler);
        ticker.reset(period, unit);
        return ticker;
    }

    /**
     * Makes a ticker without starting it.
     *
     * @param policy what to do after falling behind
     * @param handler the callback
     * @return a ticker to start with {@link Ticker#reset(Duration)} or {@link Ticker#resetAt(long, Duration)}
     */
    public final Ticker ticker(MissedTicks policy, TickHandler handler) {
        return new FuncTicker(home, policy.catchUp, handler);
    }

    /** {@return how many callback timers and tickers are pending, exact when none is being armed, stopped or fired} */
    public abstract long pending();

    /** Stops every pending timer, and refuses new ones. It waits for no callback, and a callback may call it. */
    @Override
    public abstract void close();
}
