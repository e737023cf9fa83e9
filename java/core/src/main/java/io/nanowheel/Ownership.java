package io.nanowheel;

import io.nanowheel.internal.support.Errors;
import java.util.concurrent.atomic.AtomicReferenceFieldUpdater;

/** Which thread may use a {@link PolledTimers}. Each change of owner publishes all that the last owner did. */
final class Ownership {
    private static final AtomicReferenceFieldUpdater<Ownership, Object> HOLDER =
            AtomicReferenceFieldUpdater.newUpdater(Ownership.class, Object.class, "holder");

    private enum Nobody {
        RELEASED,
        WRITING_SNAPSHOT,
        CLOSED
    }

    /** The owning thread, or why there is none. */
    private volatile Object holder = Thread.currentThread();

    boolean isMine() {
        return holder == Thread.currentThread();
    }

    boolean isClosed() {
        return holder == Nobody.CLOSED;
    }

    /** Returns if the calling thread is the owner or could become it, and throws otherwise. */
    void require() {
        if (!isMine()) {
            claim();
        }
    }

    private void claim() {
        Object last;
        do {
            last = holder;
            if (last == Nobody.CLOSED) {
                throw Errors.closed();
            }
            if (last == Nobody.WRITING_SNAPSHOT) {
                throw new IllegalStateException("these timers cannot be used while they are writing a snapshot");
            }
            if (last instanceof Thread owner && !hasEnded(owner)) {
                throw new IllegalStateException("these timers belong to the thread '" + owner.getName()
                        + "', which must call release or handOver before another can use them");
            }
        } while (!HOLDER.compareAndSet(this, last, Thread.currentThread()));
    }

    /** A thread that has yet to start is not alive either. It is isAlive that makes an ended thread's writes visible. */
    private static boolean hasEnded(Thread thread) {
        return thread.getState() == Thread.State.TERMINATED && !thread.isAlive();
    }

    void giveTo(Thread owner) {
        holder = owner;
    }

    void release() {
        HOLDER.lazySet(this, Nobody.RELEASED);
    }

    /** Shuts the owner out too, so that the stream it writes to cannot change or free the timers. */
    void suspendForSnapshot() {
        holder = Nobody.WRITING_SNAPSHOT;
    }

    void close() {
        holder = Nobody.CLOSED;
    }
}
