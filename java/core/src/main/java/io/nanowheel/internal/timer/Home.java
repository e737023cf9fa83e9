package io.nanowheel.internal.timer;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a timer belongs to for life: its engine, or a {@link Scope}. It has a table of timers for each stripe of threads. */
public class Home {
    /** Whose timers they are, which decides how they are counted. */
    public enum Kind {
        ENGINE,
        SCOPE,
        /** Alarms, and the tasks given to a scope: in no count and under no limit. */
        INTERNAL
    }

    /** How due timers reach a thread. Dispatch defines it; without one, whichever thread finds a timer due runs it. */
    public interface Route {
        /** The events that are due and wait for a thread. The index's monitor guards it. */
        DueQueue due();
    }

    public final Owner owner;
    public final @Nullable Route route;
    public final Kind kind;
    private final boolean ordered;

    /** Read with no lock: a table's fields are final, or safe at their defaults. */
    private final @Nullable Table[] tables = new Table[Owner.STRIPES];

    /** With {@code ordered}, callbacks start in deadline order, even those of a ticker that is catching up. */
    public Home(Owner owner, Kind kind, @Nullable Route route, boolean ordered) {
        this.owner = owner;
        this.kind = kind;
        this.route = route;
        this.ordered = ordered;
    }

    /** The table in which the calling thread arms. */
    final Table table() {
        int stripe = owner.stripe();
        Table table = tables[stripe];
        return table != null ? table : table(stripe);
    }

    private Table table(int stripe) {
        synchronized (tables) {
            Table table = tables[stripe];
            if (table == null) {
                table = owner.newTable(this, stripe);
                tables[stripe] = table;
            }
            return table;
        }
    }

    /** Allocates and keeps room for this many timers for each of the first threads that arm any. */
    public final void reserve(long timers, int threads) {
        int stripes = Math.min(threads, tables.length);
        owner.time.pages().reserve(stripes * Table.cellsFor(timers));
        for (int stripe = 0; stripe < stripes; stripe++) {
            table(stripe).reserve(timers);
        }
    }

    public final long pending() {
        long pending = 0;
        for (Table table : tables) {
            pending += table == null ? 0 : table.pending();
        }
        return pending;
    }

    /** Visits the timers that stay pending throughout, and perhaps others. */
    public final void forEach(Consumer<Entry> action) {
        for (Table table : tables) {
            if (table != null) {
                table.pages().forEach(page -> page.forEach(action));
            }
        }
    }

    final boolean keepsOrder() {
        return ordered;
    }

    /** The time that its deadlines are on. */
    public final long now() {
        return ownTime(owner.time.now());
    }

    /** What to call it in a report, or null for the engine itself. */
    public @Nullable String name() {
        return null;
    }

    /** Whether long callbacks are normal here, so that a stall behind one is no failure. */
    public boolean expectsLongCallbacks() {
        return false;
    }

    // ---- What a scope does differently ----

    /** Throws if no more timers may be armed here. */
    public void requireOpen() {
        owner.requireOpen();
    }

    public boolean isRefusing() {
        return owner.closed;
    }

    /** Whether its pending timers are being dropped. */
    public boolean isClosed() {
        return owner.closed;
    }

    long ownTime(long engineTime) {
        return engineTime;
    }

    /** As {@link #ownTime}, supposing that a pause ended now. */
    long ownTimeOnceRunning(long engineTime) {
        return engineTime;
    }

    long engineTime(long ownTime) {
        return ownTime;
    }

    /** Waits until a change of its clock has reached every timer. Returns true if there has been one since it last did. */
    boolean awaitClockChange() {
        return false;
    }

    boolean isPaused() {
        return false;
    }

    /** Null where each arming must read the clock. */
    @Nullable
    Epochs epochs() {
        return owner.epochs;
    }

    /** The calling thread is about to try a claim. */
    void starting() {}

    /** The claim has failed, or the callback has returned. */
    protected void finished(Entry entry) {}

    /** A timer has stopped being pending without being claimed. */
    void lostOne() {}
}
