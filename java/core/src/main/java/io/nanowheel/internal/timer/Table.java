package io.nanowheel.internal.timer;

import io.nanowheel.internal.support.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * The pages in which one stripe of threads keeps one home's pending timers. Arming takes the next empty cell with a
 * compare-and-set, and takes this object's monitor only to turn to another page.
 *
 * <p>Cells are filled in address order, not where one was last emptied: each reference stored at a random place in an old
 * array dirties a card, which the collector then scans.
 */
final class Table extends Counts {
    private static final int SMALLEST_PAGE = 4;
    private static final int GIVE_WAY_EVERY = 64;

    final Home home;
    final Time time;

    /** Guards nothing: see {@link #mustQueue}. */
    final Object gate;

    /** Null where there is none. */
    private final @Nullable PendingLimit limit;

    /** The engine's counts, where these are not among them. */
    private final @Nullable Counts shared;

    /** The pages form a ring, and this is the one being filled. */
    private volatile @Nullable Page filling;

    // Only hints, so threads may race on them.
    private int cursor;
    private int armings;

    /** Whether two threads have gone for one cell since the last sweep. It too is only a hint. */
    private boolean crowded;

    private int cells;
    private long keptCells;

    // Only a sweep uses these.
    private long sweepSeen;
    private long armedSeen;
    private boolean quiet;

    Table(Home home, Object gate, @Nullable Counts shared) {
        this.home = home;
        this.gate = gate;
        this.shared = shared;
        time = home.owner.time;
        limit = home.kind == Home.Kind.INTERNAL ? null : home.owner.limit;
    }

    /** The clock orders armings. This keeps apart those of one thread that a coarse clock would not. */
    long nextOrder(long now) {
        long order = Math.max(time.order(now), lastOrder + 1);
        lastOrder = order;
        return order;
    }

    /**
     * Now and then lets the engine's threads have the processor. It may sleep, so the caller must not have begun to change a
     * timer, for which others would wait. A callback goes on, as it does at the gate.
     */
    void giveWay() {
        if (++armings % GIVE_WAY_EVERY == 0 && !Callbacks.isInsideOne()) {
            time.giveWay();
        }
    }

    // ---- Counting ----

    /**
     * Counts a timer that is about to take a cell, or throws. Whoever ends a scope or retires the threads sets a flag and
     * then reads the counts. This counts and then reads those flags, so one of the two sees the other.
     */
    void admit() {
        if (limit != null) {
            limit.acquire();
        }
        add(ARMED, 1);
        try {
            home.requireOpen();
            time.start();
        } catch (Throwable refused) {
            refund();
            throw refused;
        }
    }

    /** Undoes {@link #admit}. */
    void refund() {
        add(ARMED, -1);
        release();
        home.lostOne();
    }

    void stopped(Page page, int cell) {
        page.empty(cell);
        STOPPED.incrementAndGet(this);
        if (shared != null) {
            STOPPED.incrementAndGet(shared);
        }
        release();
        home.lostOne();
    }

    void fired(Page page, int cell) {
        page.empty(cell);
        add(EXPIRED, 1);
        release();
    }

    void ticked(long dropped) {
        TICKS.incrementAndGet(shared != null ? shared : this);
        AtomicLong total = home.owner.droppedTicks;
        for (long seen = total.get(); dropped != 0 && !total.compareAndSet(seen, Nanos.after(seen, dropped)); ) {
            seen = total.get();
        }
    }

    private void add(AtomicLongFieldUpdater<Counts> count, int change) {
        count.getAndAdd(this, change);
        if (shared != null) {
            count.getAndAdd(shared, change);
        }
    }

    private void release() {
        if (limit != null) {
            limit.release();
        }
        time.sweepSoon();
    }

    // ---- Pages ----

    /** Returns a cell that was empty just now, and makes its page the entry's. */
    int findVacancy(Entry entry) {
        while (true) {
            Page page = filling;
            int cell = page == null ? -1 : page.findEmpty(cursor);
            if (page != null && cell >= 0) {
                cursor = cell + 1;
                entry.page = page;
                return cell;
            }
            turn(page);
        }
    }

    void collided() {
        crowded = true;
    }

    /**
     * Whether the calling thread should take its cell under the {@link #gate}. Threads that never block all stay runnable,
     * and hundreds of them starve the JIT compiler and whoever holds one of the JVM's own locks. At a monitor, most of a
     * crowd sleeps. A callback goes past, since other timers may be waiting for its thread.
     */
    boolean mustQueue() {
        return crowded && !Callbacks.isInsideOne();
    }

    /** An eighth of the cells are kept empty, so that the search for one is short. */
    static long cellsFor(long timers) {
        return timers + timers / 7;
    }

    private synchronized void turn(@Nullable Page full) {
        if (filling == full) {
            Page next = full == null || cellsFor(pending()) > cells ? addPage() : full.next;
            cursor = 0;
            filling = next;
        }
    }

    private Page addPage() {
        int size = Math.min(Page.CELLS, Math.max(SMALLEST_PAGE, cells));
        Page page = time.pages().add(this, size);
        Page before = filling;
        if (before != null) {
            page.previous = before;
            page.next = before.next;
            before.next.previous = page;
            before.next = page;
        }
        cells += size;
        return page;
    }

    synchronized void reserve(long timers) {
        keptCells = cellsFor(timers);
        while (cells < keptCells) {
            filling = addPage();
        }
    }

    synchronized List<Page> pages() {
        List<Page> pages = new ArrayList<>();
        Page first = filling;
        for (Page page = first; page != null; page = page.next == first ? null : page.next) {
            pages.add(page);
        }
        return pages;
    }

    /** Whether nothing was armed here between the last sweep and this one. */
    boolean isQuiet(long sweep) {
        if (sweepSeen != sweep) {
            sweepSeen = sweep;
            quiet = armed == armedSeen;
            armedSeen = armed;
            crowded = false;
        }
        return quiet;
    }

    /** Takes a page out of the ring if it is empty and can be spared. A table in use keeps a full page more than it needs. */
    boolean tryRemove(Page page, boolean inUse) {
        long needed = home.owner.closed ? 0 : Math.max(keptCells, 2 * pending() + (inUse ? Page.CELLS : 0));
        if (cells - page.size() < needed) {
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
            cells -= page.size();
            return true;
        }
    }
}
