package io.nanowheel.internal.timer;

import io.nanowheel.internal.support.Nanos;

/** The shared shelf, and after it the others that hold events. The index's monitor guards it, and it allocates nothing. */
final class Shelves {
    private final Shelf shared;

    Shelves(Shelf shared) {
        this.shared = shared;
    }

    /** After a change to what a shelf holds. An empty one leaves the list, so its store may be closed. */
    void update(Shelf shelf) {
        if (shelf == shared) {
            return;
        }
        Shelf before = shared;
        while (before.next != null && before.next != shelf) {
            before = before.next;
        }
        if (shelf.time == Nanos.NEVER && before.next == shelf) {
            before.next = shelf.next;
            shelf.next = null;
        } else if (shelf.time != Nanos.NEVER) {
            before.next = shelf;
        }
    }

    /** The shelf to take from next. */
    Shelf front() {
        return front(-1);
    }

    /** The same, leaving out each scope's own shelf that this pass has taken from. */
    Shelf front(long pass) {
        Shelf front = shared;
        for (Shelf shelf = shared.next; shelf != null; shelf = shelf.next) {
            if (shelf.pass != pass
                    && DueQueue.precedes(shelf.time, shelf.order, front.time, front.order)
                    && !shelf.isHeldBack()) {
                front = shelf;
            }
        }
        return front;
    }

    /** The shelf with the most urgent sorting to do. */
    Shelf nextToSort() {
        Shelf first = shared;
        for (Shelf shelf = shared.next; shelf != null; shelf = shelf.next) {
            first = shelf.sortTime() < first.sortTime() ? shelf : first;
        }
        return first;
    }

    /** Whether a route's own shelf may hold something that comes before the first of its due events. */
    boolean mayPrecede(Home.Route route) {
        for (Shelf shelf = shared.next; shelf != null; shelf = shelf.next) {
            if (shelf.route == route) {
                return !shelf.isHeldBack();
            }
        }
        return false;
    }

    void clear() {
        shared.next = null;
    }
}
