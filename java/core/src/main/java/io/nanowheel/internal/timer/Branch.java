package io.nanowheel.internal.timer;

import java.util.function.Consumer;

/**
 * The head of a child's timers among its parent's, or of its timers for instants among its parent's. The parent's index looks
 * below it when it comes to it, in the same turn.
 */
final class Branch extends Head {
    private final Scope parent;
    private final boolean ofInstants;

    Branch(Scope child, Scope parent, boolean ofInstants) {
        super(child);
        this.parent = parent;
        this.ofInstants = ofInstants;
    }

    private Pages below() {
        return ofInstants ? scope().instants() : scope().pages;
    }

    @Override
    boolean attach() {
        return attachTo(ofInstants ? parent.instants() : parent.pages);
    }

    @Override
    void detach() {
        tryStop();
    }

    @Override
    public void expect(long time) {
        lower(time);
        announce(time);
    }

    /** As {@link Index#first} for the child, on the parent's clock. */
    void first(long limit, Event found) {
        long time = Long.MIN_VALUE; // so that, if the heap is full, it is looked at again
        try {
            forgetBound();
            scope().first(below(), limit, found);
            time = found.time;
        } finally {
            lower(time);
        }
    }

    @Override
    void visit(Consumer<Entry> action) {
        below().forEach(entry -> entry.visit(action));
    }

    @Override
    boolean sweep(Consumer<Pages> each) {
        each.accept(below());
        return false;
    }
}
