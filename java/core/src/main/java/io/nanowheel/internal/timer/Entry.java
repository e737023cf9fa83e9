package io.nanowheel.internal.timer;

import io.nanowheel.internal.support.Nanos;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;

/**
 * A timer or ticker with a callback. One word holds its state, so a compare-and-set on that word decides every race.
 *
 * <pre>
 * from                     to        by
 * STOPPED, FIRED           ARMED     reset, which also takes a cell in a page
 * ARMED, FILED             ARMED     reset; or a change of the clock that its deadline is on
 * ARMED                    FILED     the index, as the deadline comes near
 * FILED                    FIRED     the thread about to run a timer's task: the claim
 * FILED                    TICKING   the same for a ticker, which stays pending
 * TICKING                  ARMED     the ticker's handler returning
 * STOPPED, TICKING         TICKING   reset of a ticker whose handler is running
 * ARMED, FILED, TICKING    STOPPED   stop
 * </pre>
 *
 * <p>A transition that writes other fields too passes through CHANGING, which gives those fields to one thread for a few
 * stores. Another caller on the same timer waits for it. The index does not wait: it turns CHANGING into MISSED, which
 * tells the changing thread to bring the timer to the index's notice again.
 *
 * <p>Above the state, the word holds the timer's cell and the <i>order</i> of its arming. The order rises with each arming,
 * so it both breaks ties and names the arming: a queued event with an older order cannot claim the timer.
 */
public abstract class Entry {
    static final int STOPPED = 0;
    static final int FIRED = 1;
    static final int CHANGING = 2;
    static final int MISSED = 3;
    static final int ARMED = 4;
    static final int FILED = 5;
    static final int TICKING = 6;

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

    static boolean isChanging(long word) {
        return state(word) == CHANGING || state(word) == MISSED;
    }

    final boolean swap(long expected, long next) {
        return WORD.compareAndSet(this, expected, next);
    }

    // ---- What each kind of timer adds ----

    /** The task or handler that it was made with. */
    public abstract Object callback();

    abstract void call();

    /** While CHANGING, for an arming that has been accepted. Returns the state to go to. */
    int armed(long period) {
        return ARMED;
    }

    /** While CHANGING, after the clock that its deadline is on has changed. */
    void clockChanged() {}

    /** After it has stopped being pending. By then another thread may have armed it again. */
    void left() {}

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

    /** Whether an event that was filed for this time would now be early. */
    boolean isEarly(long time) {
        return engineTime(deadline) > time;
    }

    /** Takes a FILED arming for the calling thread, unless the word has changed. */
    boolean claim(long filed, long time) {
        Page held = page;
        if (!swap(filed, withState(filed, FIRED))) {
            return false;
        }
        held.table.fired(held, cell(filed));
        left();
        home.owner.observer.starting(this, time);
        return true;
    }

    /** After the callback of a claimed arming. If that leaves it ARMED, its page is told when {@code note} is set. */
    void returned(boolean note) {}

    // ---- Arming ----

    /** Arms it for a delay, and says whether it was pending. No other thread can see a new timer yet. */
    final boolean armAfter(long delay, boolean isNew) {
        Epochs epochs = home.epochs();
        int current = epochs == null ? 0 : epochs.join(delay);
        if (epochs != null && current != 0) {
            long due = epochs.plannedEnd() + delay;
            if (!isNew && tryPushBack(due, current, 0)) {
                return true;
            }
            Table table = home.table();
            return arm(table, due, current, ++table.lastOrder, 0, isNew);
        }
        Table table = home.table();
        long now = table.time.now();
        if (epochs != null) {
            epochs.countClockRead(now);
        }
        long due = Nanos.after(home.ownTime(now), delay);
        long order = table.nextOrder(now);
        return (!isNew && tryPushBack(due, 0, order)) || arm(table, due, 0, order, 0, isNew);
    }

    /**
     * The commonest reset, in so few instructions that the processor overlaps one's cache misses with the next's. It relies
     * on the note of the arming before it, so the timer may wait until the call that made that arming has returned.
     */
    private boolean tryPushBack(long due, int dueEpoch, long order) {
        long was = word;
        long changing = withState(was, CHANGING);
        // Any other arming changes the word, so if the swap succeeds, the deadline was read from this one.
        if (state(was) != ARMED || !isPushedBackTo(due) || home.isRefusing() || !swap(was, changing)) {
            return false;
        }
        deadline = due;
        epoch = dueEpoch;
        endChange(changing, word(Math.max(order, order(was) + 1), cell(was), ARMED), false);
        return true;
    }

    /** As {@link #armAfter}, for a deadline. */
    final boolean armAt(long due, long period, boolean isNew) {
        Table table = home.table();
        return arm(table, due, 0, table.nextOrder(home.owner.time.now()), period, isNew);
    }

    private boolean arm(Table table, long due, int dueEpoch, long order, long period, boolean isNew) {
        if (isNew || state(word) < ARMED) { // a pending timer could fire while its reset gave way
            table.giveWay();
        }
        if (isNew) {
            armNew(table, due, dueEpoch, order);
            return false;
        }
        home.requireOpen();
        long was = beginChange();
        boolean wasPending = state(was) >= ARMED;
        long next;
        boolean sooner;
        try {
            int cell = wasPending ? cell(was) : takeCell(table, withState(was, CHANGING));
            sooner = state(was) != ARMED || !isPushedBackTo(due);
            deadline = due;
            epoch = dueEpoch;
            next = word(Math.max(order, order(was) + 1), cell, armed(period));
        } catch (Throwable refused) {
            word = was; // needs no call, so it works after a stack overflow too
            throw refused;
        }
        // A page looks at an ARMED timer by its old deadline, which is soon enough for a later one.
        endChange(withState(word, CHANGING), next, sooner);
        if (!wasPending) {
            undoIfClosed();
        }
        return wasPending;
    }

    private void armNew(Table table, long due, int dueEpoch, long order) {
        deadline = due;
        epoch = dueEpoch;
        int cell = takeCell(table, word(order, 0, ARMED));
        page.note(cell, engineTime(due));
        undoIfClosed();
    }

    /** Counts it as pending and puts it in an empty cell, which the word then names. If it throws, nothing is counted. */
    private int takeCell(Table table, long cellless) {
        table.admit();
        try {
            if (!table.mustQueue()) {
                return fillCell(table, cellless);
            }
            synchronized (table.gate) {
                return fillCell(table, cellless);
            }
        } catch (Throwable refused) {
            table.refund();
            throw refused;
        }
    }

    private int fillCell(Table table, long cellless) {
        while (true) {
            int cell = table.findVacancy(this);
            WORD.lazySet(this, word(order(cellless), cell, state(cellless)));
            if (page.fill(cell, this)) {
                return cell;
            }
            table.collided();
        }
    }

    /** A thread that closes sets its flag and then walks the cells, so it may have passed this one while it was empty. */
    private void undoIfClosed() {
        if (home.isClosed() && stop()) {
            home.requireOpen();
        }
    }

    /** The word, once no other thread is changing it. */
    final long settledWord() {
        long seen = word;
        return isChanging(seen) ? awaitChange() : seen;
    }

    private long awaitChange() {
        for (int round = 0; ; round++) {
            long seen = word;
            if (!isChanging(seen)) {
                return seen;
            } else if (round < SPINS) {
                Thread.onSpinWait();
            } else {
                LockSupport.parkNanos(
                        this, PAUSE_NANOS); // the changing thread has lost its processor, and may need this one
            }
        }
    }

    /** Makes it CHANGING, and returns the word that it had. */
    final long beginChange() {
        while (true) {
            long was = settledWord();
            if (swap(was, withState(was, CHANGING))) {
                return was;
            }
        }
    }

    /** Publishes the next word. If that is ARMED, the page is told when {@code note} is set or the index has come by. */
    final void endChange(long changing, long next, boolean note) {
        Page held = page;
        long due = deadline;
        boolean missed = true;
        try {
            missed = !swap(changing, next);
        } finally {
            if (missed) {
                word = next;
            }
        }
        if ((note || missed) && state(next) == ARMED) {
            held.note(cell(next), engineTime(due));
        }
    }

    /** For the index: makes an ARMED word FILED, unless it has changed. From then on the deadline includes any overrun. */
    final boolean file(long armed) {
        int joined = epoch;
        if (joined == 0) {
            return swap(armed, withState(armed, FILED));
        }
        long due = Nanos.after(deadline, home.owner.overrun(joined, true));
        if (!swap(armed, withState(armed, CHANGING))) {
            return false;
        }
        deadline = due;
        epoch = 0;
        word = armed - ARMED + FILED;
        return true;
    }

    /** Has the index work out afresh when this arming is due. It keeps its order among equal deadlines. */
    final void followClock() {
        long was = beginChange();
        boolean waiting = state(was) == ARMED || state(was) == FILED;
        try {
            if (waiting) {
                clockChanged();
            }
        } finally {
            endChange(withState(was, CHANGING), waiting ? withState(was, ARMED) : was, true);
        }
    }

    // ---- Stopping ----

    public final boolean stop() {
        for (long seen = settledWord(); state(seen) >= ARMED; seen = settledWord()) {
            if (stop(seen)) {
                return true;
            }
        }
        return false;
    }

    private boolean stop(long seen) {
        Page held = page; // read first: once the word says STOPPED, a reset may give it another
        if (!swap(seen, withState(seen, STOPPED))) {
            return false;
        }
        held.table.stopped(held, cell(seen));
        left();
        return true;
    }

    /** Stops it, whatever its arming, because nothing will run it. */
    public final void drop() {
        if (stop()) {
            dropped();
        }
    }

    /** As {@link #drop()}, for one arming. Returns false if that is over already. */
    public final boolean drop(long order) {
        long seen = word;
        boolean stopped = isFiled(seen, order) && stop(seen);
        if (stopped) {
            dropped();
        }
        return stopped;
    }

    public final boolean stopAndAwait() throws InterruptedException {
        return Callbacks.isInsideOne() ? stop() : home.owner.awaiters.stopAndAwait(this);
    }

    // ---- Firing ----

    static boolean isFiled(long word, long order) {
        return state(word) == FILED && order(word) == order;
    }

    /** Whether the arming of this order is still waiting to be claimed. */
    public final boolean isFiled(long order) {
        return isFiled(word, order);
    }

    /** Reads what a claim is about to, so that it is in the cache after a sleep. Returns false if it has been stopped. */
    public final boolean warm() {
        long seen = word;
        Page held = page;
        return held.get(cell(seen)) == this
                && held.table.pending() > 0
                && callback().getClass() != Object.class
                && !home.isClosed();
    }

    /**
     * Runs the callback for an event, unless that arming has been stopped or replaced since.
     *
     * @param refiles whether the caller will give a ticker to {@link Index#refile} afterwards
     */
    public final void fire(long order, long time, boolean refiles, BiConsumer<Entry, Throwable> failures) {
        long seen = word;
        if (!isFiled(seen, order) || home.isClosed()) {
            return;
        }
        if (home.awaitClockChange() || isEarly(time)) {
            followClock();
            return;
        }
        // Counted before the claim, so that whoever finds it no longer pending also finds it running.
        RUNNING.incrementAndGet(this);
        home.starting();
        try {
            if (home.owner.awaiters.wake(this)) {
                stop();
            } else if (claim(seen, time)) {
                run(refiles, failures);
            }
        } finally {
            RUNNING.decrementAndGet(this);
            home.finished(this);
            home.owner.awaiters.wake(this);
        }
    }

    private void run(boolean refiles, BiConsumer<Entry, Throwable> failures) {
        try {
            call();
        } catch (Throwable thrown) {
            failures.accept(this, thrown);
        } finally {
            returned(!refiles);
        }
    }

    // ---- Asking ----

    public final boolean isPending() {
        return state(settledWord()) >= ARMED;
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
    public final long engineDeadline() {
        return home.engineTime(deadline());
    }

    public final Duration remaining() {
        long due = deadline();
        return due == Nanos.NEVER && !isPending() ? Duration.ZERO : Duration.ofNanos(Nanos.until(home.now(), due));
    }
}
