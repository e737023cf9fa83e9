package io.nanowheel.internal.waiting;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The threads that wait for one thing, oldest first, and a few spare waiters so that waiting makes no garbage. */
public final class Waiters {
    private static final int MAX_SPARES = 64;

    /** A waiter's place in one list. */
    public static final class Link {
        private final @Nullable Waiter waiter;
        private Link previous = this;
        private Link next = this;

        public Link(@Nullable Waiter waiter) {
            this.waiter = waiter;
        }
    }

    private final Link ends = new Link(null);
    private @Nullable ArrayDeque<Waiter> spares;

    public synchronized void add(Link link) {
        link.previous = ends.previous;
        link.next = ends;
        ends.previous.next = link;
        ends.previous = link;
    }

    public synchronized void remove(Link link) {
        link.previous.next = link.next;
        link.next.previous = link.previous;
        link.previous = link;
        link.next = link;
    }

    /** Lists a waiter for the calling thread, which must give it back with {@link #leave}. */
    public synchronized Waiter join() {
        Waiter waiter = spares == null || spares.isEmpty() ? new Waiter() : spares.pop();
        add(waiter.ownLink);
        return waiter;
    }

    public synchronized void leave(Waiter waiter) {
        remove(waiter.ownLink);
        waiter.release();
        if (spares == null) {
            spares = new ArrayDeque<>(2);
        }
        if (spares.size() < MAX_SPARES) {
            spares.push(waiter);
        }
    }

    /** Signals the oldest and moves it to the back. It must pass the signal on if it leaves something untaken. */
    public synchronized void signalOne() {
        Link first = ends.next;
        if (first.waiter != null) {
            remove(first);
            add(first);
            first.waiter.signal();
        }
    }

    public synchronized void signalAll() {
        for (Link link = ends.next; link.waiter != null; link = link.next) {
            link.waiter.signal();
        }
    }
}
