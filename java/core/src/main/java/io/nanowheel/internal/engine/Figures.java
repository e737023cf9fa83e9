package io.nanowheel.internal.engine;

/** An engine's counters at one time. Users keep them, so they refer to no thread or callback. */
public record Figures(
        long pending,
        long fired,
        long stopped,
        long droppedTicks,
        long stalls,
        long wakeups,
        long spinNanos,
        long nativeBytes,
        int threads,
        long backlogNanos,
        long oldestCallbackNanos,
        long ageNanos) {}
