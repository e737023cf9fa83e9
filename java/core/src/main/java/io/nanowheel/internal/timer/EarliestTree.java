package io.nanowheel.internal.timer;

import io.nanowheel.internal.support.Nanos;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/**
 * A node of a tree over page numbers, which holds for each child a time before which none of its unfiled timers is due.
 * Arming threads only lower these times, with no lock, from the leaf up. The index alone raises them: it first sets one to
 * never and then looks below it, so a thread that lowers meanwhile is either seen, or sees never and lowers it again.
 */
final class EarliestTree {
    private static final int SHIFT = 6;
    private static final int WIDTH = 1 << SHIFT;
    private static final int LEVELS = 4;

    static final int MAX_PAGES = 1 << (SHIFT * LEVELS);

    private final AtomicLongArray times;
    private final @Nullable EarliestTree parent;
    private final int level;
    private final @Nullable EarliestTree[] children;

    /** The children that have ever been used. Raised before any of them can be given a time. */
    private volatile int used;

    EarliestTree() {
        this(null, LEVELS - 1);
    }

    private EarliestTree(@Nullable EarliestTree parent, int level) {
        this.parent = parent;
        this.level = level;
        children = new EarliestTree[level == 0 ? 0 : WIDTH];
        long[] never = new long[WIDTH];
        Arrays.fill(never, Nanos.NEVER);
        times = new AtomicLongArray(never);
    }

    private int place(int page) {
        return page >>> (SHIFT * level) & (WIDTH - 1);
    }

    /** On the root: the leaf for a page. One thread at a time may ask for a number that is new. */
    EarliestTree leafFor(int page) {
        int place = place(page);
        EarliestTree child = level == 0 ? this : children[place];
        if (child == null) {
            child = new EarliestTree(this, level - 1);
            children[place] = child;
        }
        if (place >= used) {
            used = place + 1;
        }
        return level == 0 ? this : child.leafFor(page);
    }

    /** On a leaf. */
    void lower(int page, long time) {
        for (EarliestTree node = this; node != null; node = node.parent) {
            node.lowerHere(page, time);
        }
    }

    private void lowerHere(int page, long time) {
        int place = place(page);
        for (long seen = times.get(place); time < seen && !times.compareAndSet(place, seen, time); ) {
            seen = times.get(place);
        }
    }

    long earliest() {
        long earliest = Nanos.NEVER;
        for (int place = used - 1; place >= 0; place--) {
            earliest = Math.min(earliest, times.get(place));
        }
        return earliest;
    }

    /** On the root of a tree that has a page: the page with the earliest time. */
    int earliestPage() {
        int best = 0;
        long earliest = Nanos.NEVER;
        for (int place = 0, end = used; place < end; place++) {
            long time = times.get(place);
            if (time < earliest) {
                earliest = time;
                best = place;
            }
        }
        EarliestTree child = level == 0 ? null : children[best];
        return best << (SHIFT * level) | (child == null ? 0 : child.earliestPage());
    }

    /** On a leaf, before the index looks at a page. */
    void forget(int page) {
        times.set(place(page), Nanos.NEVER);
    }

    /** On a leaf, after the index has looked at a page: works out the times above it afresh. */
    void raise(int page) {
        for (EarliestTree node = this; node.parent != null; node = node.parent) {
            node.parent.forget(page);
            node.parent.lowerHere(page, node.earliest());
        }
    }
}
