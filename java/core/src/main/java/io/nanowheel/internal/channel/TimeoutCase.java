package io.nanowheel.internal.channel;

import io.nanowheel.internal.engine.Engine;
import io.nanowheel.internal.support.Nanos;

/** Ends a wait that has lasted long enough. A run that finds another case ready never reads the clock for it. */
final class TimeoutCase extends ClockCase {
    private final long nanos;
    private long deadline;

    TimeoutCase(Choice choice, Engine engine, long nanos) {
        super(choice, engine);
        this.nanos = nanos;
    }

    @Override
    boolean tryNow() {
        engine.requireOpen();
        return false;
    }

    @Override
    int changes() {
        return 0;
    }

    @Override
    void beginWait() {
        deadline = Nanos.after(engine.now(), nanos);
    }

    @Override
    long deadline() {
        engine.requireOpen();
        return deadline;
    }

    @Override
    void expire() {
        choice.tryChoose(this);
    }
}
