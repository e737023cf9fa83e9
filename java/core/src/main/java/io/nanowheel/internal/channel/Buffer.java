package io.nanowheel.internal.channel;

import io.nanowheel.internal.engine.Waiter;
import io.nanowheel.internal.engine.Waiters;
import io.nanowheel.internal.support.Ring;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A bounded channel of values. Its monitor guards the values; waiters are signalled after it is released. */
public final class Buffer<T> extends Source {
    private final int capacity;
    private final Ring<T> values = new Ring<>();
    private final Waiters senders = new Waiters();
    private int changes;
    private boolean closed;

    public Buffer(int capacity) {
        this.capacity = capacity;
    }

    public boolean trySend(T value) {
        Objects.requireNonNull(value, "a channel carries no null");
        synchronized (this) {
            if (closed) {
                throw new IllegalStateException("cannot send on a closed channel");
            }
            if (values.size() == capacity) {
                return false;
            }
            values.addLast(value);
            changes++;
        }
        receivers.signalOne();
        return true;
    }

    public void send(T value) throws InterruptedException {
        Waiter.throwIfInterrupted();
        if (trySend(value)) {
            return;
        }
        Waiter waiter = senders.join();
        try {
            for (waiter.prepare(); !trySend(value); waiter.prepare()) {
                waiter.await();
            }
        } finally {
            senders.leave(waiter);
            if (size() < capacity) {
                senders.signalOne();
            }
        }
    }

    public @Nullable T tryReceive() {
        T value;
        synchronized (this) {
            value = values.poll();
        }
        if (value != null) {
            senders.signalOne();
        }
        return value;
    }

    public @Nullable T receive() throws InterruptedException {
        Waiter.throwIfInterrupted();
        T value = tryReceive();
        if (value != null) {
            return value;
        }
        Waiter waiter = receivers.join();
        try {
            for (waiter.prepare(); (value = tryReceive()) == null && !isDrained(); waiter.prepare()) {
                waiter.await();
            }
            return value;
        } finally {
            receivers.leave(waiter);
            passOn();
        }
    }

    public void close() {
        synchronized (this) {
            closed = true;
            changes++;
        }
        receivers.signalAll();
        senders.signalAll();
    }

    public synchronized boolean isClosed() {
        return closed;
    }

    /** Closed and empty, which is for good. */
    synchronized boolean isDrained() {
        return closed && values.isEmpty();
    }

    public synchronized int size() {
        return values.size();
    }

    public int capacity() {
        return capacity;
    }

    @Override
    synchronized int changes() {
        return changes;
    }

    @Override
    void passOn() {
        if (size() > 0) {
            receivers.signalOne();
        }
    }
}
