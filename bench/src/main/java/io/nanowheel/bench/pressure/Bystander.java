package io.nanowheel.bench.pressure;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.nanowheel.bench.child.Child;
import io.nanowheel.bench.trial.Metric;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;

/** A task that has no part in a load, and shows how far the load holds up other timers. */
final class Bystander {
    /** What happens while the bystander is watched. */
    interface Event {
        void happen() throws Exception;
    }

    private static final long DELAY_NANOS = 1_000_000;

    private final AtomicLong worst = new AtomicLong();
    private volatile long due = System.nanoTime() + DELAY_NANOS;

    /** The delay is fixed, and not the rate, so that a late run leaves no backlog to be counted again. */
    Bystander(ScheduledExecutorService executor) {
        var unused = executor.scheduleWithFixedDelay(this::run, DELAY_NANOS, DELAY_NANOS, NANOSECONDS);
    }

    private void run() {
        long now = System.nanoTime();
        worst.accumulateAndGet(now - due, Math::max);
        due = now + DELAY_NANOS;
    }

    /** Reports the worst lateness during an event. A run that is still awaited at the end counts as far as it has got. */
    void watch(Child child, Event event) throws Exception {
        worst.set(0);
        event.happen();
        long awaited = System.nanoTime() - due;
        child.report(Metric.BYSTANDER_MS, Math.max(worst.get(), awaited) / 1e6);
    }
}
