package io.nanowheel.stress.races;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import io.nanowheel.Timer;
import io.nanowheel.Timers;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZI_Result;
import org.openjdk.jcstress.infra.results.ZZI_Result;

/** Races in which the engine's own driver fires. It needs a CPU too, so run these with no affinity. */
@SuppressWarnings("ThreadPriorityCheck") // a waiting actor gives its CPU to the driver
public final class RealTime {
    private static final Timers TIMERS = Timers.create();

    private RealTime() {}

    /** Waits about as long as the driver takes to wake, so that either side can win. */
    private static void dawdle() {
        long end = System.nanoTime() + ThreadLocalRandom.current().nextLong(50_000);
        while (System.nanoTime() < end) {
            Thread.yield();
        }
    }

    private static boolean stopAndAwait(Timer timer) {
        try {
            return timer.stopAndAwait();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** What reset returned, what stop returned, and the runs. */
    @JCStressTest
    @Outcome(id = "true, true, 0", expect = ACCEPTABLE, desc = "Both armings were cancelled")
    @Outcome(id = "false, true, 1", expect = ACCEPTABLE, desc = "The first fired")
    @Outcome(id = "true, false, 1", expect = ACCEPTABLE, desc = "The second fired")
    @Outcome(id = "false, false, 2", expect = ACCEPTABLE, desc = "Both fired")
    @Outcome(expect = FORBIDDEN, desc = "An arming was lost, or ran although cancelled")
    @State
    public static class EachArmingIsCancelledOrFires {
        private final AtomicInteger runs = new AtomicInteger();

        @Actor
        public void armResetAndStop(ZZI_Result result) {
            Timer timer = TIMERS.afterFunc(0, NANOSECONDS, runs::incrementAndGet);
            dawdle();
            result.r1 = timer.reset(0, NANOSECONDS);
            dawdle();
            result.r2 = stopAndAwait(timer);
        }

        @Arbiter
        public void count(ZZI_Result result) {
            result.r3 = runs.get();
        }
    }

    /** Whether the last arming ran no sooner than its delay, and the runs beyond those that the resets owned up to. */
    @JCStressTest
    @Outcome(id = "true, 0", expect = ACCEPTABLE, desc = "Each arming was replaced or fired")
    @Outcome(id = "false, .*", expect = FORBIDDEN, desc = "Early")
    @Outcome(id = "true, [1-9].*", expect = FORBIDDEN, desc = "A replaced arming ran")
    @State
    public static class ATolerantTimerThatIsPushedBackIsNeverEarly {
        private static final long DELAY_NANOS = 20_000;

        /** Enough for the engine to stop reading the clock, and to count from the end of an epoch. */
        private static final int RESETS = 1000;

        private static final Timers TOLERANT =
                Timers.builder().tolerance(Duration.ofNanos(400_000)).build();

        private final AtomicInteger runs = new AtomicInteger();
        private final AtomicLong lastRun = new AtomicLong(Long.MIN_VALUE);
        private int fired = 1;

        private void run() {
            lastRun.accumulateAndGet(System.nanoTime(), Math::max);
            runs.incrementAndGet();
        }

        /** An arming that is lost makes the test time out. */
        @Actor
        public void pushBack(ZI_Result result) {
            Timer timer = TOLERANT.afterFunc(DELAY_NANOS, NANOSECONDS, this::run);
            long lastReset = 0;
            for (int i = 0; i < RESETS; i++) {
                lastReset = System.nanoTime();
                fired += timer.reset(DELAY_NANOS, NANOSECONDS) ? 0 : 1;
            }
            while (runs.get() < fired) {
                Thread.yield();
            }
            result.r1 = lastRun.get() - lastReset >= DELAY_NANOS;
        }

        @Arbiter
        public void count(ZI_Result result) {
            result.r2 = runs.get() - fired;
        }
    }

    /** Whether the arming was accepted, whether it is pending, and the runs. The arming also starts the driver. */
    @JCStressTest
    @Outcome(id = "false, false, 0", expect = ACCEPTABLE, desc = "Refused")
    @Outcome(id = "true, false, 0", expect = ACCEPTABLE, desc = "Armed, and dropped by the close")
    @Outcome(id = "true, false, 1", expect = ACCEPTABLE, desc = "Fired before the close")
    @Outcome(id = ".*, true, .*", expect = FORBIDDEN, desc = "A timer slipped into a closed engine")
    @Outcome(id = "false, false, 1", expect = FORBIDDEN, desc = "Ran although refused")
    @State
    public static class NoTimerSlipsIntoAClosingEngine {
        private final AtomicInteger runs = new AtomicInteger();
        private final Timers timers = Timers.create();
        private final Timer timer = timers.timer(runs::incrementAndGet);
        private final Meeting meeting = new Meeting();

        @Actor
        public void close() {
            meeting.arrive();
            dawdle();
            timers.close();
        }

        @Actor
        public void arm(ZZI_Result result) {
            meeting.arrive();
            dawdle();
            try {
                timer.reset(0, NANOSECONDS);
                result.r1 = true;
            } catch (IllegalStateException closed) {
                result.r1 = false;
            }
        }

        @Arbiter
        public void count(ZZI_Result result) {
            result.r2 = stopAndAwait(timer);
            result.r3 = runs.get();
        }
    }
}
