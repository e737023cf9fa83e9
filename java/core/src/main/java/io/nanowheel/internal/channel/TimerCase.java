package io.nanowheel.internal.channel;

/** Receives one due time from a channel timer or ticker. */
final class TimerCase extends ClockCase {
    private final LazyTimer timer;

    long due;

    TimerCase(Choice choice, LazyTimer timer) {
        super(choice, timer.engine);
        this.timer = timer;
    }

    @Override
    boolean tryNow() {
        due = timer.take();
        return due != LazyTimer.NOTHING;
    }

    @Override
    int changes() {
        return timer.changes();
    }

    @Override
    boolean enqueue() {
        timer.enqueue(this);
        return super.enqueue();
    }

    @Override
    void dequeue() {
        timer.dequeue(this);
        super.dequeue();
    }

    @Override
    long deadline() {
        return timer.deadlineFor(this);
    }

    @Override
    void expire() {
        timer.deliver();
    }
}
