package io.nanowheel.internal.backend;

import io.nanowheel.TimerLimitException;
import io.nanowheel.internal.support.Errors;

/** Turns the C library's negative errno values into exceptions. */
final class NativeErrors {
    /** {@code NW_MAX_MAPS}. */
    private static final int MAX_MAPS = 30_000;

    private NativeErrors() {}

    /** Passes a native result through, or throws for its error. */
    static long check(long result) {
        if (result < 0) {
            throw of(result);
        }
        return result;
    }

    private static RuntimeException of(long error) {
        if (error == Native.ESHUTDOWN) {
            return Errors.closed();
        }
        if (error == Native.ENOSPC) {
            return tooManyTimers();
        }
        return new TimerLimitException(
                Native.queueOutOfMaps()
                        ? "the limit of " + MAX_MAPS + " memory maps for timers is reached: close some PolledTimers"
                        : "out of native memory for timers (errno " + -error + ")");
    }

    static TimerLimitException tooManyTimers() {
        return new TimerLimitException("the limit of " + TimerQueue.MAX_TIMERS + " timers is reached");
    }
}
