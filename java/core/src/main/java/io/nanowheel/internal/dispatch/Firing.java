package io.nanowheel.internal.dispatch;

import io.nanowheel.internal.timer.Callbacks;
import io.nanowheel.internal.timer.Entry;
import io.nanowheel.internal.timer.FuncTicker;
import org.jspecify.annotations.Nullable;

/** One due callback as an executor's job. It refers to no timer, so one that is stopped while this is queued is let go of. */
record Firing(ExecutorLane lane, long address, long order, long time) implements Runnable {
    @Override
    public void run() {
        lane.endTurnIfOffering();
        RealTime driver = lane.driver;
        Entry entry = driver.pages.find(address, order);
        if (entry != null) {
            Turn watched = entry instanceof FuncTicker ? watch(driver, entry) : null;
            boolean interrupted = enter();
            try {
                entry.fire(order, time, false, driver.owner.failures);
            } finally {
                leave(interrupted);
                if (watched != null) {
                    synchronized (driver.index) {
                        driver.queue.discharge(watched);
                    }
                }
            }
        }
    }

    /** Shows the watcher a handler that may hold up its own ticker, unless an executor is running it on a runner. */
    private static @Nullable Turn watch(RealTime driver, Entry ticker) {
        try {
            if (Callbacks.isInsideOne()) {
                return null;
            }
            Turn turn = new Turn();
            turn.entry = ticker;
            turn.countCall();
            synchronized (driver.index) {
                turn.takenAt = driver.queue.now = System.nanoTime();
                driver.watchForStalls();
                driver.queue.enlist(turn);
            }
            return turn;
        } catch (OutOfMemoryError e) {
            return null;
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
