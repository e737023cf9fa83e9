package io.nanowheel;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.testing.Gate;
import io.nanowheel.testing.Rig;
import io.nanowheel.testing.Waits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What {@link Timers#dump} and {@link Timers#stats} show of the present moment. */
class DumpTest {
    private static final String TASK = Task.class.getName();

    @RegisterExtension
    final Rig rig = new Rig();

    private final VirtualClock clock = new VirtualClock(0);

    private static final class Task implements Runnable, TickHandler {
        @Override
        public void run() {}

        @Override
        public void onTick(long due, long missed) {}

        @Override
        public String toString() {
            throw new AssertionError("a dump calls nothing of the user's");
        }
    }

    @Test
    void itListsTheBacklogsAndTheNextTimersOnTheEnginesClock() {
        Timers timers = rig.timers(builder -> builder.clock(clock).name("a\nb"));
        TimerScope slow = timers.newScope("slow\t");
        slow.setRate(0.5);
        slow.afterFunc(ofMillis(1), new Task());
        slow.afterFunc(ofMillis(2), new Task());
        slow.afterFunc(ofMillis(20), new Task());
        timers.afterFunc(ofMillis(3), new Task());
        timers.tickFunc(ofMillis(30), MissedTicks.skip(), new Task());
        timers.afterFunc(ofMillis(11), new Task()).stop();
        TimerScope paused = timers.newScope();
        paused.afterFunc(ofMillis(1), new Task());
        paused.pause();
        clock.stall(ofMillis(10));

        assertThat(timers.dump().lines())
                .containsExactly(
                        "Timers of engine \"a\\nb\"",
                        "  " + timers.stats(),
                        "Threads: none",
                        "Running callbacks: none",
                        "Backlogs:",
                        "  scope \"slow\\t\": 2 due, the oldest for 8.000 ms",
                        "  no scope: 1 due, the oldest for 7.000 ms",
                        "Next due:",
                        "  in 20.000 ms: ticker " + TASK,
                        "  in 30.000 ms: timer " + TASK + " in scope \"slow\\t\"");
        timers.close();
        assertThat(timers.dump()).contains("which is closed", "Backlogs: none", "Next due: none");
    }

    @Test
    void itStaysShortHoweverManyTimersAndScopesThereAre() {
        Timers timers = rig.timers(clock);
        for (int i = 1000; i > 0; i--) {
            timers.afterFunc(ofMillis(i), new Task());
            timers.newScope().afterFunc(ZERO, new Task());
        }
        assertThat(timers.dump())
                .hasLineCount(27)
                .contains("... 990 more\nNext due:\n  in 1.000 ms")
                .endsWith("in 10.000 ms: timer " + TASK + "\n");
    }

    @Test
    void itShowsARunningCallbackWithItsThreadAndStack() throws InterruptedException {
        Timers timers = rig.timers(builder -> builder.name("a\nb"));
        TimerScope room = timers.newScope("room");
        rig.block(room);
        room.execute(new Task());
        assertThat(timers.dump())
                .containsSubsequence(
                        "Threads:\n  \"nanowheel-a\\nb-driver-",
                        "Running callbacks:\n  timer " + Gate.class.getName() + " in scope \"room\", for ",
                        "    at ",
                        "Gate.run(",
                        "Backlogs:\n  scope \"room\": 1 due");
    }

    @Test
    void theStatsShowThreadsTheOldestCallbackAndTheBacklogWhileTheyLast() throws InterruptedException {
        Timers timers = rig.timers();
        assertThat(timers.stats().toString()).endsWith("threads=0 backlogNanos=0 oldestCallbackNanos=0");
        timers.afterFunc(ofHours(1), new Task());
        TimerScope room = timers.newScope();
        long start = System.nanoTime();
        Gate gate = rig.block(room);
        Waits.until(() -> timers.stats().threads() >= 2 && timers.stats().oldestCallbackNanos() > 20_000_000);
        assertThat(timers.stats().backlogNanos()).isZero();

        long armed = System.nanoTime();
        room.afterFunc(ZERO, new Task());
        Waits.until(() -> timers.stats().backlogNanos() > 20_000_000);
        TimerStats stats = timers.stats();
        assertThat(stats.backlogNanos()).isLessThanOrEqualTo(System.nanoTime() - armed);
        assertThat(stats.oldestCallbackNanos()).isBetween(stats.backlogNanos(), System.nanoTime() - start);

        gate.open();
        Waits.until(() -> timers.stats().backlogNanos() == 0 && timers.stats().oldestCallbackNanos() == 0);
        timers.close();
        assertThat(timers.stats().threads()).isZero();
    }

    @Test
    void latenessShowsAPauseInFullThoughTheTickerDropsItsTicks() {
        Timers timers = rig.timers(builder -> builder.clock(clock).recordLateness());
        timers.tickFunc(ofMillis(1), MissedTicks.skip(), new Task());
        clock.stall(ofMillis(301));
        clock.advance(ZERO);
        assertThat(timers.stats().droppedTicks()).isEqualTo(300);
        assertThat(timers.lateness().getCountAtValue(ofMillis(300).toNanos())).isOne();
    }
}
