package io.nanowheel.internal.timer;

import io.nanowheel.internal.support.Nanos;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.function.Consumer;

/**
 * The one timer that stands for a scope's timers among those above it. It is in no count, and has no tolerance.
 *
 * <p>Its time is {@link #bound}, which works like a {@link Node}'s: arming threads lower it with no lock and announce the head's
 * cell, and the thread that is about to look among the scope's timers sets it to never. The index above copies it into the
 * deadline. So an arming thread never changes the head's word, and nobody waits for one that is preempted.
 */
public abstract class Head extends Entry {
    /** The order of a head whose time is only a bound: its timers may have been stopped, or have yet to be sorted. */
    public static final long UNSETTLED = 0;

    /** The order of a head that must be waited for although no timer of its own is due then. */
    public static final long SETTLED = 1;

    private static final AtomicLongFieldUpdater<Head> BOUND = AtomicLongFieldUpdater.newUpdater(Head.class, "bound");

    private volatile long bound = Nanos.NEVER;

    Head(Scope scope) {
        super(scope);
    }

    public final Scope scope() {
        return (Scope) home;
    }

    /** Something below it may be due at this time on the clock above. */
    public abstract void expect(long time);

    /** The first page below it is about to be added. Returns false if the pages above have been closed. */
    abstract boolean attach();

    /** The last page below it has gone. */
    abstract void detach();

    /** Takes a cell in the pages above. Returns false if they have been closed. */
    final boolean attachTo(Pages above) {
        Stripe stripe = home.owner.stripe();
        while (!above.isClosed()) {
            long was = settledWord();
            if (state(was) >= ARMED) {
                return true;
            }
            Page vacant = above.tableFor(stripe).vacantPage(stripe);
            if (vacant != null) {
                vacant.hasHadHead = true;
                Arming.tryEnter(this, was, vacant, stripe, Nanos.NEVER, 0, UNSETTLED, 0);
            }
        }
        return false;
    }

    final long bound() {
        return bound;
    }

    final void lower(long time) {
        for (long seen = bound; time < seen && !BOUND.compareAndSet(this, seen, time); ) {
            seen = bound;
        }
    }

    /** Before a look among its timers, which must end in {@link #show}. */
    final void forgetBound() {
        if (bound != Nanos.NEVER) {
            bound = Nanos.NEVER;
        }
    }

    /**
     * Arms it for what a look has found. It must then be refiled or announced, which also mends a deadline that the index
     * above has written at the same moment.
     */
    final void show(long time, long order) {
        lower(time);
        deadline = time;
        for (long seen = word; state(seen) >= ARMED && !swap(seen, word(order, cell(seen), ARMED)); ) {
            seen = word;
        }
    }

    /** The time for which the index above should file it. */
    long key() {
        return bound;
    }

    @Override
    public final void announce() {
        announce(key());
    }

    final void announce(long time) {
        long seen = word;
        if (state(seen) >= ARMED) {
            page.announce(cell(seen), time);
        }
    }

    @Override
    final boolean awaitsFiling() {
        while (true) {
            long seen = word;
            long key = key();
            if (state(seen) < ARMED || key == deadline) {
                return state(seen) == ARMED;
            }
            if (swap(seen, word(UNSETTLED, cell(seen), ARMED))) {
                deadline = key;
                return true;
            }
        }
    }

    @Override
    final boolean isUsers() {
        return false;
    }

    /** For the sweep: gives it the pages that hang from this head. Returns true if the head should be swept again. */
    abstract boolean sweep(Consumer<Pages> below);

    @Override
    public final Object callback() {
        return this;
    }

    @Override
    final void call() {
        throw new AssertionError("a head has no callback");
    }
}
