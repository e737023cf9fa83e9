package io.nanowheel.internal.timer;

import io.nanowheel.internal.support.Nanos;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/**
 * A timer or ticker with a callback. One word holds its state, so a compare-and-set on that word decides every race.
 *
 * <pre>
 * from                     to        by
 * STOPPED, FIRED           ARMED     reset, which also takes a cell in a page
 * ARMED, FILED             ARMED     reset; a step of the wall clock; or a thread that finds its event early
 * ARMED                    FILED     the index, as the deadline comes near
 * FILED                    FIRED     the thread about to run a timer's task: the claim
 * FILED                    TICKING   the same for a ticker, which stays pending
 * TICKING                  ARMED     the ticker's handler returning
 * STOPPED, TICKING         TICKING   reset of a ticker whose handler is running
 * ARMED, FILED, TICKING    STOPPED   stop
 * any                      LEAVING   an arming that is over the limit, or an arming or a stop whose stack overflows
 * LEAVING                  STOPPED   whoever finds it so
 * </pre>
 *
 * <p>A transition that writes other fields too passes through CHANGING, which gives those fields to one thread for a few
 * stores. Another caller on the same timer waits for it. The index does not wait: it turns CHANGING into MISSED, which
 * tells the changing thread to announce the timer again. While a timer is CHANGING, its thread takes no lock, allocates nothing
 * and calls no user's code. {@link Arming} says why there is a state LEAVING.
 *
 * <p>Above the state, the word holds the timer's cell and the <i>order</i> of its arming. The order rises with each arming,
 * so it both breaks ties and names the arming: a queued event with an older order cannot claim the timer.
 */
public abstract class Entry {
    static final int STOPPED = 0;
    static final int FIRED = 1;
    static final int LEAVING = 2;
    static final int CHANGING = 3;
    static final int MISSED = 4;
    static final int ARMED = 5;
    static final int FILED = 6;
    static final int TICKING = 7;

    private static final int STATE_BITS = 3;
    private static final int ORDER_SHIFT = STATE_BITS + Page.SHIFT;

    /** A record in C holds 53 bits of the order. */
    private static final long ORDER_MASK = (1L << 53) - 1;

    private static final int SPINS = 100;
    private static final long PAUSE_NANOS = 100_000;

    // Unlike a VarHandle, an updater has no call site to link, which takes time and memory on first use.
    private static final AtomicLongFieldUpdater<Entry> WORD = AtomicLongFieldUpdater.newUpdater(Entry.class, "word");
    private static final AtomicIntegerFieldUpdater<Entry> RUNNING =
            AtomicIntegerFieldUpdater.newUpdater(Entry.class, "running");

    public final Home home;
    volatile long word;

    /** The threads that are claiming it or are in its callback. A timer that is reset meanwhile can have several. */
    private volatile int running;

    /** On the home's clock. With an epoch, it is right only once that epoch's overrun is added. */
    long deadline;

    int epoch;

    @SuppressWarnings("NullAway.Init") // set before the word first says that it is pending
    Page page;

    Entry(Home home) {
        this.home = home;
    }

    static int state(long word) {
        return (int) word & ((1 << STATE_BITS) - 1);
    }

    static int cell(long word) {
        return (int) (word >>> STATE_BITS) & (Page.CELLS - 1);
    }

    static long order(long word) {
        return word >>> ORDER_SHIFT;
    }

    static long withState(long word, int state) {
        return word >>> STATE_BITS << STATE_BITS | state;
    }

    static long word(long order, int cell, int state) {
        return (order & ORDER_MASK) << ORDER_SHIFT | cell << STATE_BITS | state;
    }

    private static boolean isSettled(long word) {
        return state(word) >= ARMED || state(word) < LEAVING;
    }

    /** For a word that no other thread can see yet. */
    final void setUnseen(long next) {
        WORD.lazySet(this, next);
    }

    final boolean swap(long expected, long next) {
        return WORD.compareAndSet(this, expected, next);
    }

    // ---- What each kind of timer adds ----

    /** The task or handler that it was made with. */
    public abstract Object callback();

    abstract void call();

    /** While CHANGING, for a reset that has been accepted. Returns the state to go to. */
    int armed(long period) {
        return ARMED;
    }

    /** Whether its latest arming has been claimed, and stayed pending all the same. */
    boolean hasTicked() {
        return false;
    }

    /** The deadline that its present arming should have, given the clocks as they are now. */
    long properDeadline() {
        return deadline;
    }

    /** Whether it is in the engine's figures and under its limit. */
    boolean isUsers() {
        return home.counted;
    }

    /** Gives an action this timer, or those that it stands for. */
    void visit(Consumer<Entry> action) {
        action.accept(this);
    }

    /** After it has stopped being pending. By then another thread may have armed it again. */
    void left() {}

    /** Before it moves to other pages: a timer that is LEAVING, to take over its old cell and the count of that. */
    Entry successorInCell(long was) {
        throw new AssertionError("only a timer for an instant moves");
    }

    /** After it was stopped because nothing would ever run it. */
    protected void dropped() {}

    /** A deadline of its own as a time on the engine's clock. */
    long engineTime(long own) {
        return home.engineTime(own);
    }

    /** Whether a new deadline is certainly no earlier than the one that it has. */
    boolean isPushedBackTo(long due) {
        return due >= deadline;
    }

    /** Whether a clock has changed since it was found to be due at this time, so that it is not due yet. */
    boolean isEarly(long time) {
        long due = engineTime(deadline);
        return due > time && due > home.owner.time.now();
    }

    /** Takes a FILED arming for the calling thread, unless the word has changed. */
    boolean claim(long filed, long time) {
        Page held = page;
        if (!swap(filed, withState(filed, FIRED))) {
            return false;
        }
        Owner owner = home.owner;
        held.cells[cell(filed)] = null;
        held.table.count(false, -1);
        owner.countExpired(home.counted);
        owner.time.sweepSoon();
        left();
        owner.observer.starting(this, time);
        return true;
    }

    /** After the callback of a claimed arming. If that leaves it ARMED, the turn brings it to its index. */
    void returned() {}

    // ---- Filing ----

    /** Finishes whatever an arming or a stop has left undone. */
    final void mend() {
        finishLeaving();
        announce();
        home.lostOne();
    }

    /** Has its index look at it by its deadline, if it is waiting to be filed. */
    void announce() {
        long seen = settledWord();
        if (state(seen) == ARMED) {
            page.announce(cell(seen), deadline);
        }
    }

    final void finishLeaving() {
        long seen = word;
        if (state(seen) == LEAVING) {
            stop(seen);
        }
    }

    /** The word, once no other thread is changing it and it is not LEAVING. */
    final long settledWord() {
        long seen = word;
        return isSettled(seen) ? seen : awaitChange();
    }

    private long awaitChange() {
        for (int round = 0; ; round++) {
            long seen = word;
            if (isSettled(seen)) {
                return seen;
            } else if (state(seen) == LEAVING) {
                finishLeaving();
            } else if (round < SPINS) {
                Thread.onSpinWait();
            } else { // the changing thread has lost its processor, and may need this one
                LockSupport.parkNanos(this, PAUSE_NANOS);
            }
        }
    }

    /** For its index. A timer that is being changed is marked MISSED, so that the changing thread announces it again. */
    boolean awaitsFiling() {
        while (true) {
            long seen = word;
            if (state(seen) != CHANGING) {
                return state(seen) == ARMED;
            } else if (swap(seen, withState(seen, MISSED))) {
                return false;
            }
        }
    }

    /** For its index: makes an ARMED word FILED, unless it has changed. From then on the deadline includes any overrun. */
    final boolean file(long armed) {
        int joined = epoch;
        return joined == 0
                ? swap(armed, withState(armed, FILED))
                : tryMove(armed, Nanos.after(deadline, home.owner.overrun(joined, true)), withState(armed, FILED));
    }

    /** Gives an arming a deadline that needs no epoch, unless the word has changed. The caller announces it, if need be. */
    final boolean tryMove(long was, long due, long next) {
        if (!swap(was, withState(was, CHANGING))) {
            return false;
        }
        deadline = due;
        epoch = 0;
        word = next;
        return true;
    }

    /** Adds the overrun of its epoch to its deadline, if that has ended, so that the epoch can be forgotten. */
    final void leaveEpoch(Epochs epochs) {
        long was = word;
        int joined = epoch;
        if (state(was) == ARMED && joined != 0 && epochs.hasEnded(joined)) {
            long due = Nanos.after(deadline, epochs.overrun(joined, false));
            if (tryMove(was, due, word(order(was) + 1, cell(was), ARMED))) {
                announce();
            }
        }
    }

    /** Has its index work out afresh when this arming is due. It keeps its order among equal deadlines. */
    public final void followClock() {
        for (long was = settledWord(); state(was) == ARMED || state(was) == FILED; was = settledWord()) {
            if (tryMove(was, properDeadline(), withState(was, ARMED))) {
                announce();
                return;
            }
        }
    }

    // ---- Stopping ----

    public final boolean stop() {
        boolean stopped = tryStop();
        home.lostOne(); // even if it was not pending, in case the stack overflowed in the stop before this one
        return stopped;
    }

    /** As {@link #stop()}, but the caller tells its home. */
    final boolean tryStop() {
        for (long seen = settledWord(); state(seen) >= ARMED; seen = settledWord()) {
            if (stop(seen)) {
                return true;
            }
        }
        return false;
    }

    final boolean stop(long seen) {
        Owner owner = home.owner;
        Page held = page;
        Table table = held.table;
        boolean owned = table.stripe.isOwned(owner);
        Stripe stripe = owned ? table.stripe : owner.stripe();
        boolean counts = state(seen) != LEAVING && isUsers();
        int cell = cell(seen);
        long leaving = withState(seen, LEAVING);
        long stopped = withState(seen, STOPPED);
        if (!swap(seen, withState(seen, CHANGING))) {
            return false;
        }
        long due = deadline;
        long next = seen;
        try {
            if (counts) {
                stripe.countStopped(owned);
            }
            next = leaving;
            table.count(owned, -1);
            next = stopped;
            VarHandle.releaseFence(); // whoever finds the cell empty also finds the count
            WORD.lazySet(this, stopped);
        } catch (StackOverflowError e) {
            owner.damage = Owner.OVERFLOWED;
            word = next;
            throw e;
        } finally {
            if (next == stopped) {
                held.cells[cell] = null;
            }
        }
        left();
        if (state(seen) == FILED && table.pages.store != null) {
            held.announce(cell, due); // so that a crowd of stale events is cleared away ahead of time
        }
        owner.time.sweepSoon();
        return true;
    }

    /** Stops it, whatever its arming, because nothing will run it. Returns false if it was not pending. */
    public boolean drop() {
        return droppedIf(tryStop());
    }

    /** As {@link #drop()}, for one arming. */
    public boolean drop(long order) {
        long seen = word;
        return droppedIf(isFiled(seen, order) && stop(seen));
    }

    /** Its scope may end with it, which it should not be seen to do before a future has been cancelled. */
    private boolean droppedIf(boolean stopped) {
        if (stopped) {
            dropped();
            home.lostOne();
        }
        return stopped;
    }

    /** While this waits, a thread that would fire the timer stops it instead. */
    public final boolean stopAndAwait() throws InterruptedException {
        boolean wasPending = stop();
        if (Deadlocks.tryBeginWait(this)) {
            try {
                home.owner.timerAwaiters.await(this, this::stopUnlessRunning, Nanos.NEVER);
            } finally {
                Deadlocks.endWait();
            }
        }
        return wasPending;
    }

    /** A callback may arm it until it returns, so it is stopped once more after that. */
    private boolean stopUnlessRunning() {
        stop();
        if (isRunning()) {
            return false;
        }
        stop();
        return true;
    }

    // ---- Firing ----

    static boolean isFiled(long word, long order) {
        return state(word) == FILED && order(word) == order;
    }

    /** Whether the arming of this order is still waiting to be claimed. */
    public final boolean isFiled(long order) {
        return isFiled(word, order);
    }

    /** Does what it can of its firing shortly before this time, at which it is due. The result only keeps the loads. */
    public int prepare(long time) {
        Page held = page;
        return held.table.pending() + prefetchCallback() + (held.isEmpty(cell(word)) || home.isClosed() ? 1 : 0);
    }

    /** Loads its callback's header into the cache, and returns something that depends on it. */
    final int prefetchCallback() {
        return callback().getClass() == Object.class ? 1 : 0;
    }

    /** Runs the callback for an event, unless that arming has been stopped or replaced since. */
    void fire(long order, long time) {
        long seen = word;
        if (!isFiled(seen, order)) {
            return;
        }
        // Counted first, so that whoever pauses or closes its scope, or stops it,
        // and then waits, is either seen or sees this.
        Awaiters awaiters = home.owner.timerAwaiters;
        RUNNING.incrementAndGet(this);
        home.starting();
        try {
            if (awaiters.wake(this)) {
                stop();
            } else if (isEarly(time)) {
                followClock();
            } else if (home.mayStart(this) && claim(seen, time)) {
                runCallback();
            }
        } finally {
            RUNNING.decrementAndGet(this);
            home.finished(this);
            awaiters.wake(this);
        }
    }

    final void runCallback() {
        try {
            call();
        } catch (Throwable thrown) {
            home.owner.failures.accept(this, thrown);
        } finally {
            returned();
        }
    }

    // ---- Asking ----

    public final boolean isPending() {
        return state(settledWord()) >= ARMED;
    }

    /** For the watchdog, while its callback runs: since when another callback has been waiting for that, or never. */
    public final long awaitedSince() {
        long since = home.owner.timerAwaiters.callbackWaitsSince(this);
        for (Scope scope = home instanceof Scope own ? own : null; scope != null; scope = scope.parent) {
            since = Math.min(since, home.owner.scopeAwaiters.callbackWaitsSince(scope));
        }
        return since;
    }

    public final boolean isRunning() {
        return running > 0;
    }

    /** Whether its latest arming has been claimed. */
    protected final boolean hasFired() {
        return state(settledWord()) == FIRED;
    }

    /** The order of its latest arming. */
    public final long order() {
        return order(word);
    }

    /** The deadline of its latest arming on the home's clock, pending or not. */
    public long lastDeadline() {
        int joined = epoch;
        return joined == 0 ? deadline : Nanos.after(deadline, home.owner.overrun(joined, false));
    }

    public final long deadline() {
        while (true) {
            long seen = settledWord();
            long due = state(seen) >= ARMED ? lastDeadline() : Nanos.NEVER;
            VarHandle.acquireFence();
            if (word == seen) {
                return due;
            }
        }
    }

    /** As {@link #deadline}, on the engine's clock. In a paused scope it is never. */
    public long engineDeadline() {
        return home.engineTime(deadline());
    }

    public final Duration remaining() {
        long due = deadline();
        return due == Nanos.NEVER && !isPending() ? Duration.ZERO : Duration.ofNanos(Nanos.until(home.now(), due));
    }
}
