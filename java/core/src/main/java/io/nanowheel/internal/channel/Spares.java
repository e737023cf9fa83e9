package io.nanowheel.internal.channel;

import org.jspecify.annotations.Nullable;

/** A few cases, each alone in its choice, kept so that a plain send or receive can block without making garbage. */
final class Spares<C extends Case> {
    private static final int MOST = 64;

    private @Nullable Case top;
    private int size;

    @SuppressWarnings("unchecked") // Only give links a case in.
    synchronized @Nullable C take() {
        Case taken = top;
        if (taken != null) {
            top = taken.next;
            taken.next = null;
            size--;
        }
        return (C) taken;
    }

    /** Allocates nothing, so a full heap cannot fail a call that has already passed its value. */
    synchronized void give(C spare) {
        if (size < MOST) {
            spare.next = top;
            top = spare;
            size++;
        }
    }
}
