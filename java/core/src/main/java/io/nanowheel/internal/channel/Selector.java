package io.nanowheel.internal.channel;

import io.nanowheel.internal.engine.Engine;
import io.nanowheel.internal.engine.Waiter;
import io.nanowheel.internal.support.Nanos;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A select. Only the selecting thread takes values, so none is ever handed to a case that lost. */
public final class Selector {
    private final Waiter waiter = new Waiter();
    private final AtomicBoolean inUse = new AtomicBoolean();
    private Case[] cases = {};

    /** The first timer's engine, on which the waiter times every wait. */
    private @Nullable Engine clock;

    private @Nullable Runnable otherwise;

    public <T> void addReceive(Buffer<T> buffer, Consumer<? super T> action, @Nullable Runnable onClosed) {
        change(() -> add(new Case.Receive<>(waiter, buffer, action, onClosed)));
    }

    public void addTimer(LazyTimer timer, LongConsumer action) {
        change(() -> {
            if (clock == null) {
                clock = timer.engine;
            } else if (!clock.sharesClockWith(timer.engine)) {
                throw new IllegalArgumentException("the timers of one select must be on the same clock");
            }
            add(new Case.Timeout(waiter, timer, action));
        });
    }

    public void setDefault(Runnable action) {
        change(() -> {
            if (otherwise != null) {
                throw new IllegalStateException("a select has at most one default");
            }
            otherwise = action;
        });
    }

    private void add(Case added) {
        cases = Arrays.copyOf(cases, cases.length + 1);
        cases[cases.length - 1] = added;
    }

    private void change(Runnable edit) {
        enter();
        try {
            edit.run();
        } finally {
            inUse.set(false);
        }
    }

    /** A second thread would corrupt the lists that other receivers share. */
    private void enter() {
        if (inUse.getAndSet(true)) {
            throw new IllegalStateException(
                    "this select is running: it cannot be shared, changed or run by its own action");
        }
    }

    public void run() throws InterruptedException {
        Waiter.throwIfInterrupted();
        enter();
        try {
            Case chosen = otherwise == null ? takeOrWait() : takeNow();
            if (chosen != null) {
                chosen.act();
            } else if (otherwise != null) {
                otherwise.run();
            }
        } finally {
            inUse.set(false);
        }
    }

    /** Tries the cases in random order. */
    private @Nullable Case take() {
        for (int i = 0; i < cases.length; i++) {
            int pick = ThreadLocalRandom.current().nextInt(i, cases.length);
            Case tried = cases[pick];
            cases[pick] = cases[i];
            cases[i] = tried;
            if (tried.tryTake()) {
                return tried;
            }
        }
        return null;
    }

    /** Gives up only after a pass in which nothing was sent: then there was a moment when no case was ready. */
    private @Nullable Case takeNow() {
        while (true) {
            int before = changes();
            Case chosen = take();
            if (chosen != null || changes() == before) {
                return chosen;
            }
        }
    }

    private int changes() {
        int sum = 0;
        for (Case each : cases) {
            sum += each.source.changes();
        }
        return sum;
    }

    private Case takeOrWait() throws InterruptedException {
        Case chosen = take();
        if (chosen != null) {
            return chosen;
        }
        requireLiveCase();
        for (Case each : cases) {
            each.listen();
        }
        try {
            for (waiter.prepare(); (chosen = take()) == null; waiter.prepare()) {
                await();
            }
            return chosen;
        } finally {
            for (Case each : cases) {
                each.stopListening();
            }
            waiter.release();
        }
    }

    private void requireLiveCase() {
        for (Case each : cases) {
            if (!each.isSpent()) {
                return;
            }
        }
        throw new IllegalStateException("this select would wait for ever: it has no case, or only closed channels");
    }

    private void await() throws InterruptedException {
        if (clock == null) {
            waiter.await();
            return;
        }
        long deadline = Nanos.NEVER;
        for (Case each : cases) {
            deadline = Math.min(deadline, each.deadline());
        }
        waiter.await(clock, deadline);
    }
}
