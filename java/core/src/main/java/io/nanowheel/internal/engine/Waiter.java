package io.nanowheel.internal.engine;

import io.nanowheel.internal.backend.Backend;
import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.support.VirtualThreads;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One thread's wait for a signal or a deadline. The thread calls {@link #prepare}, checks its condition, then calls
 * {@link #await}; a signal at any time after preparing ends the wait. Waits may also end for no reason.
 *
 * <p>A platform thread times its own wait: it parks for the long part, where interrupts reach it, and finishes in the back
 * end's precise sleep. A virtual thread, or any thread on a virtual clock, parks until an alarm signals it.
 */
public final class Waiter {
    /** The part of a wait that is spent in the back end. An interrupt is noticed only after it. */
    private static final long PRECISE_NANOS = 1_500_000;

    /** Parking ends this much before the precise part would have to, since it overshoots. */
    private static final long PARK_MARGIN_NANOS = 500_000;

    private static final int READY = 0;
    private static final int PARKED = 1;
    private static final int DOZING = 2;
    private static final int COUNTED = 3;
    private static final int SIGNALLED = 4;

    /** For the list that lent it. */
    final Waiters.Link ownLink = new Waiters.Link(this);

    /** For one more list. */
    public final Waiters.Link spareLink = new Waiters.Link(this);

    private final AtomicInteger state = new AtomicInteger(SIGNALLED);

    /** Written before the state that makes a signal read it. A late signal may wake the next wait's, harmlessly. */
    private @Nullable Thread thread;

    /** Set by the first timed wait and never changed, so even a late signal finds the right clock and back end. */
    private @Nullable Engine engine;

    private @Nullable FuncTimer alarm;

    @SuppressWarnings("deprecation") // its replacement is newer than Java 17
    static int seatOf(Thread thread) {
        return (int) thread.getId();
    }

    public void prepare() {
        state.set(READY);
    }

    /** Lets go of the thread, once the wait is over. */
    public void release() {
        thread = null;
    }

    public void signal() {
        while (true) {
            int was = state.get();
            if (was == SIGNALLED || (was == COUNTED ? uncount() : state.compareAndSet(was, SIGNALLED))) {
                wake(was);
                return;
            }
        }
    }

    private void wake(int was) {
        Thread waiting = thread;
        Engine on = engine;
        if (was == READY || was == SIGNALLED || waiting == null) {
            return;
        }
        if (was == DOZING && on != null && on.driver != null) {
            on.driver.backend.nudge(seatOf(waiting));
        }
        LockSupport.unpark(waiting);
    }

    /** Waits for a signal, with no clock. */
    public void await() throws InterruptedException {
        thread = Thread.currentThread();
        park(Nanos.NEVER);
        throwIfInterrupted();
    }

    /**
     * Waits for a signal, or for a time that may be {@link Nanos#NEVER}, with no engine. An interrupt ends the wait and
     * stays set, so that other threads can see it until this one has left the queues that it waits in.
     */
    public void awaitNanos(long nanos) {
        thread = Thread.currentThread();
        park(nanos);
    }

    /** Waits for a signal, or for a deadline on an engine's clock. The engine must be the same every time. */
    public void await(Engine on, long deadline) throws InterruptedException {
        thread = Thread.currentThread();
        engine = on;
        if (on.driver == null || VirtualThreads.isVirtual(thread)) {
            awaitAlarm(on, deadline);
        } else {
            long nanos = Nanos.until(System.nanoTime(), deadline);
            if (nanos > PRECISE_NANOS) {
                park(nanos == Nanos.NEVER ? nanos : nanos - PARK_MARGIN_NANOS);
            } else {
                doze(on.driver.backend, deadline);
            }
        }
        throwIfInterrupted();
    }

    private void park(long nanos) {
        if (!state.compareAndSet(READY, PARKED)) {
            return;
        }
        if (nanos == Nanos.NEVER) {
            LockSupport.park(this);
        } else {
            LockSupport.parkNanos(this, nanos);
        }
    }

    private void doze(Backend backend, long deadline) {
        int seat = seatOf(Thread.currentThread());
        int ticket = backend.ticket(seat);
        if (state.compareAndSet(READY, DOZING) && !Thread.currentThread().isInterrupted()) {
            backend.doze(seat, ticket, deadline);
        }
    }

    private void awaitAlarm(Engine on, long deadline) {
        if (deadline != Nanos.NEVER) {
            if (alarm == null) {
                alarm = new FuncTimer(on.alarms().home(), this::signal);
            }
            alarm.resetAt(deadline);
        }
        try {
            if (on.virtualTime == null) {
                park(Nanos.NEVER);
            } else if (on.now() < deadline || deadline == Nanos.NEVER) {
                parkCounted(on.virtualTime);
            }
        } finally {
            if (alarm != null) {
                alarm.stop();
            }
        }
    }

    /** The clock counts the thread from here until the signal itself, so that a test never sees a released one. */
    private void parkCounted(VirtualTime time) {
        time.requireNotAdvancing("wait for the clock");
        synchronized (time) {
            if (!state.compareAndSet(READY, COUNTED)) {
                return;
            }
            time.countWaiters(1);
        }
        while (state.get() == COUNTED && !Thread.currentThread().isInterrupted()) {
            LockSupport.park(this);
        }
        uncount();
    }

    private boolean uncount() {
        VirtualTime time = Objects.requireNonNull(Objects.requireNonNull(engine).virtualTime);
        synchronized (time) {
            boolean counted = state.compareAndSet(COUNTED, SIGNALLED);
            if (counted) {
                time.countWaiters(-1);
            }
            return counted;
        }
    }

    public static void throwIfInterrupted() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }
}
