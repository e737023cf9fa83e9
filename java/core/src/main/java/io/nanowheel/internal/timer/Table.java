package io.nanowheel.internal.timer;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * A ring of pages in which one stripe of threads arms, or all threads until they collide. Arming takes the next empty cell with
 * a compare-and-set, and takes this object's monitor only to turn to another page.
 *
 * <p>Cells are filled in address order, not where one was last emptied: each reference stored at a random place in an old
 * array dirties a card, which the collector then scans.
 */
class Table {
    private static final int SMALLEST_PAGE = 2;

    /** After this many full pages in a row, a page is added. That bounds one arming's search, and the next round's too. */
    private static final int LONGEST_SEARCH = 32;

    private static final AtomicIntegerFieldUpdater<Table> SHARED =
            AtomicIntegerFieldUpdater.newUpdater(Table.class, "sharedPending");

    /** One of several, whose threads must not share a cache line. */
    static final class Padded extends Table {
        long after1, after2, after3, after4, after5, after6, after7, after8;

        Padded(Pages pages) {
            super(pages);
        }
    }

    final Pages pages;

    /** That of the first thread to arm here, whose owner counts with plain stores. */
    @SuppressWarnings("NullAway.Init") // set once, before an arming can find the table
    Stripe stripe;

    /** It has lost its last page, and may have no more. The monitor of its pages guards this. */
    boolean removed;

    // What the stripe's owner has added, and what other threads have. Either may wrap, but not their sum.
    int pending;
    private volatile int sharedPending;

    private volatile @Nullable Page filling;

    // Only hints, so threads may race on them.
    private int cursor;
    private boolean used;

    /** Whether nothing was armed here between the last two sweeps. */
    private boolean quiet;

    private int cells;
    private int keptCells;

    Table(Pages pages) {
        this.pages = pages;
    }

    // ---- Counting ----

    final int pending() {
        return sharedPending + pending;
    }

    /** Counts a cell that has been filled (1) or is about to be emptied (-1), for a thread that may own its stripe. */
    final void count(boolean owned, int change) {
        if (owned) {
            pending += change;
        } else {
            SHARED.getAndAdd(this, change);
        }
    }

    // ---- Pages ----

    /** The page that is being filled. */
    final @Nullable Page filling() {
        return filling;
    }

    /** Moves past the next empty cell of that page, and returns it, or -1. Another thread may be given the same. */
    final int nextCell(Page page) {
        int cell = page.findEmpty(cursor);
        cursor = cell < 0 ? Page.CELLS : cell + 1;
        used = true;
        return cell;
    }

    /** A page that had an empty cell just now, or null if the caller should check its home and ask for a table again. */
    final @Nullable Page vacantPage(Stripe caller) {
        for (int searched = 0; ; searched++) {
            Page page = filling;
            int cell = page == null ? -1 : page.findEmpty(cursor);
            if (cell >= 0) {
                cursor = cell;
                return page;
            }
            caller.adopt();
            caller.gate.visit();
            if (!turn(page, searched >= LONGEST_SEARCH)) {
                return null;
            }
        }
    }

    /** An eighth of the cells are kept empty, so that the search for one is short. */
    static long cellsFor(long timers) {
        return timers + timers / 7;
    }

    private synchronized boolean turn(@Nullable Page full, boolean searchedFar) {
        if (filling != full) {
            return true;
        }
        Page next = full == null ? addPage() : after(full, searchedFar);
        if (next != null) {
            cursor = 0;
            filling = next;
        }
        return next != null;
    }

    /** Where timers are stopped soon, or in the order of their arming, there is room at hand and the table need not grow. */
    private @Nullable Page after(Page passed, boolean searchedFar) {
        if (passed.seemsRoomy()) {
            return passed;
        }
        boolean isTight = cellsFor(pending() + 1L) > cells && !passed.next.seemsRoomy();
        return isTight || (searchedFar && passed.next.findEmpty(0) < 0) ? addPage() : passed.next;
    }

    private @Nullable Page addPage() {
        int size = Math.min(Page.CELLS, Math.max(SMALLEST_PAGE, 4 * cells));
        Page page = pages.add(this, size);
        Page before = filling;
        if (page != null && before != null) {
            page.previous = before;
            page.next = before.next;
            before.next.previous = page;
            before.next = page;
        }
        cells += page == null ? 0 : size;
        return page;
    }

    final synchronized void reserve(long timers) {
        keptCells = (int) cellsFor(timers);
        while (cells < keptCells) {
            filling = Objects.requireNonNull(addPage());
        }
    }

    /** Begins a sweep. Returns true if it has been armed in since the last. */
    final boolean wasUsed() {
        quiet = !used;
        used = false;
        return !quiet;
    }

    /** Takes a page out of the ring if it is empty and can be spared. A table in use keeps a full page more than it needs. */
    final boolean tryRemove(Page page) {
        if (cells - page.cells.length < Math.max(keptCells, 2L * pending() + (quiet ? 0 : Page.CELLS))) {
            return false;
        }
        synchronized (this) {
            if (!page.trySeal()) {
                return false;
            }
            page.previous.next = page.next;
            page.next.previous = page.previous;
            if (filling == page) {
                filling = page.next == page ? null : page.next;
            }
            // A stopped timer may still refer to this page, and must not keep the others alive through it.
            page.next = page;
            page.previous = page;
            cells -= page.cells.length;
            if (cells == 0) {
                pages.remove(this);
            }
            return true;
        }
    }

    /** Once its pages have been closed: lets go of them, for the same reason. */
    final synchronized void clear() {
        for (Page page = filling, next; page != null && page.next != page; page = next) {
            next = page.next;
            page.next = page;
            page.previous = page;
            page.parent = null;
        }
        filling = null;
        cells = 0;
    }
}
