package io.nanowheel.internal.support;

import io.nanowheel.TimerLimitException;

/** The exceptions that more than one class throws. */
public final class Errors {
    private Errors() {}

    public static IllegalStateException closed() {
        return new IllegalStateException("these timers have been closed");
    }

    public static TimerLimitException maxPending(long limit) {
        return new TimerLimitException("maxPending reached: " + limit + " timers are pending");
    }
}
