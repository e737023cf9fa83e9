package io.nanowheel.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.nanowheel.internal.waiting.Waiter;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** A call that may block, on a thread of its own. */
public final class Background<T> {
    public final Thread thread;
    private final FutureTask<T> call;

    /** A call with no result. */
    public interface Work {
        void run() throws Exception;
    }

    private Background(Callable<T> body) {
        call = new FutureTask<>(body);
        thread = new Thread(call);
        thread.setDaemon(true);
    }

    public static <T> Background<T> call(Callable<T> body) {
        Background<T> started = new Background<>(body);
        started.thread.start();
        return started;
    }

    public static Background<Void> run(Work body) {
        return call(() -> {
            body.run();
            return null;
        });
    }

    /** Runs the same work on several threads, and waits for them all. */
    public static void runOnEach(int threads, Work body) throws Exception {
        List<Background<Void>> all =
                Stream.generate(() -> run(body)).limit(threads).toList();
        for (Background<Void> each : all) {
            each.get();
        }
    }

    public static boolean isBlocked(Thread thread) {
        return LockSupport.getBlocker(thread) instanceof Waiter;
    }

    /** Waits until it is parked in a channel, a select or a sleep, and fails if it ends instead. */
    public Background<T> blocked() {
        Waits.until(() -> isBlocked(thread) || isDone());
        assertThat(call).isNotDone();
        return this;
    }

    public boolean isDone() {
        return call.isDone();
    }

    public T get() throws Exception {
        return call.get(Waits.PATIENCE.toSeconds(), TimeUnit.SECONDS);
    }

    public Throwable failure() {
        ExecutionException thrown = catchThrowableOfType(ExecutionException.class, this::get);
        assertThat(thrown).as("the call's failure").isNotNull();
        return thrown.getCause();
    }
}
