package io.nanowheel.internal.timer;

import io.nanowheel.internal.backend.Store;
import io.nanowheel.internal.support.Nanos;
import org.jspecify.annotations.Nullable;

/**
 * A store, and what the index knows of its front. All homes share one, except that a large scope has its own. A backlog
 * then stays on that shelf until the scope is ready for it, and no other timer waits for it to be sorted.
 */
final class Shelf {
    final Store store;

    /** The route that has this shelf to itself, if any. */
    final Home.@Nullable Route route;

    /** How many pages file their timers here. Guarded by the monitor of {@link Pages}. */
    int pages;

    // The index's monitor guards the rest. Nothing in the store comes before this time and order.
    long time = Nanos.NEVER;
    long order;

    /** The last pass of the index that took from it. */
    long pass;

    /** The next in {@link Shelves}. */
    @Nullable
    Shelf next;

    Shelf(Store store, Home.@Nullable Route route) {
        this.store = store;
        this.route = route;
    }

    /** Whether its route has an earlier event still to run, so that nothing here is needed yet. */
    boolean isHeldBack() {
        return route != null && route.due().startsBy(time, order);
    }

    /** When there is sorting to do. Sorting beyond its front would only make the heap deep. */
    long sortTime() {
        return store.sortTime() <= time ? store.sortTime() : Nanos.NEVER;
    }

    void file(long[] events, int count) {
        for (int at = 0; at < count * Store.EVENT_LONGS; at += Store.EVENT_LONGS) {
            if (DueQueue.precedes(events[at + Store.TIME], events[at + Store.ORDER], time, order)) {
                time = events[at + Store.TIME];
                order = events[at + Store.ORDER];
            }
        }
        store.file(events, count);
    }

    /** As {@link Store#take}. */
    int take(long limit, long[] events) {
        int count = store.take(limit, events);
        int last = (count - 1) * Store.EVENT_LONGS;
        time = store.earliest();
        order = count > 0 && events[last + Store.TIME] == time ? events[last + Store.ORDER] : -1;
        return count;
    }

    void clearPage(int number) {
        store.clearPage(number);
        time = store.earliest() == Nanos.NEVER ? Nanos.NEVER : time;
    }
}
