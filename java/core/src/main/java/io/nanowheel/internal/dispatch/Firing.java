package io.nanowheel.internal.dispatch;

import io.nanowheel.internal.timer.Callbacks;
import io.nanowheel.internal.timer.Entry;
import io.nanowheel.internal.timer.Owner;

/** One due callback as an executor's job. It refers to no timer, so one that is stopped while this is queued is let go of. */
record Firing(Owner owner, long address, long order, long time) implements Runnable {
    @Override
    public void run() {
        Entry entry = owner.time.pages().find(address, order);
        if (entry != null) {
            boolean interrupted = enter();
            try {
                entry.fire(order, time, owner.failures);
            } finally {
                leave(interrupted);
            }
        }
    }

    /** Borrows a user's thread for callbacks. An interrupt that it has is kept from them, and given back by {@link #leave}. */
    static boolean enter() {
        while (true) {
            try {
                Callbacks.enter();
                return Thread.interrupted();
            } catch (OutOfMemoryError e) {
                Runner.awaitMemory();
            }
        }
    }

    static void leave(boolean interrupted) {
        Callbacks.leave();
        Thread.interrupted();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
