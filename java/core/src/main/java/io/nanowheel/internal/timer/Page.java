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
 * Up to 64 cells, each empty or holding a pending timer. It is how the engine refers to timers: a queue holds only the
 * <i>address</i> of a cell, so emptying the cell lets go of the timer at once.
 *
 * <p>A page also remembers which of its timers the index has not filed yet. The index leaves them alone until the earliest
 * is nearly due, so a timeout that is stopped or pushed back before then never reaches the queue in C.
 */
final class Page {
    static final int SHIFT = Store.PAGE_SHIFT;
    static final int CELLS = 1 << SHIFT;

    /** Fills the cells of a page that is being freed, so that no arming can take one. */
    private static final Object SEALED = new Object();

    /** From here on, {@link #noted} promises nothing. */
    private static final long UNNOTED = Nanos.NEVER - (1L << Integer.SIZE);

    private static final VarHandle CELL = MethodHandles.arrayElementVarHandle(Object[].class);
    private static final AtomicLongFieldUpdater<Page> UNFILED =
            AtomicLongFieldUpdater.newUpdater(Page.class, "unfiled");

    private static final AtomicLongFieldUpdater<Page> NOTED = AtomicLongFieldUpdater.newUpdater(Page.class, "noted");

    final Table table;
    final int number;
    final EarliestTree leaf;
    final Shelf shelf;
    private final @Nullable Object[] cells;

    /** A bit for each cell whose timer may be ARMED. Stopping a timer leaves its bit set. */
    private volatile long unfiled;

    /** The index is sure to look at it by this time. Each look leaves a new number that promises nothing, so a late note fails. */
    private volatile long noted = UNNOTED;

    private volatile int looks;

    // The table's ring, under its monitor.
    Page next = this;
    Page previous = this;

    Page(Table table, int number, int size, EarliestTree leaf, Shelf shelf) {
        this.table = table;
        this.number = number;
        this.leaf = leaf;
        this.shelf = shelf;
        cells = new Object[size];
    }

    int size() {
        return cells.length;
    }

    long address(int cell) {
        return (long) number << SHIFT | cell;
    }

    /** The first empty cell from this one on, or -1. */
    int findEmpty(int from) {
        for (int cell = from; cell < cells.length; cell++) {
            if (cells[cell] == null) {
                return cell;
            }
        }
        return -1;
    }

    boolean fill(int cell, Object entry) {
        return CELL.compareAndSet(cells, cell, (Object) null, entry);
    }

    /** The caller then updates a count, which publishes this. */
    void empty(int cell) {
        cells[cell] = null;
    }

    /** The caller has read something volatile that was written after the cell was filled. */
    @Nullable
    Entry get(int cell) {
        return cell < cells.length && cells[cell] instanceof Entry entry ? entry : null;
    }

    /** Loads a cell into the cache, and returns something that depends on it. */
    int touch(int cell) {
        return cell < cells.length && cells[cell] != null ? 1 : 0;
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
     * Brings an ARMED timer to the index's notice: sets its bit, lowers the tree, and wakes whoever keeps time. The index
     * undoes these in the opposite order, so it either finds this timer or leaves the marks for its next look. A thread
     * relies on another's note only once that has been finished, since the other may be preempted between two steps.
     */
    void note(int cell, long time) {
        if ((unfiled >>> cell & 1) == 0 || !covers(noted, time)) {
            noteInFull(cell, time);
        }
    }

    private void noteInFull(int cell, long time) {
        if (time == Nanos.NEVER) {
            return;
        }
        Time clock = table.time;
        if ((unfiled >>> cell & 1) == 0 && mark(cell) && clock.pages().countUnfiled()) {
            clock.expect(Long.MIN_VALUE);
        }
        int look = looks;
        long seen = noted;
        if (!covers(seen, time)) {
            announce(time);
            // After a look, another thread may have noted the very time that was seen, and this promise is then unkept.
            if (NOTED.compareAndSet(this, seen, time) && looks != look) {
                announce(time);
            }
        }
    }

    private void announce(long time) {
        leaf.lower(number, time);
        table.time.expect(time);
    }

    private static boolean covers(long noted, long time) {
        return noted <= Math.min(time, UNNOTED - 1);
    }

    /** For the index, after it has cleared the page's time in the tree and before it reads the marks. */
    void forgetNotes() {
        int look = looks + 1;
        looks = look;
        noted = UNNOTED + Integer.toUnsignedLong(look);
    }

    /** Returns true for the page's first mark. */
    private boolean mark(int cell) {
        while (true) {
            long seen = unfiled;
            if (UNFILED.compareAndSet(this, seen, seen | 1L << cell)) {
                return seen == 0;
            }
        }
    }

    long unfiled() {
        return unfiled;
    }

    /** Replaces the marks, and returns the old ones. */
    long takeUnfiled(long replacement) {
        long marks = UNFILED.getAndSet(this, replacement);
        if (marks != 0) {
            table.time.pages().countFiled();
        }
        return marks;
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
