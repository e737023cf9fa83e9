package io.nanowheel.internal.timer;

import io.nanowheel.internal.backend.Store;
import io.nanowheel.internal.support.Nanos;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Up to 64 cells, each empty or holding a pending timer. It is how timers are referred to: a queue holds only the
 * <i>address</i> of a cell, so emptying the cell lets go of the timer at once.
 *
 * <p>A page also marks the timers that the index has not filed yet. The index leaves them alone until the earliest is nearly
 * due, so a timeout that is stopped or pushed back before then is never sorted.
 */
final class Page extends Node {
    static final int SHIFT = Store.PAGE_SHIFT;
    static final int CELLS = 1 << SHIFT;

    /** Fills the cells of a page that is being freed, so that no arming can take one. */
    private static final Object SEALED = new Object();

    /** Values of {@link #promised} from here on promise nothing. */
    private static final long NO_PROMISE = Nanos.NEVER - (1L << Integer.SIZE);

    private static final VarHandle CELL = MethodHandles.arrayElementVarHandle(Object[].class);
    private static final AtomicLongFieldUpdater<Page> MARKS = AtomicLongFieldUpdater.newUpdater(Page.class, "marks");
    private static final AtomicLongFieldUpdater<Page> PROMISED =
            AtomicLongFieldUpdater.newUpdater(Page.class, "promised");

    final Table table;
    final int number;
    final @Nullable Object[] cells;

    /** A bit for each cell that the index should look at. Stopping a timer leaves its bit set. */
    private volatile long marks;

    /** The index is sure to look at the page by this time, so a later timer need not be announced. */
    private volatile long promised = NO_PROMISE;

    private volatile int looks;

    /** If so, the sweep looks among its timers for the pages that hang from a {@link Head}. */
    boolean hasHadHead;

    // The table's ring, under its monitor.
    Page next = this;
    Page previous = this;

    Page(Table table, int number, int size) {
        this.table = table;
        this.number = number;
        cells = new Object[size];
    }

    @Override
    int pages() {
        return 1;
    }

    @Override
    int span() {
        return 1;
    }

    long address(int cell) {
        return (long) number << SHIFT | cell;
    }

    boolean isEmpty(int cell) {
        return cell < cells.length && cells[cell] == null;
    }

    /** Judges by two cells, so it may be wrong either way. */
    boolean seemsRoomy() {
        return isEmpty(0) && isEmpty(cells.length / 2);
    }

    /** The first empty cell from this one on, or -1. */
    int findEmpty(int from) {
        return isEmpty(from) ? from : search(from);
    }

    private int search(int from) {
        for (int cell = from; cell < cells.length; cell++) {
            if (isEmpty(cell)) {
                return cell;
            }
        }
        return -1;
    }

    boolean fill(int cell, Object entry) {
        return CELL.compareAndSet(cells, cell, (Object) null, entry);
    }

    /** The caller has read something volatile that was written after the cell was filled. */
    @Nullable
    Entry get(int cell) {
        return cell < cells.length && cells[cell] instanceof Entry entry ? entry : null;
    }

    /** See {@link Pages#find}. */
    @Nullable
    Entry find(long address, long order) {
        Entry entry = get((int) address & (CELLS - 1));
        return entry != null && entry.isFiled(order) ? entry : null;
    }

    void forEach(Consumer<Entry> action) {
        for (int cell = 0; cell < cells.length; cell++) {
            Entry entry = get(cell);
            if (entry != null) {
                action.accept(entry);
            }
        }
    }

    /**
     * Has the index look at a cell by a time: marks the cell, lowers the tree, and tells whoever is above. The index clears the
     * tree first and the marks last, so it either finds the timer or leaves what is needed for its next look.
     */
    void announce(int cell, long by) {
        if ((marks >>> cell & 1) == 0 || !covers(promised, by)) {
            announceInFull(cell, by);
        }
    }

    /**
     * Other arming threads rely on the promise, so it is made last: this thread could be preempted at any step. Meanwhile the
     * index may look, which uses up the announcement, and the promise must then not be made. So each look leaves a new value
     * in it, on which the compare-and-set fails. That can succeed all the same if another thread has since promised the very
     * time that this one saw, which the count of looks gives away.
     */
    private void announceInFull(int cell, long by) {
        if (by == Nanos.NEVER) {
            return;
        }
        if ((marks >>> cell & 1) == 0 && mark(1L << cell)) {
            table.pages.expect(Long.MIN_VALUE);
        }
        int look = looks;
        long seen = promised;
        if (!covers(seen, by)) {
            tell(by);
            if (PROMISED.compareAndSet(this, seen, by) && looks != look) {
                tell(by);
            }
        }
    }

    private void tell(long by) {
        lower(by);
        table.pages.expect(by);
    }

    private static boolean covers(long promised, long time) {
        return promised <= Math.min(time, NO_PROMISE - 1);
    }

    /** Returns true if so many pages are now marked that the index should plan afresh. */
    private boolean mark(long bits) {
        while (true) {
            long seen = marks;
            if (MARKS.compareAndSet(this, seen, seen | bits)) {
                return seen == 0 && table.pages.countMarked(1);
            }
        }
    }

    /** For the index: forgets all that has been announced, and returns the marks. */
    long beginLook() {
        time = Nanos.NEVER;
        int look = looks + 1;
        looks = look;
        promised = NO_PROMISE + Integer.toUnsignedLong(look);
        return replaceMarks(0);
    }

    /** For the index: puts back the marks of the timers that it has left for later, and the earliest of their times. */
    void endLook(long left, long earliest) {
        if (left != 0) {
            mark(left);
            lowerHere(earliest);
        }
        raise();
    }

    long replaceMarks(long replacement) {
        long old = MARKS.getAndSet(this, replacement);
        if (old != 0) {
            table.pages.countMarked(-1);
        }
        return old;
    }

    /** Makes every cell unusable, unless one holds a timer. */
    boolean trySeal() {
        for (Object held : cells) {
            if (held != null) {
                return false;
            }
        }
        for (int cell = 0; cell < cells.length; cell++) {
            if (!fill(cell, SEALED)) {
                Arrays.fill(cells, 0, cell, null);
                return false;
            }
        }
        return true;
    }
}
