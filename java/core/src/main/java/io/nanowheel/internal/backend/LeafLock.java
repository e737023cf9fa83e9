package io.nanowheel.internal.backend;

import io.nanowheel.internal.support.VirtualThreads;

/**
 * The only kind of lock to take under a {@link SpinLock}; nothing is taken under this one. A virtual thread waits for it
 * on its carrier. On a monitor it would unmount with the outer lock held, and the threads that poll that lock could keep
 * it from ever getting a carrier back.
 */
public final class LeafLock extends SpinLock {
    @Override
    void pause(long round) {
        if (!VirtualThreads.isVirtual(Thread.currentThread())) {
            super.pause(round);
        }
    }
}
