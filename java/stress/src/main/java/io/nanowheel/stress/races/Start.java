package io.nanowheel.stress.races;

/** Where a timer stands when a race begins. */
enum Start {
    STOPPED,
    /** It has run once, which leaves a ticker armed. */
    FIRED,
    ARMED_AHEAD,
    ARMED_DUE,
    FILED_AHEAD,
    FILED_DUE,
    /** Due, in a paused scope. */
    PAUSED,
    /** Due, and the first move is made by its own callback. */
    RUNNING
}
