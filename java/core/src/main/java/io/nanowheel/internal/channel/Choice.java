package io.nanowheel.internal.channel;

import io.nanowheel.internal.engine.Engine;
import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.waiting.Waiter;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * One thread's choice of exactly one among several cases. A blocking send or receive is a choice with one case.
 *
 * <ol>
 *   <li>The thread tries each case, in random order. It is in no queue, so nobody else can choose for it.
 *   <li>If none is ready, it opens the choice and queues each case on its channel or timer.
 *   <li>A thread that finds a queued case chooses it with one compare-and-set, which only one can win. It passes the
 *       value under that channel's lock, marks the choice as served, and wakes the waiting thread if it has parked.
 *   <li>The waiting thread leaves every queue. That takes the same lock, so it then sees the value. If it sees the mark,
 *       it has the value already, and leaves that lock alone.
 * </ol>
 *
 * <p>A channel may become ready between the first two steps. It then refuses to queue the case, and the thread withdraws
 * and starts again. Withdrawing is the same compare-and-set, so if another thread has chosen meanwhile, that choice
 * stands. An interrupt, a time limit and a closed engine withdraw in the same way, and so lose no value. No thread ever
 * holds the locks of two channels.
 */
final class Choice {
    private static final int WITHDRAWN = 0;
    private static final int OPEN = 1;
    private static final int CHOSEN = 2;
    private static final int SERVED = 3;

    private static final AtomicIntegerFieldUpdater<Choice> STATE =
            AtomicIntegerFieldUpdater.newUpdater(Choice.class, "state");

    final Waiter waiter = new Waiter();

    private volatile int state = WITHDRAWN;

    /** The case that was chosen, which is passed on as its value is. */
    private @Nullable Case outcome;

    /** Null unless it has a case on a channel: a timer is not worth lingering for. */
    private @Nullable Linger linger;

    /** When this wait gives up, on {@link System#nanoTime}. */
    private long limit;

    private Case[] cases = new Case[1];
    private int size;

    /** The first cases are the timeouts. Trying one only checks its engine, so they are left out of the draw. */
    private int timeouts;

    /** The first timed case's engine, on which the waiter times every wait. */
    private @Nullable Engine clock;

    /** Set while any case is queued. Other threads read it under the lock of that queue. */
    private @Nullable Thread thread;

    <C extends Case> C add(C added) {
        if (size == cases.length) {
            cases = Arrays.copyOf(cases, 2 * size);
        }
        if (linger == null && !(added instanceof ClockCase)) {
            linger = new Linger();
        }
        int place = added instanceof TimeoutCase ? timeouts++ : size;
        cases[size++] = cases[place];
        cases[place] = added;
        return added;
    }

    /** Must precede adding a case that has a deadline. */
    void useClockOf(Engine engine) {
        if (clock == null) {
            clock = engine;
        } else if (!clock.sharesClockWith(engine)) {
            throw new IllegalArgumentException("the timers of one select must be on the same clock");
        }
    }

    /** Does a case that is ready, chosen uniformly, or returns null. */
    @Nullable
    Case tryEach() {
        for (int i = 0; i < size; i++) {
            if (i >= timeouts && i + 1 < size) {
                int pick = ThreadLocalRandom.current().nextInt(i, size);
                Case passed = cases[i];
                cases[i] = cases[pick];
                cases[pick] = passed;
            }
            Case tried = cases[i];
            if (tried.isEnabled() && tried.tryNow()) {
                return tried;
            }
        }
        return null;
    }

    /** As {@link #tryEach}, but gives up only after a pass in which nothing changed: at some moment, none was ready. */
    @Nullable
    Case tryAllAtOnce() {
        while (true) {
            int before = changes();
            Case chosen = tryEach();
            if (chosen != null || changes() == before) {
                return chosen;
            }
        }
    }

    /** The sum of {@link Case#laps}. */
    long laps() {
        long sum = 0;
        for (int i = 0; i < size; i++) {
            sum += cases[i].laps();
        }
        return sum;
    }

    private int changes() {
        int sum = 0;
        for (int i = 0; i < size; i++) {
            sum += cases[i].isEnabled() ? cases[i].changes() : 0;
        }
        return sum;
    }

    /**
     * Blocks until a case is done, for a caller that has just found none ready.
     *
     * @param timeout when to give up and return null, in real time; never, if any case has a clock
     */
    @Nullable
    Case await(long timeout) throws InterruptedException {
        limit = timeout == Nanos.NEVER ? Nanos.NEVER : Nanos.after(System.nanoTime(), timeout);
        beginWait();
        while (true) {
            queueAndWait();
            if (state != WITHDRAWN) {
                return outcome;
            }
            Waiter.throwIfInterrupted();
            Case chosen = tryEach();
            if (chosen != null || nanosToLimit() == 0) {
                return chosen;
            }
        }
    }

    private void beginWait() {
        boolean anyEnabled = false;
        for (int i = 0; i < size; i++) {
            cases[i].beginWait();
            anyEnabled |= cases[i].isEnabled();
        }
        if (!anyEnabled) {
            throw new IllegalStateException(
                    "this select would wait for ever: it has no case, or only closed channels and nothing to send");
        }
    }

    /** Ends with the choice made or withdrawn, no case queued, and any interrupt still set. */
    private void queueAndWait() {
        thread = Thread.currentThread();
        STATE.lazySet(this, OPEN); // Queueing publishes it.
        try {
            if (enqueueAll()) {
                waitWhileOpen();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | Error e) {
            // If a value has been passed already, the caller must get it. A closed engine is still closed next time.
            if (withdraw()) {
                throw e;
            }
        } finally {
            withdraw();
            dequeueAll();
            waiter.release();
            thread = null;
        }
    }

    private boolean enqueueAll() {
        for (int i = 0; i < size; i++) {
            if (cases[i].isEnabled() && !cases[i].enqueue()) {
                return false;
            }
        }
        return true;
    }

    @SuppressWarnings("ReferenceEquality") // Cases have identity only.
    private void dequeueAll() {
        Case served = isServed() ? outcome : null;
        for (int i = 0; i < size; i++) {
            if (cases[i] != served) {
                cases[i].dequeue();
            }
        }
    }

    private void waitWhileOpen() throws InterruptedException {
        if (linger != null) {
            linger.await(this);
        }
        if (!isOpen()) {
            return; // The waiter is not prepared, so the other side's signal costs it only a read.
        }
        for (waiter.prepare(); isOpen() && !Thread.currentThread().isInterrupted(); waiter.prepare()) {
            if (clock != null) {
                awaitEarliest(clock);
                continue;
            }
            long nanos = nanosToLimit();
            if (nanos == 0) {
                return;
            }
            waiter.settle();
            waiter.awaitNanos(nanos);
        }
    }

    private void awaitEarliest(Engine on) throws InterruptedException {
        Case earliest = null;
        long deadline = Nanos.NEVER;
        for (int i = 0; i < size; i++) {
            long own = cases[i].deadline();
            if (own <= deadline && own != Nanos.NEVER) { // at a tie, a timer comes after a timeout and so wins
                earliest = cases[i];
                deadline = own;
            }
        }
        if (earliest != null && on.now() >= deadline) {
            earliest.expire();
        } else {
            waiter.await(on, deadline);
        }
    }

    /** How long until the thread must wake by itself. */
    long nanosLeft() {
        if (clock == null) {
            return nanosToLimit();
        }
        long deadline = Nanos.NEVER;
        for (int i = 0; i < size; i++) {
            deadline = Math.min(deadline, cases[i].deadline());
        }
        return Nanos.until(clock.now(), deadline);
    }

    private long nanosToLimit() {
        return limit == Nanos.NEVER ? Nanos.NEVER : Nanos.until(System.nanoTime(), limit);
    }

    boolean isOpen() {
        return state == OPEN;
    }

    boolean isServed() {
        return state == SERVED;
    }

    private boolean withdraw() {
        return isOpen() && STATE.compareAndSet(this, OPEN, WITHDRAWN);
    }

    /** Chooses a queued case, from any thread. A thread that has been interrupted is about to leave, and is passed over. */
    boolean tryChoose(Case queued) {
        if (thread == null || thread.isInterrupted() || !STATE.compareAndSet(this, OPEN, CHOSEN)) {
            return false;
        }
        outcome = queued;
        return true;
    }

    /**
     * For the thread that has chosen a case on a channel and given it its outcome, and still holds the lock. The waiting
     * thread may now leave and use the case again, so the caller may only signal it after this.
     */
    void serve() {
        waiter.follow(Objects.requireNonNull(thread));
        STATE.lazySet(this, SERVED);
    }
}
