package io.nanowheel.internal.channel;

import io.nanowheel.internal.engine.Engine;
import io.nanowheel.internal.waiting.Waiters;

/** A case that waits for an engine's clock. It is listed with the engine meanwhile, so that closing that wakes it. */
abstract class ClockCase extends Case {
    final Engine engine;
    private final Waiters.Link link;

    ClockCase(Choice choice, Engine engine) {
        super(choice);
        choice.useClockOf(engine);
        this.engine = engine;
        link = new Waiters.Link(choice.waiter);
    }

    @Override
    boolean enqueue() {
        engine.waiters().add(link);
        return true;
    }

    @Override
    void dequeue() {
        engine.waiters().remove(link);
    }
}
