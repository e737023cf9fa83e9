package io.nanowheel.internal.timer;

/** Knows which threads are running callbacks. Such a thread must not wait for another callback, which could deadlock. */
public final class Callbacks {
    /** An array, since a class of ours would pin its loader. */
    private static final ThreadLocal<int[]> DEPTH = ThreadLocal.withInitial(() -> new int[1]);

    private Callbacks() {}

    public static boolean isInsideOne() {
        return DEPTH.get()[0] > 0;
    }

    /** Marks the calling thread, for any engine, until {@link #leave}. The first call on a thread allocates. */
    public static void enter() {
        DEPTH.get()[0]++;
    }

    public static void leave() {
        DEPTH.get()[0]--;
    }
}
