package io.nanowheel.internal.dispatch;

import java.util.concurrent.locks.LockSupport;
import java.util.function.LongUnaryOperator;

/**
 * How an arming thread lets the engine's threads have its processor. Arming seldom blocks, so in a crowd of arming threads
 * the kernel would run each for a slice before it ran ours. Yielding is not enough once ours has used more than an equal
 * share. So if the processor went to another thread and ours has still not run, the caller sleeps too.
 */
class Courtesy {
    /** A yield that finds no other thread waiting takes far less than this. */
    private static final long LONE_YIELD_NANOS = 20_000;

    private static final long LONGEST_SLEEP_NANOS = 10_000_000;

    private final LongUnaryOperator keptWaiting;

    /** The argument gives, for a time, how long the engine has been kept waiting by then. */
    Courtesy(LongUnaryOperator keptWaiting) {
        this.keptWaiting = keptWaiting;
    }

    final void giveWay() {
        long before = now();
        if (keptWaiting.applyAsLong(before) > ThreadRule.PATIENCE_NANOS) {
            yieldProcessor();
            long waited = keptWaiting.applyAsLong(before);
            if (waited > ThreadRule.PATIENCE_NANOS && now() - before > LONE_YIELD_NANOS) {
                sleep(Math.min(waited, LONGEST_SLEEP_NANOS));
            }
        }
    }

    // A test replaces these three.

    long now() {
        return System.nanoTime();
    }

    @SuppressWarnings("ThreadPriorityCheck")
    void yieldProcessor() {
        Thread.yield();
    }

    void sleep(long nanos) {
        LockSupport.parkNanos(this, nanos);
    }
}
