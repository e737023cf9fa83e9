package io.nanowheel.internal.timer;

import io.nanowheel.internal.waiting.Waiter;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One share of an engine's counts. A thread's id picks its stripe, and the first thread on each <i>owns</i> it while it lives.
 * The owner counts with plain stores, and any other thread with atomic ones in fields of their own.
 */
final class Stripe {
    static final int COUNT = 256;

    private static final AtomicLongFieldUpdater<Stripe> SHARED_ARMED =
            AtomicLongFieldUpdater.newUpdater(Stripe.class, "sharedArmed");
    private static final AtomicLongFieldUpdater<Stripe> SHARED_STOPPED =
            AtomicLongFieldUpdater.newUpdater(Stripe.class, "sharedStopped");

    /** A thread may see an earlier one for a while, which does no harm. */
    Gate gate;

    /** Null once that is closed, since a table on a virtual clock may outlive it. */
    @Nullable
    Owner engine;

    /** Weak, since a thread refers to its class loader. Only the owner can find itself here, so it needs no fence. */
    private WeakReference<@Nullable Thread> owner = new WeakReference<>(null);

    // Fields of one size are laid out in this order, so those that every arming
    // writes share no cache line with another stripe.
    long before1, before2, before3, before4, before5;
    long armed;
    long stopped;
    long lastOrder;
    long passes;
    volatile long sharedArmed;
    volatile long sharedStopped;
    long after1, after2, after3, after4, after5, after6, after7;

    Stripe(Owner engine, Gate gate) {
        this.engine = engine;
        this.gate = gate;
    }

    /** The number of the calling thread's stripe. */
    static int number() {
        return Waiter.seatOf(Thread.currentThread()) & (COUNT - 1);
    }

    /** Whether the calling thread owns it, for this engine. Those on one virtual clock share their tables. */
    boolean isOwned(Owner by) {
        return engine == by && owner.get() == Thread.currentThread();
    }

    /** Counts a timer as pending, in one step. Returns false instead at the limit. */
    boolean tryCountArmed(Owner by, boolean owned) {
        if (by.maxPending != Long.MAX_VALUE) {
            return by.tryAdmit();
        } else if (owned) {
            armed++;
        } else {
            SHARED_ARMED.getAndAdd(this, 1);
        }
        return true;
    }

    void countStopped(boolean owned) {
        if (owned) {
            stopped++;
        } else {
            SHARED_STOPPED.getAndAdd(this, 1);
        }
    }

    /** Makes the calling thread the owner, if there is no living one. */
    void adopt() {
        WeakReference<@Nullable Thread> seen = owner;
        Thread last = seen.get();
        if (last == null || (last != Thread.currentThread() && !last.isAlive())) {
            WeakReference<@Nullable Thread> mine = new WeakReference<>(Thread.currentThread());
            VarHandle.releaseFence(); // or another thread could find it empty, and take the stripe from this one
            synchronized (this) {
                if (owner == seen) {
                    owner = mine;
                }
            }
        }
    }

    /** Keeps one thread's armings apart even where they come too quickly for the clock's order to. */
    long nextOrder(long atLeast) {
        long order = Math.max(atLeast, lastOrder + 1);
        lastOrder = order;
        return order;
    }
}
