package io.nanowheel.internal.dispatch;

import io.nanowheel.internal.support.Nanos;

/**
 * The one rule for adding threads: while due work has waited about a millisecond, keep as many threads working as there
 * are cores. Keeping time counts as work for one thread. This class has no thread and no clock.
 */
record ThreadRule(int cores) {
    static final long PATIENCE_NANOS = 1_000_000;
    static final int MAX_THREADS = 256;

    /** A callback that has used this much CPU has had its share, and no longer counts as working. */
    static final long HOG_NANOS = 3_000_000;

    /**
     * How many threads should be working.
     *
     * @param keptAt when a thread last kept time, before which nothing can have been waiting
     * @param oldestReady since when the oldest work has been ready, or never
     */
    int wanted(long now, long keptAt, long oldestReady) {
        if (Nanos.since(keptAt, now) < PATIENCE_NANOS) {
            return 0;
        }
        return Nanos.since(oldestReady, now) >= PATIENCE_NANOS ? cores : 1;
    }

    /** What was last seen of one thread that is neither a spare nor the keeper. */
    static final class Sample {
        private long call;
        private long cpuAtFirstSight;

        /**
         * Whether it is working. A thread that has only lost its processor is, since another would do no better.
         *
         * @param calls odd inside a callback, and different for each
         * @param cpuNanos its CPU time, or -1 if it is blocked
         */
        boolean isWorking(long calls, long cpuNanos) {
            if (!Turn.isInside(calls)) {
                return true;
            }
            if (cpuNanos < 0) {
                return false;
            }
            if (calls != call) {
                call = calls;
                cpuAtFirstSight = cpuNanos;
            }
            return cpuNanos - cpuAtFirstSight < HOG_NANOS;
        }
    }
}
