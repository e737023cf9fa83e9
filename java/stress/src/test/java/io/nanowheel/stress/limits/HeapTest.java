package io.nanowheel.stress.limits;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.nanowheel.Channel;
import io.nanowheel.Dispatch;
import io.nanowheel.PolledTimers;
import io.nanowheel.Timer;
import io.nanowheel.TimerFactory;
import io.nanowheel.Timers;
import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;

class HeapTest {
    private static final int QUEUED = 30_000;

    private final Runs runs = new Runs();
    private volatile Object ballast;

    @SuppressWarnings("UnusedVariable") // written so that the allocation is not optimised away
    private volatile Object queueNode;

    /** Allocates for each job as any pool does, but has no thread of its own that a full heap could kill. */
    private final Executor allocating = job -> {
        queueNode = new Object[] {job};
        job.run();
    };

    private void fillHeap() {
        for (int length = 1 << 16; length > 0; length /= 16) {
            try {
                while (true) {
                    Object[] link = new Object[length];
                    link[0] = ballast;
                    ballast = link;
                }
            } catch (OutOfMemoryError full) {
                // Smaller pieces may still fit.
            }
        }
    }

    @InChildJvm(heap = "16m")
    void timersThatComeDueWhileTheHeapIsFullAllFire() throws Exception {
        Timers isolated = Timers.create();
        Timers serial = Timers.builder().dispatch(Dispatch.serial()).build();
        comeDueOnFullHeap(isolated, isolated.newScope(), serial);

        runs.awaitExactly(3 * 1001, isolated);
        assertThat(serial.pending()).isZero();
    }

    @InChildJvm(heap = "16m")
    void timersForAnExecutorThatComeDueWhileTheHeapIsFullAllFire() throws Exception {
        Timers timers = Timers.builder().dispatch(Dispatch.on(allocating)).build();
        comeDueOnFullHeap(timers, timers.newScope());

        runs.awaitExactly(2 * 1001, timers);
    }

    @InChildJvm(heap = "16m")
    void aScopeWhoseExecutorFirstRefusesOnAFullHeapIsOfferedAgain() throws Exception {
        RejectedExecutionException refusal = new RejectedExecutionException();
        Timers timers = Timers.builder().exceptionHandler(failure -> {}).build();
        comeDueOnFullHeap(timers.newScope(job -> {
            if (ballast != null) {
                throw refusal;
            }
            job.run();
        }));

        runs.awaitExactly(1001, timers);
    }

    @InChildJvm(heap = "16m")
    void theFirstTimerOfAJvmFiresAlthoughItComesDueOnAFullHeap() throws Exception {
        Timers timers = Timers.create();
        Timer timer = timers.afterFunc(1, HOURS, runs);
        timer.resetAt(Long.MAX_VALUE);
        Thread.sleep(100);

        fillHeap();
        timer.resetAt(Long.MIN_VALUE);
        Thread.sleep(300);
        ballast = null;

        runs.awaitExactly(1, timers);
    }

    @InChildJvm(backends = "portable", heap = "16m")
    void polledTimersThatCannotGrowKeepWhatTheyHave() {
        PolledTimers polled = PolledTimers.create(0);
        ballast = new byte[2 << 20];
        long count = 0;
        try {
            for (; ; count++) {
                polled.schedule(1000 * (count + 1), count);
            }
        } catch (OutOfMemoryError full) {
            ballast = null;
        }

        long[] next = {0};
        polled.poll(HOURS.toNanos(1), (id, token, deadline) -> next[0] += token == next[0] ? 1 : 0, Integer.MAX_VALUE);
        assertThat(next[0]).isEqualTo(count).isGreaterThan(10_000);
    }

    @InChildJvm(heap = "16m")
    void aChannelThatCannotGrowKeepsWhatWasSent() {
        Channel<String> channel = new Channel<>(Integer.MAX_VALUE);
        int sent = 0;
        try {
            for (; ; sent++) {
                channel.trySend("value");
            }
        } catch (OutOfMemoryError full) {
            assertThat(channel.size()).isEqualTo(sent);
        }
    }

    @InChildJvm(heap = "16m")
    void timersThatQueueForAFullExecutorUntilTheHeapIsFullAllFire() throws Exception {
        AtomicBoolean full = new AtomicBoolean(true);
        RejectedExecutionException refusal = new RejectedExecutionException();
        Timers timers = Timers.builder()
                .dispatch(Dispatch.on(job -> {
                    if (full.get()) {
                        throw refusal;
                    }
                    job.run();
                }))
                .exceptionHandler(reported -> {})
                .build();

        queueUntilTheHeapIsFull(timers);
        full.set(false);

        runs.awaitExactly(QUEUED, timers);
    }

    @InChildJvm(heap = "16m")
    void timersThatQueueInABlockedScopeUntilTheHeapIsFullAllFire() throws Exception {
        Timers timers = Timers.builder().exceptionHandler(reported -> {}).build();
        TimerFactory scope = timers.newScope();
        Semaphore gate = new Semaphore(0);
        scope.afterFunc(0, NANOSECONDS, gate::acquireUninterruptibly);
        await().until(gate::hasQueuedThreads);

        queueUntilTheHeapIsFull(scope);
        gate.release();

        runs.awaitExactly(QUEUED, timers);
    }

    /** Memory returns in pieces that are too small for a long queue to grow by, so its growth fails too. */
    private void queueUntilTheHeapIsFull(TimerFactory factory) throws InterruptedException {
        Timer[] armed = new Timer[QUEUED];
        Arrays.setAll(armed, i -> factory.afterFunc(1, HOURS, runs));
        armed[0].reset(0, NANOSECONDS);
        byte[][] pieces = new byte[24][48 << 10];
        Thread.sleep(10); // links the call while there is room
        fillHeap();
        for (int i = 1; i < QUEUED; i++) {
            armed[i].reset(0, NANOSECONDS);
        }
        for (int i = 0; i < pieces.length; i++) {
            pieces[i] = null;
            Thread.sleep(40);
        }
        ballast = null;
    }

    /** One timer of each factory fires first, so that classes are loaded while there is room. */
    private void comeDueOnFullHeap(TimerFactory... factories) throws InterruptedException {
        Timer[] armed = new Timer[1000 * factories.length];
        for (int i = 0; i < armed.length; i++) {
            armed[i] = factories[i % factories.length].afterFunc(1, HOURS, runs);
        }
        for (TimerFactory factory : factories) {
            factory.afterFunc(1, HOURS, runs).reset(0, NANOSECONDS);
        }
        do {
            Thread.sleep(10);
        } while (runs.count() < factories.length);

        fillHeap();
        for (int i = armed.length - 1; i >= 0; i--) {
            armed[i].reset(0, NANOSECONDS);
        }
        Thread.sleep(500);
        ballast = null;
    }

    @InChildJvm(heap = "16m")
    void anArmingThatFindsTheHeapFullLeavesTheOthersAsTheyWere() {
        Timers timers = Timers.create();
        TimerFactory scope = timers.newScope();
        Timer[] armed = new Timer[500_000];
        ballast = new byte[4 << 20];
        int count = 0;
        try {
            for (; ; count++) {
                armed[count] = (count % 2 == 0 ? timers : scope).afterFunc(1, HOURS, runs);
            }
        } catch (OutOfMemoryError full) {
            ballast = null;
        }
        assertThat(timers.pending()).isEqualTo(count);
        assertThat(scope.pending()).isEqualTo(count / 2);

        for (int i = 0; i < count; i++) {
            armed[i].reset(0, NANOSECONDS);
            armed[i] = null;
        }
        runs.awaitExactly(count, timers);
    }
}
