package io.nanowheel.internal.channel;

import io.nanowheel.internal.engine.Engine;
import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.waiting.Waiter;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One thread's choice of exactly one among several cases. A blocking send or receive is a choice with one case.
 *
 * <ol>
 *   <li>The thread tries each case, in random order. It is in no queue, so nobody else can choose for it.
 *   <li>If none is ready, it opens the choice and queues each case on its channel or timer.
 *   <li>A thread that finds a queued case chooses it with one compare-and-set, which only one can win. It passes the
 *       value under that channel's monitor, and wakes the waiting thread.
 *   <li>The waiting thread leaves every queue. That takes the same monitor, so it then sees the value.
 * </ol>
 *
 * <p>A channel may become ready between the first two steps. It then refuses to queue the case, and the thread withdraws
 * and starts again. Withdrawing is the same compare-and-set, so if another thread has chosen meanwhile, that choice
 * stands. An interrupt, a time limit and a closed engine withdraw in the same way, and so lose no value. No thread ever
 * holds the monitors of two channels.
 */
final class Choice {
    private enum State {
        OPEN,
        WITHDRAWN
    }

    final Waiter waiter = new Waiter();

    /** A {@link State}, or the case that was chosen. */
    private final AtomicReference<Object> outcome = new AtomicReference<>(State.WITHDRAWN);

    private Case[] cases = new Case[1];
    private int size;

    /** The first timed case's engine, on which the waiter times every wait. */
    private @Nullable Engine clock;

    /** Set while any case is queued. Other threads read it under the monitor of that queue. */
    private @Nullable Thread thread;

    <C extends Case> C add(C added) {
        if (size == cases.length) {
            cases = Arrays.copyOf(cases, 2 * size);
        }
        cases[size++] = added;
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
            int pick = i + 1 == size ? i : ThreadLocalRandom.current().nextInt(i, size);
            Case tried = cases[pick];
            cases[pick] = cases[i];
            cases[i] = tried;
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
     * @param limit when to give up and return null, on {@link System#nanoTime}; never, if any case has a clock
     */
    @Nullable
    Case await(long limit) throws InterruptedException {
        beginWait();
        while (true) {
            queueAndWait(limit);
            if (outcome.get() instanceof Case chosen) {
                return chosen;
            }
            Waiter.throwIfInterrupted();
            Case chosen = tryEach();
            if (chosen != null || nanosUntil(limit) == 0) {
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
    private void queueAndWait(long limit) {
        thread = Thread.currentThread();
        outcome.set(State.OPEN);
        try {
            if (enqueueAll()) {
                waitWhileOpen(limit);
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
            for (int i = 0; i < size; i++) {
                cases[i].dequeue();
            }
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

    private void waitWhileOpen(long limit) throws InterruptedException {
        for (waiter.prepare(); isOpen() && !Thread.currentThread().isInterrupted(); waiter.prepare()) {
            if (clock != null) {
                awaitEarliest(clock);
                continue;
            }
            long nanos = nanosUntil(limit);
            if (nanos == 0) {
                return;
            }
            waiter.awaitNanos(nanos);
        }
    }

    private void awaitEarliest(Engine on) throws InterruptedException {
        Case earliest = null;
        long deadline = Nanos.NEVER;
        for (int i = 0; i < size; i++) {
            long own = cases[i].deadline();
            if (own < deadline) {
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

    private static long nanosUntil(long limit) {
        return limit == Nanos.NEVER ? Nanos.NEVER : Nanos.until(System.nanoTime(), limit);
    }

    private boolean isOpen() {
        return outcome.get() == State.OPEN;
    }

    private boolean withdraw() {
        return isOpen() && outcome.compareAndSet(State.OPEN, State.WITHDRAWN);
    }

    /** Chooses a queued case, from any thread. A thread that has been interrupted is about to leave, and is passed over. */
    boolean tryChoose(Case queued) {
        return thread != null && !thread.isInterrupted() && outcome.compareAndSet(State.OPEN, queued);
    }
}
