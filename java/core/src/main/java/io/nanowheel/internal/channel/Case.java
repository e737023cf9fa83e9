package io.nanowheel.internal.channel;

import io.nanowheel.internal.engine.Waiter;
import io.nanowheel.internal.engine.Waiters;
import io.nanowheel.internal.support.Nanos;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One case of a select. It takes a value first, and hands it to its action once the select has stopped waiting. */
abstract class Case {
    final Source source;
    final Waiters.Link link;

    private Case(Source source, Waiter waiter) {
        this.source = source;
        link = new Waiters.Link(waiter);
    }

    abstract boolean tryTake();

    abstract void act();

    /** Whether it can never be chosen again. */
    boolean isSpent() {
        return false;
    }

    long deadline() {
        return Nanos.NEVER;
    }

    void listen() {
        source.receivers.add(link);
    }

    void stopListening() {
        source.receivers.remove(link);
        source.passOn();
    }

    static final class Receive<T> extends Case {
        private final Buffer<T> buffer;
        private final Consumer<? super T> action;
        private final @Nullable Runnable onClosed;
        private @Nullable T taken;
        private boolean spent;

        Receive(Waiter waiter, Buffer<T> buffer, Consumer<? super T> action, @Nullable Runnable onClosed) {
            super(buffer, waiter);
            this.buffer = buffer;
            this.action = action;
            this.onClosed = onClosed;
        }

        @Override
        boolean tryTake() {
            taken = buffer.tryReceive();
            return taken != null || (!spent && buffer.isDrained());
        }

        @Override
        void act() {
            T value = taken;
            taken = null;
            if (value != null) {
                action.accept(value);
            } else if (onClosed != null) {
                spent = true;
                onClosed.run();
            } else {
                throw new IllegalStateException("a channel is closed and empty, and its case has no action for that");
            }
        }

        @Override
        boolean isSpent() {
            return spent;
        }
    }

    static final class Timeout extends Case {
        private final LazyTimer timer;
        private final LongConsumer action;
        private final Waiters.Link engineLink;
        private long taken;

        Timeout(Waiter waiter, LazyTimer timer, LongConsumer action) {
            super(timer, waiter);
            this.timer = timer;
            this.action = action;
            engineLink = new Waiters.Link(waiter);
        }

        @Override
        boolean tryTake() {
            taken = timer.take();
            return taken != LazyTimer.NOTHING;
        }

        @Override
        void act() {
            action.accept(taken);
        }

        @Override
        long deadline() {
            return timer.deadline();
        }

        @Override
        void listen() {
            super.listen();
            timer.engine.waiters().add(engineLink);
        }

        @Override
        void stopListening() {
            super.stopListening();
            timer.engine.waiters().remove(engineLink);
        }
    }
}
