package io.nanowheel.bench.child;

import java.util.concurrent.locks.LockSupport;

/** The harness's own ways to wait, which involve no contender. */
public final class Park {
    private Park() {}

    public static void until(long deadline) {
        for (long left = deadline - System.nanoTime(); left > 0; left = deadline - System.nanoTime()) {
            LockSupport.parkNanos(left);
        }
    }

    /** Keeps the CPU busy, as a callback with work to do would. */
    public static void spin(long nanos) {
        long end = System.nanoTime() + nanos;
        while (System.nanoTime() < end) {
            Thread.onSpinWait();
        }
    }

    public static void during(long nanos) {
        until(System.nanoTime() + nanos);
    }
}
