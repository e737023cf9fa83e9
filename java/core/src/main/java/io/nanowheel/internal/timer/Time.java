package io.nanowheel.internal.timer;

/** What timers need of the clock that they run on. Real time and virtual time each implement it. */
public interface Time {
    long now();

    /** A number that does not fall from one arming to the next, which breaks ties between equal deadlines. */
    long order(long now);

    Pages pages();

    /** Makes sure that something will fire a timer that has just been counted as pending, or throws why not. */
    void start();

    /** Says that a page has a new timer which is due at this time. */
    void expect(long time);

    /** Called now and then by a thread that arms timers, which may then let whatever fires them have its processor. */
    default void giveWay() {}

    /** Says that a cell has been emptied, so that its page may no longer be needed. */
    void sweepSoon();
}
