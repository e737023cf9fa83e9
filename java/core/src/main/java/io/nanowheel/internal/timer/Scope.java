package io.nanowheel.internal.timer;

import io.nanowheel.TimerLimitException;
import io.nanowheel.internal.support.Nanos;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Timers and tasks that take turns and end together. It keeps its own timers, and may have children, which share its turns. */
public class Scope extends ClockedHome implements Host {
    /** How many scopes may lie above a child. */
    public static final int MAX_DEPTH = 32;

    private static final AtomicLong NUMBERS = new AtomicLong();

    /** The sign bit of {@link #busy}. */
    private static final int NO_MORE_TASKS = Integer.MIN_VALUE;

    private static final AtomicIntegerFieldUpdater<Scope> BUSY =
            AtomicIntegerFieldUpdater.newUpdater(Scope.class, "busy");

    final Family family;

    /** Made on first use. */
    volatile @Nullable Pages instants;

    private volatile @Nullable String name;

    /** The callbacks that are being claimed or run, and the tasks that have been accepted and have not finished. */
    private volatile int busy;

    private volatile boolean refusing;
    private volatile boolean dropping;
    private volatile boolean over;

    /** Its children that have not ended, and the scopes that have it as their executor. Both close with it. */
    private volatile @Nullable Set<Scope> dependents;

    /** The scope that has it among its dependents, if any. */
    private @Nullable Scope closesWith;

    /** How many of its dependents are children. Changed under its monitor. */
    private volatile int children;

    /**
     * Opens a scope of an engine.
     *
     * @param families makes its family, which must do no more with the scope than keep it
     */
    @SuppressWarnings("this-escape")
    public Scope(
            Owner owner, @Nullable String name, boolean counted, boolean ordered, Function<Scope, Family> families) {
        super(owner, null, counted, ordered);
        this.name = name;
        family = families.apply(this);
        pages = new Pages(family);
    }

    /** Makes a child, which {@link #closeWith} its parent must then open. */
    @SuppressWarnings("this-escape")
    public Scope(Scope parent, @Nullable String name) {
        super(parent.owner, parent, parent.counted, true);
        int depth = 0;
        for (Scope above = parent; above != null; above = above.parent) {
            depth++;
        }
        if (depth > MAX_DEPTH) {
            throw new TimerLimitException("the limit of " + MAX_DEPTH + " scopes above a child is reached");
        }
        this.name = name;
        family = parent.family;
        pages = new Pages(new Branch(this, parent, false));
    }

    /**
     * Has it close with its parent, or with the scope that is its executor. That one sets its flag and then reads its dependents,
     * and this does the reverse, so one sees the other.
     */
    @SuppressWarnings("NonAtomicVolatileUpdate") // under the monitor
    public final void closeWith(Scope other) {
        synchronized (other) {
            if (other == parent && other.busy < 0) {
                throw other.refusal();
            }
            Set<Scope> all = Objects.requireNonNullElseGet(other.dependents, ConcurrentHashMap::newKeySet);
            other.dependents = all;
            closesWith = other;
            all.add(this);
            other.children += other == parent ? 1 : 0;
        }
        if (other.isRefusing()) {
            close();
        }
    }

    protected final boolean isChild() {
        return parent != null;
    }

    private Set<Scope> dependents() {
        return Objects.requireNonNullElse(dependents, Set.of());
    }

    @Override
    public final Scope scope() {
        return this;
    }

    /** Numbering it only when asked spares most scopes a string and a shared counter. */
    @Override
    public @Nullable String name() {
        if (name == null) {
            synchronized (this) {
                name = Objects.requireNonNullElseGet(name, () -> "scope-" + NUMBERS.incrementAndGet());
            }
        }
        return name;
    }

    // ---- Its timers ----

    @Override
    final Pages instants() {
        Pages known = instants;
        if (known == null) {
            synchronized (this) {
                known = Objects.requireNonNullElseGet(
                        instants, () -> new Pages(parent == null ? family : new Branch(this, parent, true)));
                instants = known;
            }
        }
        return known;
    }

    final void forEachPages(Consumer<Pages> action) {
        action.accept(pages);
        Pages known = instants;
        if (known != null) {
            action.accept(known);
        }
    }

    /** Its children's are included. */
    public final long pending() {
        Pages known = instants;
        long pending = pages.pending() + (known == null ? 0 : known.pending());
        if (children > 0) {
            for (Scope child : dependents()) {
                pending += child.parent == this ? child.pending() - child.heads() : 0;
            }
        }
        return Math.max(0, pending);
    }

    /** How many of its parent's cells it has. */
    private int heads() {
        Pages known = instants;
        return (pages.isAttached() ? 1 : 0) + (known != null && known.isAttached() ? 1 : 0);
    }

    @Override
    final void clockChanged() {
        forEachPages(Pages::wake);
    }

    // ---- Its tasks ----

    /** Returns false if it is closed. */
    public final boolean tryExecute(Runnable task) {
        QueuedTask queued = new QueuedTask(this, Objects.requireNonNull(task, "task"));
        int seen;
        do {
            seen = busy;
            if (seen < 0 || owner.closed) {
                return false;
            }
        } while (!BUSY.compareAndSet(this, seen, seen + 1));
        try {
            family.add(queued);
        } catch (RuntimeException | Error refused) {
            if (!queued.wasQueued) {
                finished(queued);
            } else if (!queued.drop()) {
                return true;
            }
            if (owner.closed) {
                return false;
            }
            throw refused;
        }
        return !(owner.closed && queued.drop());
    }

    @Override
    public final void execute(Runnable task) {
        if (!tryExecute(task)) {
            throw new RejectedExecutionException("this timer scope has been closed");
        }
    }

    // ---- Ending ----

    private void refuseTasks() {
        for (int seen = busy; seen >= 0 && !BUSY.compareAndSet(this, seen, seen | NO_MORE_TASKS); ) {
            seen = busy;
        }
    }

    /** Refuses new timers and tasks, and gives each pending timer to an action. Those that it leaves pending still run. */
    public final void refuse(Consumer<Entry> action) {
        refusing = true;
        refuseTasks();
        for (Scope dependent : dependents()) {
            dependent.close();
        }
        // A thread that is stopping a timer counts it with a plain store, and
        // may have missed the flag. This waits it out.
        forEachPages(each -> each.forEach(entry -> {
            if (!(entry instanceof Head) && entry.isPending()) {
                action.accept(entry);
            }
        }));
        signalIfEnded();
    }

    /** As {@link #refuse}, for an action that stops every timer. */
    public final void close(Consumer<Entry> stopping) {
        refusing = true;
        dropping = true;
        refuse(stopping);
        if (!over) {
            forEachPages(Pages::close);
            family.expect(owner.time.now()); // for a task whose own call overflowed its stack
        }
    }

    public final void close() {
        close(Entry::drop);
    }

    public final void closeAndAwait() throws InterruptedException {
        close();
        if (!over && Deadlocks.tryBeginWait(this)) {
            try {
                awaitEnd(Nanos.NEVER);
            } finally {
                Deadlocks.endWait();
            }
        }
    }

    /** Stops its clock, lets its tasks finish, closes it, and returns the timers that were pending, in firing order. */
    public final List<Saved> drain() throws InterruptedException {
        boolean mayWait = Deadlocks.tryBeginWait(this);
        try {
            beginDrain(mayWait);
            owner.scopeAwaiters.await(this, this::isQuiet, Nanos.NEVER);
        } finally {
            if (mayWait) {
                Deadlocks.endWait();
            }
        }
        List<Saved> saved = new ArrayList<>();
        long scopeNow = now();
        long engineNow = owner.time.now();
        double rate = compoundRate();
        close(entry -> {
            Saved timer = Saved.stop(entry, scopeNow, rate, engineNow);
            if (timer != null) {
                saved.add(timer);
            }
        });
        saved.sort(Saved.FIRING_ORDER);
        return saved;
    }

    private void beginDrain(boolean mayWait) {
        synchronized (this) {
            if (dependents().stream().anyMatch(child -> child.parent == this && !child.isClosed() && !child.over)) {
                throw new IllegalStateException(
                        "cannot drain a scope that has an open child: drain or close that first");
            }
            if (!mayWait && !(children == 0 && (BUSY.compareAndSet(this, 0, NO_MORE_TASKS) || isQuiet()))) {
                throw new IllegalStateException(
                        "cannot drain a scope from inside it, or from a callback that its tasks would wait behind");
            }
            refuseTasks();
        }
        stopClockForGood();
    }

    /** Whether it refuses tasks, and nothing of it is running. */
    private boolean isQuiet() {
        return children == 0 && busy == NO_MORE_TASKS;
    }

    @Override
    public final boolean isRefusing() {
        return refusing || owner.closed;
    }

    @Override
    public final boolean isClosed() {
        return dropping || owner.closed;
    }

    /** Whether nothing of it will ever run again. */
    public final boolean hasEnded() {
        return over;
    }

    /** Waits until it has ended, or for a time on the real clock. Returns whether it has. */
    public final boolean awaitEnd(long nanos) throws InterruptedException {
        return owner.scopeAwaiters.await(this, this::hasEnded, Math.min(nanos, Nanos.NEVER - 1));
    }

    /** Called at least once when it has ended, on any thread. */
    protected void ended() {}

    /** False where an arming that does nothing would leave a future that never completes. */
    protected boolean forgivesLateTasks() {
        return true;
    }

    protected RuntimeException refusal() {
        return new IllegalStateException("this timer scope has been closed");
    }

    /** A claim counts as busy before its timer stops being pending, so the two are read in this order. */
    private void signalIfEnded() {
        if (busy >= 0 || over) {
            return;
        }
        VarHandle.fullFence(); // of two threads that stop the last two timers, one must see the other's count
        if (refusing && children == 0 && pending() == 0 && busy == NO_MORE_TASKS) {
            forEachPages(Pages::close);
            family.detachTasksIfNone();
            over = true;
            ended();
            if (closesWith != null) {
                closesWith.lose(this);
            }
        }
        if (isQuiet()) {
            owner.scopeAwaiters.wake(this);
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // under the monitor
    private void lose(Scope dependent) {
        if (dependents().remove(dependent) && dependent.parent == this) {
            synchronized (this) {
                children--;
            }
            signalIfEnded();
        }
    }

    /** A task that was accepted cannot know that a close has overtaken it, so its armings do nothing instead of throwing. */
    @Override
    final boolean admits() {
        if (!refusing) {
            return super.admits();
        }
        Turn turn = Turn.current();
        if (turn != null
                && turn.entry instanceof QueuedTask task
                && task.scope().family == family
                && task.scope().refusing
                && forgivesLateTasks()) {
            return false;
        }
        throw refusal();
    }

    @Override
    final void starting() {
        BUSY.incrementAndGet(this);
    }

    @Override
    final boolean mayStart(Entry entry) {
        if (isLockstep()) {
            beginStep(entry instanceof IdleTimer ? entry.deadline : entry.lastDeadline());
        }
        return !isClosed();
    }

    @Override
    protected void finished(Entry entry) {
        if (!(entry instanceof QueuedTask)) {
            endStep();
        }
        BUSY.decrementAndGet(this);
        signalIfEnded();
    }

    @Override
    final void lostOne() {
        signalIfEnded();
    }
}
