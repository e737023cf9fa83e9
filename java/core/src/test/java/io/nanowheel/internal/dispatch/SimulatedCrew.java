package io.nanowheel.internal.dispatch;

import io.nanowheel.internal.support.Nanos;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.function.Supplier;

/** Runners, a watcher and some cores on a simulated clock. The real {@link ThreadRule} decides, as it does for {@link Watcher}. */
final class SimulatedCrew {
    private static final long STEP_NANOS = 5_000;

    /** What one timer costs: CPU in the run queue, then CPU in its callback, and then a time for which that blocks. */
    record Job(long queueNanos, long callbackNanos, long blockedNanos) {}

    private record Ready(Job job, long since) {}

    private static final class Worker {
        final ThreadRule.Sample sample = new ThreadRule.Sample();
        boolean spare;
        boolean surplus;
        long calls;
        long cpu;

        // What is left of its job.
        boolean hasJob;
        long inQueue;
        long inCallback;
        long blocked;

        boolean isRunnable() {
            return hasJob && inQueue + inCallback > 0;
        }
    }

    private final Random random;
    private final ThreadRule rule;
    private final List<Worker> workers = new ArrayList<>(List.of(new Worker()));
    private final Queue<Ready> ready = new ArrayDeque<>();
    private long now;
    private long keptAt;
    private long lookAt;

    /** How many cores' worth of CPU the system gives the process. */
    double cpuGiven;

    /** The longest that any job has waited for a thread. */
    long longestWait;

    /** The threads that were not spares, averaged over the last {@link #run}. */
    double meanAwake;

    SimulatedCrew(int cores, long seed) {
        random = new Random(seed);
        rule = new ThreadRule(cores);
        cpuGiven = cores;
    }

    int threads() {
        return workers.size();
    }

    int backlog() {
        return ready.size();
    }

    void add(int count, Job job) {
        for (int i = 0; i < count; i++) {
            ready.add(new Ready(job, now));
        }
    }

    /** Lets time pass, with jobs coming due at random, so many a second. */
    void run(long millis, double perSecond, Supplier<Job> jobs) {
        long steps = millis * 1_000_000 / STEP_NANOS;
        long awake = 0;
        for (long step = 0; step < steps; step++) {
            now += STEP_NANOS;
            if (random.nextDouble() < perSecond * STEP_NANOS / 1e9) {
                add(1, jobs.get());
            }
            awake += work();
            if (now >= lookAt) {
                look();
            }
        }
        meanAwake = (double) awake / steps;
    }

    /** Returns how many threads are awake. The runnable ones share the CPU equally. */
    private int work() {
        int runnable = 0;
        int awake = 0;
        for (Worker worker : workers) {
            runnable += worker.isRunnable() ? 1 : 0;
            awake += worker.spare ? 0 : 1;
        }
        long slice = (long) (STEP_NANOS * Math.min(1, cpuGiven / Math.max(1, runnable)));
        for (Worker worker : workers) {
            if (worker.hasJob) {
                advance(worker, slice);
            }
            if (!worker.hasJob && !worker.spare) {
                choose(worker, awake > 1);
                awake -= worker.spare ? 1 : 0;
            }
        }
        return awake;
    }

    private static void advance(Worker worker, long slice) {
        worker.cpu += worker.isRunnable() ? slice : 0;
        if (worker.inQueue > 0) {
            worker.inQueue = Math.max(0, worker.inQueue - slice);
            worker.calls += worker.inQueue == 0 ? 1 : 0;
        } else if (worker.inCallback > 0) {
            worker.inCallback = Math.max(0, worker.inCallback - slice);
        } else {
            worker.blocked -= STEP_NANOS;
        }
        if (!worker.isRunnable() && worker.blocked <= 0) {
            worker.calls++;
            worker.hasJob = false;
        }
    }

    private void choose(Worker worker, boolean othersAwake) {
        worker.spare = worker.surplus && othersAwake;
        worker.surplus = false;
        Ready next = worker.spare ? null : ready.poll();
        if (next != null) {
            longestWait = Math.max(longestWait, now - next.since);
            worker.hasJob = true;
            worker.inQueue = next.job.queueNanos;
            worker.inCallback = next.job.callbackNanos;
            worker.blocked = next.job.blockedNanos;
            worker.calls += worker.inQueue == 0 ? 1 : 0;
        } else if (!worker.spare) {
            worker.spare = keptAt == now;
            keptAt = now;
        }
    }

    private void look() {
        int wanted = rule.wanted(now, keptAt, ready.isEmpty() ? Nanos.NEVER : ready.peek().since);
        List<Worker> working = new ArrayList<>();
        for (Worker worker : workers) {
            worker.sample.callsBefore = worker.calls;
            if (wanted > 0 && working.size() < Math.max(wanted, 2) && !worker.spare) {
                rule.observe(worker.sample);
                if (worker.sample.isWorking(worker.calls, worker.isRunnable() ? worker.cpu : -1)) {
                    working.add(worker);
                }
            }
        }
        int change = wanted > 0 ? rule.change(wanted, working.size()) : 0;
        if (change < 0) {
            working.get(working.size() - 1).surplus = true;
        }
        for (int added = 0; added < change; added++) {
            workers.stream()
                    .filter(worker -> worker.spare)
                    .findFirst()
                    .ifPresentOrElse(worker -> worker.spare = false, () -> workers.add(new Worker()));
        }
        long pause = change > 0 ? ThreadRule.PATIENCE_NANOS / 4 : ThreadRule.PATIENCE_NANOS;
        lookAt = now + pause + random.nextLong(pause / 10);
    }
}
