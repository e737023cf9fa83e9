package io.nanowheel.bench.throughput;

import io.nanowheel.bench.child.Child;
import io.nanowheel.bench.child.Park;
import io.nanowheel.bench.child.Usage;
import io.nanowheel.bench.trial.Metric;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/**
 * Measures an operation on more threads than there are CPUs. JMH keeps each thread busy until all have joined an
 * iteration, and again until all have left it, which for hundreds of threads takes far longer than the iteration.
 */
final class Crowd {
    private static final int BATCH = 64;

    private Crowd() {}

    /** Each thread makes its own operation, and repeats it until the JVM halts. */
    static void measure(Child child, Supplier<Runnable> operations) throws InterruptedException {
        int threads = child.count("threads");
        long warmup = child.number("warmup");
        LongAdder done = new LongAdder();
        CountDownLatch ready = new CountDownLatch(threads);
        CompletableFuture<Long> start = new CompletableFuture<>();
        for (int i = 0; i < threads; i++) {
            // One thread warms the code first, since the compiler would get little CPU among the crowd.
            long wait = i == 0 ? 0 : warmup / 2;
            Runnable member = () -> {
                Runnable operation = operations.get();
                ready.countDown();
                Park.until(start.join() + wait);
                while (true) {
                    batch(operation);
                    done.add(BATCH);
                }
            };
            new Thread(member, "crowd-" + i).start();
        }
        ready.await();
        Usage.now();
        start.complete(System.nanoTime());
        Park.during(warmup);

        Usage before = Usage.now();
        long earlier = done.sum();
        Park.during(child.number("duration"));
        Usage used = before.untilNow();
        double count = (double) (done.sum() - earlier);
        child.report(Metric.WALL_NS, used.wallNanos() / count);
        child.report(Metric.CPU_NS, used.cpuNanos() / count);
        child.report(Metric.GARBAGE_BYTES, used.garbageBytes() / count);
    }

    private static void batch(Runnable operation) {
        for (int i = 0; i < BATCH; i++) {
            operation.run();
        }
    }
}
