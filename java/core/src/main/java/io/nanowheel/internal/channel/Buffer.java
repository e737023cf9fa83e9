package io.nanowheel.internal.channel;

import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.support.Ring;
import io.nanowheel.internal.waiting.Waiter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A channel: the values that it holds, and the senders and receivers that wait. Its monitor guards all three.
 *
 * <p>Receivers wait only while it is empty, and senders only while it is full. Whoever ends that state does the oldest
 * waiter's work for it, so a newcomer can never get in first.
 */
public final class Buffer<T> {
    private final int capacity;
    private final Ring<T> values = new Ring<>();
    private final CaseQueue<SendCase<T>> senders = new CaseQueue<>();
    private final CaseQueue<ReceiveCase<T>> receivers = new CaseQueue<>();
    private final Spares<SendCase<T>> spareSenders = new Spares<>();
    private final Spares<ReceiveCase<T>> spareReceivers = new Spares<>();
    private int changesForSenders;
    private int changesForReceivers;
    private boolean closed;

    public Buffer(int capacity) {
        this.capacity = capacity;
    }

    public boolean trySend(T value) {
        Objects.requireNonNull(value, "a channel carries no null");
        ReceiveCase<T> receiver;
        synchronized (this) {
            if (closed) {
                throw closedToSenders();
            }
            receiver = receivers.chooseFirst();
            if (receiver == null) {
                return tryStore(value);
            }
            receiver.value = value;
        }
        receiver.choice.waiter.signal();
        return true;
    }

    private boolean tryStore(T value) {
        if (values.size() == capacity) {
            return false;
        }
        values.addLast(value);
        changesForReceivers++;
        return true;
    }

    public @Nullable T tryReceive() {
        SendCase<T> sender;
        T value;
        synchronized (this) {
            value = values.poll();
            sender = senders.chooseFirst();
            if (sender == null) {
                changesForSenders += value == null ? 0 : 1;
                return value;
            }
            if (value == null) {
                value = sender.take();
            } else {
                values.addLast(sender.take());
            }
        }
        sender.choice.waiter.signal();
        return value;
    }

    /** Returns false if the value could not be sent within the timeout, which may be {@link Nanos#NEVER}. */
    public boolean send(T value, long timeout) throws InterruptedException {
        Waiter.throwIfInterrupted();
        boolean sent = trySend(value);
        if (sent || timeout <= 0) {
            return sent;
        }
        SendCase<T> sender = spareSenders.take();
        if (sender == null) {
            Choice choice = new Choice();
            sender = choice.add(new SendCase<>(choice, this));
        }
        try {
            sender.value = value;
            if (sender.choice.await(limitAfter(timeout)) == null) {
                return false;
            }
            sender.requireSent();
            return true;
        } finally {
            sender.value = null;
            spareSenders.give(sender);
        }
    }

    /** Returns null if it is closed and empty, or if nothing came within the timeout, which may be {@link Nanos#NEVER}. */
    public @Nullable T receive(long timeout) throws InterruptedException {
        Waiter.throwIfInterrupted();
        T value = tryReceive();
        if (value != null || timeout <= 0) {
            return value;
        }
        ReceiveCase<T> receiver = spareReceivers.take();
        if (receiver == null) {
            Choice choice = new Choice();
            receiver = choice.add(new ReceiveCase<>(choice, this));
        }
        try {
            receiver.choice.await(limitAfter(timeout));
            return receiver.take();
        } finally {
            spareReceivers.give(receiver);
        }
    }

    private static long limitAfter(long timeout) {
        return timeout == Nanos.NEVER ? Nanos.NEVER : Nanos.after(System.nanoTime(), timeout);
    }

    public synchronized void close() {
        closed = true;
        changesForSenders++;
        changesForReceivers++;
        releaseAll(receivers);
        releaseAll(senders);
    }

    private static void releaseAll(CaseQueue<?> queue) {
        for (Case waiting = queue.chooseFirst(); waiting != null; waiting = queue.chooseFirst()) {
            waiting.choice.waiter.signal();
        }
    }

    synchronized boolean enqueue(SendCase<T> sender) {
        if (closed || values.size() < capacity || receivers.hasOtherThan(sender.choice)) {
            return false;
        }
        senders.add(sender);
        changesForReceivers++;
        return true;
    }

    synchronized boolean enqueue(ReceiveCase<T> receiver) {
        if (closed || !values.isEmpty() || senders.hasOtherThan(receiver.choice)) {
            return false;
        }
        receivers.add(receiver);
        changesForSenders++;
        return true;
    }

    synchronized void dequeue(SendCase<T> sender) {
        senders.remove(sender);
    }

    synchronized void dequeue(ReceiveCase<T> receiver) {
        receivers.remove(receiver);
    }

    synchronized int changesForSenders() {
        return changesForSenders;
    }

    synchronized int changesForReceivers() {
        return changesForReceivers;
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

    static IllegalStateException closedToSenders() {
        return new IllegalStateException("cannot send on a closed channel");
    }
}
