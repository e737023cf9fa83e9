package io.nanowheel.internal.timer;

import io.nanowheel.TimerLimitException;
import io.nanowheel.internal.backend.Store;
import io.nanowheel.internal.support.Nanos;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The pending timers on one clock: an engine's, or a scope's. A scope's pages show those above them one timer, their
 * {@link Head}, and only while there are any. So a scope that is idle or closed has nothing in its engine.
 *
 * <p>The monitor guards adding and removing pages and tables. Finding one needs no lock.
 */
public final class Pages {
    private static final int MAX_PAGES = 1 << 24;

    /** The index plans afresh each time this many more pages are waiting for it. */
    private static final int REPLAN = 256;

    private static final AtomicIntegerFieldUpdater<Pages> MARKED =
            AtomicIntegerFieldUpdater.newUpdater(Pages.class, "marked");

    /** An engine's far timers are sorted here. Adding a page reserves their room, so that filing them cannot fail. */
    final @Nullable Store store;

    private final Time time;

    /** What they hang from, or null if that is the engine's clock itself. */
    private final @Nullable Head head;

    /** The table for all threads, until two collide. Each stripe then has its own, and this one empties. */
    private volatile @Nullable Table first;

    private volatile @Nullable Table @Nullable [] striped;

    /** Tables with room, for the next stripes to come. */
    private List<Table> reserved = List.of();

    private volatile @Nullable Node root;
    private volatile int marked;
    private volatile int replanAt = REPLAN;
    private volatile boolean attached;
    private volatile boolean closed;

    /** Made on first use, by the one thread that may use it. */
    private @Nullable Index index;

    /** A scope's. */
    Pages(Head head) {
        this.head = head;
        time = head.home.owner.time;
        store = null;
    }

    /** Pages on an engine's own clock. */
    public Pages(Time time, @Nullable Store store) {
        this.time = time;
        this.store = store;
        head = null;
        spread();
        index();
    }

    /** They have a new timer, which is due at this time on their clock. */
    void expect(long due) {
        if (head == null) {
            time.expect(due);
        } else {
            head.expect(head.scope().outerTime(this, due));
        }
    }

    public Index index() {
        Index known = index;
        if (known == null) {
            known = new Index(this);
            index = known;
        }
        return known;
    }

    /** For the thread that may use the index: lets go of what that no longer needs. */
    void trimIndex() {
        Index known = index;
        if (root == null) {
            index = null;
        } else if (known != null) {
            known.trim();
        }
    }

    // ---- Tables ----

    /** The table for the calling thread, whose stripe this is. */
    Table tableFor(Stripe stripe) {
        int number = Stripe.number();
        Table table = tableOf(number);
        return table != null ? table : addTable(number, stripe);
    }

    /** The table of the stripe with this number, if it has one yet. */
    @Nullable
    Table tableOf(int number) {
        @Nullable Table[] many = striped;
        return many == null ? first : many[number];
    }

    private synchronized Table addTable(int number, Stripe stripe) {
        Table table = tableOf(number);
        if (table == null) {
            @Nullable Table[] many = striped;
            table = many == null ? new Table(this) : reserved.isEmpty() ? new Table.Padded(this) : reserved.remove(0);
            table.stripe = stripe;
            VarHandle.releaseFence(); // another thread on this stripe reads it with no lock
            if (many == null) {
                first = table;
            } else {
                many[number] = table;
            }
        }
        return table;
    }

    /** Gives each stripe a table of its own from now on. */
    void spread() {
        if (striped == null) {
            synchronized (this) {
                if (striped == null) {
                    striped = new Table[Stripe.COUNT];
                }
            }
        }
    }

    /** Allocates and keeps room for this many timers for each of the first few stripes to arm. To be called once. */
    void reserve(long timers, int threads) {
        spread();
        if (store != null) {
            synchronized (this) { // refuses at once a capacity that the store cannot have
                store.reserve(threads * Table.cellsFor(timers));
            }
        }
        List<Table> tables = new ArrayList<>();
        while (tables.size() < threads) {
            Table table = new Table.Padded(this);
            table.reserve(timers);
            tables.add(table);
        }
        synchronized (this) {
            reserved = tables;
        }
    }

    /** A table that has lost its last page. An arming thread that still has it is refused another, and asks for a new table. */
    synchronized void remove(Table table) {
        @Nullable Table[] many = striped;
        if (first == table) {
            first = null;
        }
        for (int i = 0; many != null && i < many.length; i++) {
            if (many[i] == table) {
                many[i] = null;
            }
        }
        table.removed = true;
    }

    /** The timers and heads in its cells. */
    long pending() {
        return sum(Table::pending);
    }

    /** Begins a sweep. Returns true if anything has been armed since the last. */
    boolean wasUsed() {
        return sum(table -> table.wasUsed() ? 1 : 0) > 0;
    }

    private long sum(ToLongFunction<Table> figure) {
        Table only = first;
        long sum = only == null ? 0 : figure.applyAsLong(only);
        @Nullable Table[] many = striped;
        for (int i = 0; many != null && i < many.length; i++) {
            Table table = many[i];
            sum += table == null ? 0 : figure.applyAsLong(table);
        }
        return sum;
    }

    // ---- Pages ----

    /** Returns null if these pages are closed, or the table has been removed. */
    synchronized @Nullable Page add(Table table, int size) {
        if (closed || table.removed || (head != null && !attached && !head.attach())) {
            return null;
        }
        attached = true;
        Node top = root;
        if (top != null && top.pages() == top.span()) {
            if (top.span() == MAX_PAGES) {
                throw new TimerLimitException("the limit of " + MAX_PAGES + " pages of timers is reached");
            }
            top = Fork.above(top);
            root = top;
        }
        Page page = new Page(table, top instanceof Fork fork ? fork.freeNumber() : 0, size);
        if (store != null) {
            store.addPage(page.number, size);
        }
        if (top instanceof Fork fork) {
            fork.add(page);
        } else {
            root = page;
        }
        return page;
    }

    /** A page that has been sealed, and that the store has been cleared of. */
    synchronized void remove(Page page) {
        page.replaceMarks(-1L); // so that a late announcement does not count it again
        page.parent = null; // a stopped timer may still refer to the page
        if (closed) {
            return;
        }
        if (store != null) {
            store.removePage(page.number);
        }
        if (root instanceof Fork fork && fork.pages() > 1) {
            fork.remove(page);
        } else {
            root = null;
        }
    }

    void endSweep() {
        detachIfEmpty();
        if (head != null) {
            head.scope().family.trim(this);
        }
    }

    private void detachIfEmpty() {
        if (root != null || head == null) {
            return;
        }
        synchronized (this) {
            if (root == null && attached) {
                head.detach();
                attached = false;
            }
            if (root == null && striped != null && sum(table -> 1) == 0) {
                striped = null;
            }
        }
    }

    /** Whether they have a head in the pages above them. */
    boolean isAttached() {
        return attached;
    }

    /** Has whoever is above look at them again at once, as after a change of their clock. */
    void wake() {
        Objects.requireNonNull(head).expect(Long.MIN_VALUE);
    }

    boolean isClosed() {
        return closed;
    }

    @Nullable
    Page get(int number) {
        Node node = root;
        while (node instanceof Fork fork) {
            node = fork.child(number);
        }
        return node instanceof Page page && page.number == number ? page : null;
    }

    /** The first page whose number is at least this. */
    @Nullable
    Page from(int number) {
        Node node = root;
        return node instanceof Fork fork ? fork.from(number) : number == 0 ? (Page) node : null;
    }

    public int count() {
        Node node = root;
        return node == null ? 0 : node.pages();
    }

    /** No unfiled timer is due before this. */
    long earliest() {
        Node node = root;
        return node == null ? Nanos.NEVER : node.time;
    }

    /** For the index: the page with the earliest time. It is null where the time was that of a page which has gone. */
    @Nullable
    Page earliestPage() {
        Node node = root;
        while (node instanceof Fork fork) {
            node = fork.earliestChild();
            if (node == null) {
                fork.recompute();
                fork.raise();
            }
        }
        return (Page) node;
    }

    /** Visits the timers and heads that stay pending throughout, and perhaps others. */
    void forEach(Consumer<Entry> action) {
        for (Page page = from(0); page != null; page = from(page.number + 1)) {
            page.forEach(action);
        }
    }

    /** The timer at an address, if it is still FILED for the arming of this order. */
    public @Nullable Entry find(long address, long order) {
        Page page = get((int) (address >>> Page.SHIFT));
        return page == null ? null : page.find(address, order);
    }

    /** Counts a page that has gained its first mark or lost its last. Returns true if the index should plan afresh. */
    boolean countMarked(int change) {
        return MARKED.addAndGet(this, change) == replanAt;
    }

    /** For the index, as it plans: how many pages it has still to look at. */
    int planMarked() {
        int waiting = Math.max(0, marked);
        if (replanAt <= waiting || replanAt > waiting + 2 * REPLAN) {
            replanAt = waiting + REPLAN;
        }
        return waiting;
    }

    public synchronized long nativeBytes() {
        return closed || store == null ? 0 : store.nativeBytes();
    }

    /** Lets go of everything, once the timers have been stopped. No thread may be in the store, or come to it afterwards. */
    public void close() {
        synchronized (this) {
            if (!closed && store != null) {
                store.close();
            }
            closed = true;
            reserved = List.of();
            root = null;
        }
        detachIfEmpty();
        sum(table -> {
            table.clear();
            return 0;
        });
        first = null;
        striped = null;
        index = null;
    }
}
