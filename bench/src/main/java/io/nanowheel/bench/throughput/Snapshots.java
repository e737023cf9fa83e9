package io.nanowheel.bench.throughput;

import io.nanowheel.PolledTimers;
import io.nanowheel.bench.child.Child;
import io.nanowheel.bench.child.Dice;
import io.nanowheel.bench.child.Program;
import io.nanowheel.bench.trial.Metric;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;

/** What it costs to write a snapshot to memory and to restore it, beside arming and firing the same timers. */
public final class Snapshots implements Program {
    private static final int ROUNDS = 3;

    /** Kept from round to round, so that the last does not pay for growing it. */
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    /** The rounds before the last are for the JIT. */
    @Override
    public void run(Child child) throws IOException {
        int pending = child.count("pending");
        for (int i = 1; i < ROUNDS; i++) {
            round(pending, child.number("timeout"));
        }
        round(pending, child.number("timeout"))
                .forEach((metric, nanos) -> child.report(metric, (double) nanos / pending));
    }

    private Map<Metric, Long> round(int pending, long timeout) throws IOException {
        out.reset();
        try (PolledTimers timers = PolledTimers.create(0)) {
            Dice dice = new Dice();
            long start = System.nanoTime();
            for (int i = 0; i < pending; i++) {
                timers.schedule(dice.stretch(timeout), i);
            }
            long armed = System.nanoTime();
            timers.snapshot(out);
            long written = System.nanoTime();
            timers.poll(2 * timeout, (id, token, deadline) -> {}, Integer.MAX_VALUE);
            long fired = System.nanoTime();
            return Map.of(
                    Metric.ARM_AND_FIRE_NS, armed - start + fired - written,
                    Metric.SNAPSHOT_NS, written - armed,
                    Metric.RESTORE_NS, restore(pending));
        }
    }

    private long restore(int pending) throws IOException {
        InputStream in = new ByteArrayInputStream(out.toByteArray());
        long start = System.nanoTime();
        try (PolledTimers restored = PolledTimers.restore(in)) {
            if (restored.size() != pending) {
                throw new IllegalStateException("restored " + restored.size() + " timers of " + pending);
            }
            return System.nanoTime() - start;
        }
    }
}
