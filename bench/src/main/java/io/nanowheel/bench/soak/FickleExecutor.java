package io.nanowheel.bench.soak;

import io.nanowheel.bench.child.Park;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A user's pool that now and then refuses a job, blocks before it refuses, or runs the job on its caller. */
final class FickleExecutor implements Executor {
    /** Small enough to refuse work of its own accord whenever a callback blocks. */
    private final ExecutorService pool =
            new ThreadPoolExecutor(2, 2, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(256));

    @Override
    public void execute(Runnable job) {
        int roll = ThreadLocalRandom.current().nextInt(1000);
        if (roll < 5) {
            Park.during(roll == 0 ? 5_000_000 : 0);
            throw new RejectedExecutionException("refused on purpose");
        }
        if (roll < 15) {
            job.run();
        } else {
            pool.execute(job);
        }
    }

    void shutdown() {
        pool.shutdown();
    }
}
