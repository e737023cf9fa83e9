package io.nanowheel.internal.waiting;

/** A clock on which a thread can wait. */
public interface WaitClock {
    /** Blocks a prepared waiter's thread until a signal, an interrupt or the deadline, or for no reason. */
    void block(Waiter waiter, long deadline);
}
