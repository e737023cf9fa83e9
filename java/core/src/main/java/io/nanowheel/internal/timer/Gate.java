package io.nanowheel.internal.timer;

import io.nanowheel.internal.support.VirtualThreads;
import io.nanowheel.internal.waiting.Waiter;

/**
 * A monitor that guards nothing. Threads that never block all stay runnable, and among dozens the engine's own get too small a
 * share of a processor. So a crowd must pass a gate before it arms. Whenever one of them is preempted in it, the others go to
 * sleep there. An engine has one for each core.
 *
 * <p>Its fields are only hints, so threads may race on them.
 */
final class Gate {
    private static final int MOST_WITHOUT_CROWDING = 4;

    /** A bit for each thread that has filled a page since the last sweep. */
    private long visitors;

    private boolean crowded;

    /** The calling thread has filled a page. Virtual threads make no crowd, since only one runs on each carrier. */
    void visit() {
        Thread thread = Thread.currentThread();
        long with = visitors | 1L << Waiter.seatOf(thread);
        if (with != visitors && !VirtualThreads.isVirtual(thread)) {
            visitors = with;
            crowded |= hasCrowd();
        }
    }

    private boolean hasCrowd() {
        return Long.bitCount(visitors) > MOST_WITHOUT_CROWDING;
    }

    /** Before an arming. A callback goes past, since other timers may be waiting for its thread. */
    void pass(Stripe caller, Owner owner) {
        if (crowded && Turn.current() == null) {
            queueUp(caller, owner.time);
        }
    }

    /** The kernel can leave a waking thread behind running ones until its next tick. A yield has it choose again. */
    @SuppressWarnings("ThreadPriorityCheck") // nothing depends on it but punctuality
    private void queueUp(Stripe caller, Time time) {
        long passes;
        synchronized (this) {
            passes = ++caller.passes;
        }
        if (passes % Page.CELLS == 0 && time.isKeeperOverdue()) {
            Thread.yield();
        }
    }

    /** For each sweep. It stays shut on a crowd that is still there, which would take several kernel ticks to be noticed again. */
    void open() {
        crowded = hasCrowd();
        visitors = 0;
    }
}
