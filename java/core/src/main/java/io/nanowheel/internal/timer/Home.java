package io.nanowheel.internal.timer;

import org.jspecify.annotations.Nullable;

/** What a timer belongs to for life: its engine, or a {@link Scope}. */
public class Home {
    public final Owner owner;

    /** Whether its timers are in the engine's figures and under its limit. */
    public final boolean counted;

    /** Set once, by a constructor. */
    @SuppressWarnings("NullAway.Init")
    Pages pages;

    private final boolean ordered;

    /** With {@code ordered}, callbacks start in deadline order, even those of a ticker that is catching up. */
    public Home(Owner owner, Pages pages, boolean counted, boolean ordered) {
        this(owner, counted, ordered);
        this.pages = pages;
    }

    Home(Owner owner, boolean counted, boolean ordered) {
        this.owner = owner;
        this.counted = counted;
        this.ordered = ordered;
    }

    /** Allocates and keeps room for this many timers for each of the first threads that arm any. */
    public final void reserve(long timers, int threads) {
        pages.reserve(timers, threads);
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

    /** Where timers for instants go, whose deadlines are on the engine's clock. */
    Pages instants() {
        return pages;
    }

    /** Whether a timer may be armed here. If not, it throws, or returns false for an arming that is to do nothing. */
    boolean admits() {
        owner.requireOpen();
        owner.time.start();
        return true;
    }

    public boolean isRefusing() {
        return owner.closed;
    }

    /** Whether its pending timers are being dropped. */
    public boolean isClosed() {
        return owner.closed;
    }

    /** What its clock shows the calling thread, given a reading of the engine's that was made just now. */
    long ownTime(long engineTime) {
        return timeAt(engineTime);
    }

    /** What its clock will show at a time on the engine's, if it is not changed before then. */
    long timeAt(long engineTime) {
        return engineTime;
    }

    /** As {@link #timeAt}, supposing that a pause ended now. */
    long timeOnceRunning(long engineTime) {
        return engineTime;
    }

    /** The reverse of {@link #timeAt}. In a pause it is never. */
    long engineTime(long ownTime) {
        return ownTime;
    }

    /** Null where each arming must read the clock. */
    @Nullable
    Epochs epochs() {
        return owner.epochs;
    }

    /** The calling thread is about to try a claim. */
    void starting() {}

    /** A timer is due, and this is the last step before its claim. */
    boolean mayStart(Entry entry) {
        return !isClosed();
    }

    /** The claim has failed, or the callback has returned. */
    protected void finished(Entry entry) {}

    /** A timer may have stopped being pending without being claimed. */
    void lostOne() {}
}
