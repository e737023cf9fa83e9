package io.nanowheel.internal.dispatch;

import io.nanowheel.internal.support.Nanos;

/**
 * The one rule for threads: while due work has waited about a millisecond, keep as many threads working as there are
 * cores, provided that callbacks are what they spend their time on. Keeping time counts as work for one thread.
 *
 * <p>Threads that spend their time in the run queue, on a crowd of quick callbacks, only get in each other's way there. So
 * the rule keeps a moving average of how often a thread is caught inside a callback. It has no thread and no clock.
 */
final class ThreadRule {
    static final long PATIENCE_NANOS = 1_000_000;
    static final int MAX_THREADS = 256;

    /** A callback that has used this much CPU has had its share, and no longer counts as working. */
    static final long HOG_NANOS = 3_000_000;

    // Above the first share of time in callbacks another thread helps, and below the second it hinders.
    private static final double HELPS = 0.8;
    private static final double HINDERS = 0.5;
    private static final double SAMPLES = 16;

    private final int cores;
    private double inCallbacks = 1;

    ThreadRule(int cores) {
        this.cores = cores;
    }

    /**
     * Takes one sample of a thread, whether it is working or blocked: callbacks that block briefly use little CPU, but are
     * not quick. One that has not moved since its last sample, being hung or still waking up, says nothing new.
     */
    void observe(Sample thread) {
        if (thread.callsBefore != thread.callsObserved) {
            thread.callsObserved = thread.callsBefore;
            inCallbacks += ((Turn.isInside(thread.callsBefore) ? 1 : 0) - inCallbacks) / SAMPLES;
        }
    }

    /**
     * The most threads that there is work for.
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

    /** How many threads to add. Below zero, one should stand down. */
    int change(int wanted, int working) {
        if (working > 1 && inCallbacks < HINDERS) {
            return -1;
        }
        return Math.max(0, (inCallbacks > HELPS ? wanted : Math.min(wanted, 1)) - working);
    }

    /** What was last seen of one thread that is neither a spare nor the keeper. */
    static final class Sample {
        /** Its count of calls just before the watcher took the index's monitor, which soon keeps it out of callbacks. */
        long callsBefore;

        private long callsObserved;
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
