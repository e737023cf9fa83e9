package io.nanowheel.internal.dispatch;

import io.nanowheel.internal.timer.Home;
import io.nanowheel.internal.timer.Owner;
import io.nanowheel.internal.timer.WallClock;
import io.nanowheel.internal.waiting.WaitClock;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What fires one engine's timers. {@link RealTime} is one, and {@link VirtualTime} makes one for each of its engines. */
public interface Driver extends WaitClock {
    Owner owner();

    /** The same object for all engines whose times can be compared. */
    Object clock();

    /**
     * Makes the route for a home's due timers, or returns null if they need none.
     *
     * @param executor the home's own, in place of the engine's
     * @param inTurns whether its callbacks must run one at a time
     */
    Home.@Nullable Route newRoute(@Nullable Executor executor, boolean inTurns);

    WallClock wallClock();

    Activity activity();

    /** Drops the timers and ends the threads. Idempotent. */
    void close();
}
