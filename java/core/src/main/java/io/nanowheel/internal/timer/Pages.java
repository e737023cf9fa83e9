package io.nanowheel.internal.timer;

import io.nanowheel.TimerLimitException;
import io.nanowheel.internal.backend.Store;
import io.nanowheel.internal.support.Errors;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Every page on one clock, by number. Adding a page also reserves its timers' room on a shelf, so that filing them later
 * cannot fail. The monitor guards adding and removing; finding a page needs no lock.
 */
public final class Pages {
    /** The index plans afresh each time this many more pages are waiting for it. */
    private static final int REPLAN = 256;

    /**
     * A scope with this many timers gets a shelf of its own. Moving fewer out of the way takes a few milliseconds. Each such
     * shelf doubles what the next needs, so they stay few: the index goes through them all at every step.
     */
    private static final long LARGE = 2048;

    final Shelf shared;
    final EarliestTree tree = new EarliestTree();
    private final AtomicInteger unfiled = new AtomicInteger();
    private final Supplier<Store> stores;
    private final Map<Home.Route, Shelf> own = new HashMap<>();
    private final BitSet taken = new BitSet();
    private volatile @Nullable Page[] all = new Page[4];
    private volatile int end;
    private volatile int count;
    private volatile int replanAt = REPLAN;
    private int lowestFree;
    private boolean closed;

    public Pages(Supplier<Store> stores) {
        this.stores = stores;
        shared = new Shelf(stores.get(), null);
    }

    /** Refuses at once a capacity that the store cannot have. */
    synchronized void reserve(long cells) {
        shared.store.reserve(cells);
    }

    synchronized Page add(Table table, int size) {
        if (closed) {
            throw Errors.closed();
        }
        int number = taken.nextClearBit(lowestFree);
        if (number == EarliestTree.MAX_PAGES) {
            throw new TimerLimitException("the limit of " + number + " pages of timers in one engine is reached");
        }
        if (number == all.length) {
            all = Arrays.copyOf(all, 2 * number);
        }
        Shelf shelf = shelfFor(table.home);
        Page page;
        try {
            page = new Page(table, number, size, tree.leafFor(number), shelf);
            taken.set(number);
            shelf.store.addPage(number, size);
        } catch (RuntimeException | Error refused) {
            taken.clear(number);
            closeIfUnused(shelf);
            throw refused;
        }
        shelf.pages++;
        all[number] = page;
        lowestFree = number + 1;
        end = Math.max(end, number + 1);
        count = count + 1;
        return page;
    }

    private Shelf shelfFor(Home home) {
        Home.Route route = home.route;
        if (route == null) {
            return shared;
        }
        long timers = home.pending();
        Shelf shelf = timers < LARGE ? shared : own.get(route);
        if (shelf == null && timers >= LARGE << own.size()) {
            shelf = new Shelf(stores.get(), route);
            own.put(route, shelf);
        }
        return shelf != null ? shelf : shared;
    }

    private void closeIfUnused(Shelf shelf) {
        if (shelf.pages == 0 && shelf != shared) {
            own.remove(shelf.route);
            shelf.store.close();
        }
    }

    synchronized void remove(Page page) {
        if (!closed) {
            page.shelf.store.removePage(page.number);
            page.shelf.pages--;
            closeIfUnused(page.shelf);
        }
        all[page.number] = null;
        taken.clear(page.number);
        lowestFree = Math.min(lowestFree, page.number);
        count = count - 1;
    }

    @Nullable
    Page get(int number) {
        return all[number];
    }

    /** One more than the highest number ever used. */
    int end() {
        return end;
    }

    public int count() {
        return count;
    }

    @Nullable
    Entry at(long address) {
        Page page = get((int) (address >>> Page.SHIFT));
        return page == null ? null : page.get((int) address & (Page.CELLS - 1));
    }

    /** The timer at an address, if it is still FILED for the arming of this order. */
    public @Nullable Entry find(long address, long order) {
        Entry entry = at(address);
        return entry != null && Entry.isFiled(entry.word, order) ? entry : null;
    }

    /** Counts a page that has gained its first unfiled timer. Returns true if the index should plan afresh. */
    boolean countUnfiled() {
        return unfiled.incrementAndGet() == replanAt;
    }

    void countFiled() {
        unfiled.decrementAndGet();
    }

    /** For the index, as it plans: how many pages it has still to file. */
    int planUnfiled() {
        int waiting = Math.max(0, unfiled.get());
        if (replanAt <= waiting || replanAt > waiting + 2 * REPLAN) {
            replanAt = waiting + REPLAN;
        }
        return waiting;
    }

    public synchronized long nativeBytes() {
        long bytes = closed ? 0 : shared.store.nativeBytes();
        for (Shelf shelf : own.values()) {
            bytes += shelf.store.nativeBytes();
        }
        return bytes;
    }

    /** The index must have been closed first. */
    public synchronized void close() {
        if (!closed) {
            closed = true;
            shared.store.close();
            for (Shelf shelf : own.values()) {
                shelf.store.close();
            }
            own.clear();
        }
    }
}
