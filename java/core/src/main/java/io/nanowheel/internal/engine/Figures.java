package io.nanowheel.internal.engine;

import io.nanowheel.internal.dispatch.Activity;

/** An engine's counters at one time. */
public record Figures(
        long pending, long fired, long stopped, long droppedTicks, long stalls, Activity activity, long ageNanos) {}
