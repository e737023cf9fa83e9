package io.nanowheel.internal.timer;

import io.nanowheel.internal.support.Nanos;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The head of a scope in its engine, for the scope and its children. It has their tasks too, and lets one thread at a time take their
 * <i>turn</i>: find the first timer or task, run it, and so on. Dispatch says which thread that is, and for how long.
 *
 * <p>An arming thread lowers the bound and then looks whether the turn is held. The holder lets go and then reads the bound. So
 * one of the two announces the head. Whoever gets the head's event and finds the turn held can drop the event, for the same
 * reason.
 *
 * <p>The monitor guards the scope's indexes between the holder and the watchdog. No arming thread takes it.
 */
public abstract class Family extends Head {
    /** A turn that has nothing due files up to this many pages ahead. */
    private static final int STEPS_AHEAD = 8;

    private static final AtomicIntegerFieldUpdater<Family> HELD =
            AtomicIntegerFieldUpdater.newUpdater(Family.class, "held");

    /** It is not filed for before this. That sends it to the back after a turn, and times another offer to an executor. */
    protected volatile long notBefore = Long.MIN_VALUE;

    private final Pages engines;
    private volatile int held;
    private volatile @Nullable ConcurrentLinkedQueue<QueuedTask> tasks;

    // The scope's monitor guards these: how many pages and queues hang from it, and whether the tasks are one.
    private byte attachments;
    private volatile boolean tasksAttached;

    /** Whether a task has been given since the last sweep. */
    private boolean tasksUsed;

    protected Family(Scope scope, Pages engines) {
        super(scope);
        this.engines = engines;
    }

    /** Where its callbacks run, if not on the engine's threads. */
    protected @Nullable Executor executor() {
        return null;
    }

    // ---- For arming threads ----

    @Override
    final boolean attach() {
        synchronized (home) {
            if (attachments == 0 && !attachTo(engines)) {
                return false;
            }
            attachments++;
            return true;
        }
    }

    @Override
    final void detach() {
        synchronized (home) {
            if (attachments == 1) {
                tryStop();
            }
            attachments--;
        }
    }

    @Override
    public final void expect(long time) {
        lower(time);
        if (held == 0) {
            announce(Math.max(time, notBefore));
        }
    }

    @Override
    final long key() {
        return Math.max(bound(), notBefore);
    }

    /** Queues a task. */
    final void add(QueuedTask task) {
        attachTasks().add(task);
        task.wasQueued = true;
        tasksUsed = true;
        attachTasks(); // a sweep clears the flag and then looks at the queue, so one of the two sees the other
        given(task.deadline);
    }

    /** A task has been queued at this time. */
    protected void given(long now) {
        expect(now);
    }

    private ConcurrentLinkedQueue<QueuedTask> attachTasks() {
        if (!tasksAttached) {
            synchronized (home) {
                if (tasks == null) {
                    tasks = new ConcurrentLinkedQueue<>();
                }
                if (!tasksAttached && attach()) {
                    home.owner.withTasks.incrementAndGet();
                    tasksAttached = true;
                }
            }
            home.owner.time.sweepSoon();
        }
        home.owner.time.start();
        return Objects.requireNonNull(tasks);
    }

    /** Takes the first task, if it is this one, or else looks for it. Returns false if another thread has taken it. */
    final boolean remove(QueuedTask task) {
        return tasks != null && tasks.remove(task);
    }

    final void detachTasksIfNone() {
        if (tasksAttached) {
            synchronized (home) {
                if (tasksAttached) {
                    tasksAttached = false;
                    tasksAttached = !Objects.requireNonNull(tasks).isEmpty();
                    if (!tasksAttached) {
                        detach();
                        home.owner.withTasks.decrementAndGet();
                    }
                }
            }
        }
    }

    // ---- For the thread that takes the turn ----

    public final boolean isHeld() {
        return held != 0;
    }

    /** Returns false if another thread has the turn. */
    protected final boolean tryHold() {
        return HELD.compareAndSet(this, 0, 1);
    }

    /** Gives the holder the first timer or task. One that is not due within the horizon is left as a bound. */
    protected final synchronized void find(Turn turn) {
        try {
            refileTicker(turn);
            forgetBound();
            first(Nanos.after(turn.now, Index.HORIZON_NANOS), turn);
        } catch (OutOfMemoryError e) {
            turn.setBound(Long.MIN_VALUE); // so that the turn is tried again
            throw e;
        }
    }

    private void refileTicker(Turn turn) {
        Entry ticker = turn.rearmed;
        if (ticker != null) {
            Pages pages = ticker.page.table.pages;
            if (pages.index().refile(ticker, ticker.home.timeAt(turn.now)) && ticker.home != home) {
                pages.expect(ticker.deadline);
            }
            turn.rearmed = null;
        }
    }

    private void first(long limit, Event found) {
        scope().first(scope().pages, limit, found);
        Pages instants = scope().instants;
        if (instants != null) {
            Index index = found.index;
            Entry entry = found.entry;
            long time = found.time;
            long order = found.order;
            long address = found.address;
            scope().first(instants, limit, found);
            if (!found.precedes(time, order)) {
                found.set(index, entry, time, order, address);
            }
        }
        QueuedTask task = tasks == null ? null : tasks.peek();
        if (task != null && !found.precedes(task.deadline, task.order())) {
            found.set(null, task, task.deadline, task.order(), 0);
        }
    }

    /** Whether anything has been armed or changed since {@link #find} that could come before this time. */
    public final boolean isDisturbed(long time) {
        return bound() < time;
    }

    /** Takes the event that has just been found out of its index, for a caller that will not claim it at once. {@link Entry#followClock} undoes that. */
    protected final synchronized boolean takeOut(Event event) {
        Index index = event.index;
        return index != null && index.removeIfFirst(event);
    }

    /** Sorts a large scope's timers a little further ahead. If there is more of that to do, the turn's event says when. */
    protected final synchronized void workAhead(Turn turn) {
        Pages pages = scope().pages;
        if (turn.isDue() || pages.count() < Page.CELLS || scope().isPaused()) {
            return;
        }
        long now = Nanos.plus(scope().timeAt(turn.now + Index.HORIZON_NANOS), -Index.HORIZON_NANOS); // as in find
        for (int steps = 0; steps < STEPS_AHEAD && pages.index().workAhead(now); ) {
            steps++;
        }
        long next = Math.max(scope().outerTime(pages, pages.index().nextWorkAhead()), turn.now + 1);
        if (next < turn.time) {
            turn.setBound(next);
        }
    }

    /** Lets go of the turn, and arms the head for the turn's event. The turn must then refile or announce it. */
    protected final void release(Turn turn) {
        turn.announceRearmed();
        long time = turn.time;
        long order = turn.order;
        turn.setBound(Nanos.NEVER);
        turn.family = null;
        turn.rearmed = this;
        release(time, order, turn.now);
    }

    /** Lets go of the turn, and arms the head for a time and order. The caller must then refile or announce it. */
    protected final void release(long time, long order, long now) {
        lower(time);
        held = 0;
        long key = Math.max(time, notBefore);
        show(key, key > time && key > now ? SETTLED : order);
    }

    // ---- For those who watch ----

    /** Since when something here has been due, or never. It changes nothing that the holder relies on. */
    public final synchronized long dueSince(long now, Event scratch) {
        first(now, scratch);
        long time = scratch.time;
        scratch.setBound(Nanos.NEVER);
        return time <= now ? time : Nanos.NEVER;
    }

    @Override
    final void visit(Consumer<Entry> action) {
        scope().forEachPages(pages -> pages.forEach(entry -> entry.visit(action)));
        if (tasks != null) {
            tasks.forEach(action);
        }
    }

    @Override
    final boolean sweep(Consumer<Pages> below) {
        scope().forEachPages(below);
        boolean used = tasksUsed;
        tasksUsed = false;
        if (!used) {
            detachTasksIfNone();
        }
        return tasksAttached;
    }

    /** Lets go of what an index of this family no longer needs. */
    final synchronized void trim(Pages pages) {
        pages.trimIndex();
    }
}
