package io.nanowheel.internal.timer;

import io.nanowheel.internal.backend.Store;
import io.nanowheel.internal.support.Nanos;
import org.jspecify.annotations.Nullable;

/**
 * Puts the timers of one clock in order. It takes them from their pages when they are nearly due, files them on a shelf,
 * and takes them from there into a short queue shortly before they are due. What has been stopped or reset on the way is
 * dropped when it is met.
 *
 * <p>Arming threads never come here. The caller of every public method holds this object's monitor.
 */
public final class Index {
    /** While awake it looks this far ahead, so stopped timers cost at most one wake-up in this long. */
    private static final long HORIZON_NANOS = 20_000_000;

    /** Filing a full page takes a fraction of this, so starting this much early for each leaves time for all. */
    private static final long PAGE_NANOS = 25_000;

    /** The short queue is filled ahead of need only while it holds less than this. */
    private static final int AHEAD = 2 * Store.BATCH;

    private final Pages pages;
    private final Shelves shelves;
    private final DueQueue near = new DueQueue();
    private final long[] batch = new long[Store.BATCH * Store.EVENT_LONGS];

    private boolean closed;

    /** Counts the calls of {@link #first}. */
    private long pass;

    /** Sorting and filing take turns. A long sort would otherwise leave pages unfiled at their deadline. */
    private boolean sortedLast;

    @SuppressWarnings("UnusedVariable") // written so that the compiler keeps the loads that warm the cache
    private int touched;

    public Index(Pages pages) {
        this.pages = pages;
        shelves = new Shelves(pages.shared);
    }

    /** The short queue. Its first event is the earliest of all for as long as {@link #first} says so. */
    public DueQueue near() {
        return near;
    }

    /**
     * The earliest timer, if it is due by a limit. This does whatever work it takes to be sure, except on a scope's own
     * shelf: after one step there, it passes over that scope's timers.
     */
    public @Nullable Entry first(long now, long limit) {
        // Threads that keep arming for the past could keep this going for ever, and they are promised no order.
        int looksLeft = pages.end() + 1;
        pass++;
        while (!closed) {
            long bound = Math.min(Math.min(limit, near.firstTime()), Nanos.NEVER - 1);
            Shelf shelf = shelves.front(pass);
            if (pages.tree.earliest() <= bound && looksLeft-- > 0) {
                lookAtPage(now, Math.max(limit, now));
            } else if (shelf.time <= bound && !near.startsBy(shelf.time, shelf.order)) {
                take(shelf, Math.max(limit, Nanos.after(now, HORIZON_NANOS)));
                shelf.pass = pass;
            } else if (near.firstTime() > bound) {
                break;
            } else {
                Entry entry = pages.find(near.firstAddress(), near.firstOrder());
                if (entry != null) {
                    return entry;
                }
                near.removeFirst();
            }
        }
        return null;
    }

    /** Does one short step of the work that {@link #first} would soon have to. Returns false if there is none. */
    public boolean workAhead(long now) {
        long horizon = Math.min(Nanos.after(now, HORIZON_NANOS), Nanos.NEVER - 1);
        Shelf shelf = shelves.front();
        Shelf unsorted = shelves.nextToSort();
        if (closed) {
            return false;
        } else if (near.dropStale(pages)) {
            return true;
        } else if (shelf.time <= horizon && (near.size() < AHEAD || shelf.time < near.firstTime())) {
            take(shelf, horizon);
        } else if (unsorted.sortTime() <= horizon && !(sortedLast && pageTime() <= horizon)) {
            unsorted.store.sort(Math.min(horizon, unsorted.time));
            sortedLast = true;
        } else if (pageTime() <= horizon) {
            lookAtPage(now, Nanos.after(horizon, lead()));
            sortedLast = false;
        } else {
            return false;
        }
        return true;
    }

    /**
     * Takes a ticker whose handler has returned without noting it. A tick that is near goes straight into the short queue,
     * and its time is returned. Any other is noted in its page like a new timer, and the result is never.
     */
    public long refile(Entry ticker, long now) {
        if (closed || !isArmed(ticker)) {
            return Nanos.NEVER;
        }
        long word = ticker.word;
        Page page = ticker.page;
        long due = ticker.engineTime(ticker.deadline);
        if (due <= Nanos.after(now, HORIZON_NANOS) && near.size() < DueQueue.KEPT && page.shelf == pages.shared) {
            near.makeRoom(1);
            if (Entry.state(word) == Entry.ARMED && ticker.file(word)) {
                long time = ticker.engineTime(ticker.deadline); // read again after the swap, as in file
                if (time != Nanos.NEVER) {
                    near.add(time, Entry.order(word), page.address(Entry.cell(word)));
                }
                return time;
            }
        }
        page.note(Entry.cell(word), due);
        return Nanos.NEVER;
    }

    /** No timer is due before this, but for those that have an earlier one ahead of them in their route. */
    public long earliest() {
        return Math.min(Math.min(near.firstTime(), earliestShelved()), pages.tree.earliest());
    }

    /** As {@link #earliest}, for the shelves alone. It falls as a large scope works through its due events. */
    public long earliestShelved() {
        return shelves.front().time;
    }

    /** Whether something that {@link #first} has passed over may come before the first of a route's due events. */
    public boolean hasPassedOver(Home.Route route) {
        return shelves.mayPrecede(route);
    }

    /** When there is next work to do ahead of a timer that is not in the short queue yet. */
    public long nextWorkAhead() {
        return Math.min(earliestShelved(), Math.min(shelves.nextToSort().sortTime(), pageTime()));
    }

    public synchronized void close() {
        closed = true;
        near.clear();
        shelves.clear();
    }

    private long lead() {
        return pages.planUnfiled() * PAGE_NANOS;
    }

    private long pageTime() {
        long earliest = pages.tree.earliest();
        long lead = lead();
        return earliest == Nanos.NEVER ? earliest : Nanos.plus(earliest, -lead);
    }

    /** Files the page with the earliest time, unless all of its timers turn out to be due after a limit. */
    private void lookAtPage(long now, long limit) {
        near.makeRoom(Page.CELLS);
        int number = pages.tree.earliestPage();
        EarliestTree leaf = pages.tree.leafFor(number);
        leaf.forget(number);
        Page page = pages.get(number);
        if (page != null) {
            page.forgetNotes();
            long earliest = earliestIn(page, limit);
            if (earliest > limit && earliest != Nanos.NEVER) {
                leaf.lower(number, earliest);
            } else {
                file(page, now);
            }
        }
        leaf.raise(number);
    }

    /** Stops at the first timer that is due by the limit. */
    private static long earliestIn(Page page, long limit) {
        long earliest = Nanos.NEVER;
        for (long marks = page.unfiled(); marks != 0 && earliest > limit; marks &= marks - 1) {
            Entry entry = page.get(Long.numberOfTrailingZeros(marks));
            if (entry != null && isArmed(entry)) {
                earliest = Math.min(earliest, entry.engineTime(entry.deadline));
            }
        }
        return earliest;
    }

    /** A timer that is being changed is marked MISSED, so that the changing thread notes it in its page again. */
    private static boolean isArmed(Entry entry) {
        while (true) {
            long word = entry.word;
            if (Entry.state(word) != Entry.CHANGING) {
                return Entry.state(word) == Entry.ARMED;
            }
            if (entry.swap(word, Entry.withState(word, Entry.MISSED))) {
                return false;
            }
        }
    }

    private void file(Page page, long now) {
        int count = 0;
        for (long marks = page.takeUnfiled(0); marks != 0; marks &= marks - 1) {
            int cell = Long.numberOfTrailingZeros(marks);
            Entry entry = page.get(cell);
            long word = entry == null ? 0 : makeFiled(entry, page, cell);
            if (entry == null || word == 0) {
                continue;
            }
            // Read after the swap: a thread that changes the scope's clock has done so, or will find it FILED.
            long time = entry.engineTime(entry.deadline);
            long order = Entry.order(word);
            long address = page.address(cell);
            if (time <= now && time != Nanos.NEVER && near.size() < AHEAD && page.shelf == pages.shared) {
                near.add(time, order, address);
            } else if (time != Nanos.NEVER) {
                batch[count * Store.EVENT_LONGS + Store.TIME] = time;
                batch[count * Store.EVENT_LONGS + Store.ORDER] = order;
                batch[count++ * Store.EVENT_LONGS + Store.ADDRESS] = address;
            }
        }
        if (count > 0) {
            page.shelf.file(batch, count);
            shelves.update(page.shelf);
        }
    }

    /** Returns the word that was ARMED, or zero. A timer that has just been stopped and armed again may be in two cells. */
    private static long makeFiled(Entry entry, Page page, int cell) {
        while (isArmed(entry)) {
            long word = entry.word;
            if (Entry.state(word) == Entry.ARMED) {
                if (entry.page != page || Entry.cell(word) != cell) {
                    break;
                }
                if (entry.file(word)) {
                    return word;
                }
            }
        }
        return 0;
    }

    private void take(Shelf shelf, long limit) {
        near.makeRoom(Store.BATCH);
        int count = shelf.take(limit, batch);
        shelves.update(shelf);
        for (long live = findLive(count); live != 0; live &= live - 1) {
            int at = Long.numberOfTrailingZeros(live) * Store.EVENT_LONGS;
            near.add(batch[at + Store.TIME], batch[at + Store.ORDER], batch[at + Store.ADDRESS]);
        }
    }

    /**
     * Returns a bit for each event of the batch whose arming still stands. Each step from an address to a callback is a cache
     * miss, so each has a short loop of its own, in which the processor overlaps them. Firing then finds all in the cache.
     */
    private long findLive(int count) {
        int sum = 0;
        for (int i = 0; i < count; i++) {
            Page page = pages.get((int) (batch[i * Store.EVENT_LONGS + Store.ADDRESS] >>> Page.SHIFT));
            sum += page == null ? 0 : page.touch((int) batch[i * Store.EVENT_LONGS + Store.ADDRESS] & (Page.CELLS - 1));
        }
        long live = 0;
        for (int i = 0; i < count; i++) {
            Entry entry = pages.find(
                    batch[i * Store.EVENT_LONGS + Store.ADDRESS], batch[i * Store.EVENT_LONGS + Store.ORDER]);
            live |= entry == null ? 0 : 1L << i;
        }
        for (long left = live; left != 0; left &= left - 1) {
            Entry entry = pages.at(batch[Long.numberOfTrailingZeros(left) * Store.EVENT_LONGS + Store.ADDRESS]);
            sum += entry != null && entry.callback().getClass() == Object.class ? 1 : 0;
        }
        touched = sum;
        return live;
    }

    /** Drops what is filed for a page that has been sealed. */
    synchronized void forget(Page page) {
        page.takeUnfiled(-1L); // so that a late note does not count it again
        if (!closed) {
            page.leaf.forget(page.number);
            page.leaf.raise(page.number);
            page.shelf.clearPage(page.number);
            shelves.update(page.shelf);
        }
    }
}
