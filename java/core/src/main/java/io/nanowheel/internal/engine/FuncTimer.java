package io.nanowheel.internal.engine;

import io.nanowheel.Timer;
import io.nanowheel.internal.support.Nanos;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** A timer that runs a task. */
public class FuncTimer extends Entry implements Timer {
    private final Runnable task;

    public FuncTimer(Home home, Runnable task) {
        super(home);
        this.task = Objects.requireNonNull(task, "task");
    }

    @Override
    public final boolean reset(long delay, TimeUnit unit) {
        return resetAt(Nanos.after(home.shard().engine.now(), unit.toNanos(delay)));
    }

    @Override
    public final boolean resetAt(long deadline) {
        return home.shard().arm(this, deadline, 0);
    }

    @Override
    boolean claim(Shard shard, long deadline) {
        shard.retire(this);
        shard.engine.recordLateness(deadline);
        return true;
    }

    @Override
    public final Runnable callback() {
        return task;
    }

    @Override
    final void call() {
        task.run();
    }
}
