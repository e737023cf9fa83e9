package io.nanowheel.internal.timer;

/** A task that a scope has accepted. It is due from when it was given, on the engine's clock, and has no cell. */
final class QueuedTask extends Entry {
    /** From then on, whoever takes it out of the queue counts it as finished. */
    boolean wasQueued;

    private final Runnable task;

    QueuedTask(Scope scope, Runnable task) {
        super(scope);
        this.task = task;
        Owner owner = scope.owner;
        deadline = owner.time.now();
        word = word(owner.stripe().nextOrder(owner.time.order(deadline)), 0, FILED);
    }

    Scope scope() {
        return (Scope) home;
    }

    @Override
    void fire(long order, long time) {
        if (!scope().family.remove(this)) {
            return;
        }
        try {
            if (!home.owner.isClosed()) {
                runCallback();
            }
        } finally {
            home.finished(this);
        }
    }

    @Override
    public boolean drop() {
        boolean dropped = scope().family.remove(this);
        if (dropped) {
            home.finished(this);
        }
        return dropped;
    }

    @Override
    public boolean drop(long order) {
        return drop();
    }

    @Override
    public int prepare(long time) {
        return 0;
    }

    @Override
    public long engineDeadline() {
        return deadline;
    }

    @Override
    public Object callback() {
        return task;
    }

    @Override
    void call() {
        task.run();
    }
}
