package io.nanowheel.internal.backend;

import io.nanowheel.TimerLimitException;
import io.nanowheel.internal.support.Errors;

/** Turns the C library's negative errno values into exceptions. */
final class NativeErrors {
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
        return new TimerLimitException(
                error == Native.ENOSPC
                        ? "the limit of " + TimerQueue.MAX_TIMERS + " timers is reached"
                        : "out of native memory for timers (errno " + -error + ")");
    }
}
