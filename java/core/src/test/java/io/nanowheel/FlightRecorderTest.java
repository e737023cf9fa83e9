package io.nanowheel;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.testing.Gate;
import io.nanowheel.testing.Inbox;
import io.nanowheel.testing.Rig;
import io.nanowheel.testing.Waits;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class FlightRecorderTest {
    private static final String LATE = "io.nanowheel.LateTimer";
    private static final String STALL = "io.nanowheel.Stall";

    @RegisterExtension
    final Rig rig = new Rig();

    @AutoClose
    private final Recording recording = new Recording();

    @TempDir
    Path scratch;

    private final Inbox<String> ran = new Inbox<>();

    private List<RecordedEvent> recorded(String type, String scope) throws IOException {
        Path file = scratch.resolve("timers.jfr");
        recording.dump(file);
        return RecordingFile.readAllEvents(file).stream()
                .filter(event -> event.getEventType().getName().equals(type) && scope.equals(event.getString("scope")))
                .toList();
    }

    /** Has this many timers wait behind a callback for at least 50 ms. */
    private void holdUp(Timers timers, String scope, int count) throws InterruptedException {
        TimerScope room = timers.newScope(scope);
        Gate gate = rig.block(room);
        for (int i = 0; i < count; i++) {
            room.afterFunc(ZERO, ran.adding(scope));
        }
        timers.sleep(ofMillis(50));
        gate.open();
        ran.take(count);
    }

    @Test
    void aTimerBehindItsScopesCallbackBlamesThatThoughTheEngineWakesForOthers() throws Exception {
        recording.start();
        Timers timers = rig.timers(builder -> builder.name("game"));
        timers.tickFunc(ofMillis(2), MissedTicks.skip(), (due, missed) -> {});
        TimerScope room = timers.newScope("room\n7");
        Gate gate = rig.block(room);
        room.afterFunc(ZERO, ran.adding("late"));
        Waits.until(() -> timers.stats().backlogNanos() > 50_000_000);
        long wakeups = timers.stats().wakeups();
        Waits.until(() -> timers.stats().wakeups() > wakeups + 1);
        gate.open();
        ran.take();

        assertThat(recorded(LATE, "room\\n7")).anySatisfy(event -> {
            assertThat(event.getString("engine")).isEqualTo("game");
            assertThat(event.getClass("callback").getName()).startsWith(Inbox.class.getName());
            assertThat(event.getString("cause")).isEqualTo("callbacks ahead");
            assertThat(event.getDuration("lateness"))
                    .isGreaterThan(ofMillis(49))
                    .isEqualTo(event.getDuration("callbacksAhead").plus(event.getDuration("lateWakeUp")));
        });
    }

    @Test
    void aTimerWhoseThreadGotToRunLateBlamesTheWakeUp() throws Exception {
        recording.start();
        Gate gate = rig.gate();
        Timers timers = rig.timers(builder -> builder.dispatch(Dispatch.serial())
                .driverThreadFactory(body -> new Thread(() -> {
                    gate.run();
                    body.run();
                })));
        timers.newScope("room").afterFunc(ZERO, ran.adding("late"));
        timers.sleep(ofMillis(200));
        gate.open();
        ran.take();

        assertThat(recorded(LATE, "room")).singleElement().satisfies(event -> {
            assertThat(event.getDuration("lateWakeUp")).isGreaterThan(ofMillis(199));
            boolean larger = event.getDuration("lateWakeUp").compareTo(event.getDuration("callbacksAhead")) >= 0;
            assertThat(event.getString("cause")).isEqualTo(larger ? "late wake-up" : "callbacks ahead");
        });
    }

    @Test
    void theSettingAndTheToleranceDecideWhatIsLateAndAnOldDeadlineIsNot() throws Exception {
        recording.enable(LATE).with("over", "600 s");
        recording.start();
        Timers timers = rig.timers();
        holdUp(timers, "under the setting", 1);
        timers.newScope("overdue")
                .atFunc(timers.nanoTime() - Duration.ofHours(1).toNanos(), ran.adding("overdue"));
        ran.take();
        recording.enable(LATE).with("over", "no time");
        holdUp(rig.timers(builder -> builder.tolerance(Duration.ofMinutes(10))), "tolerated", 1);
        holdUp(timers, "over the default", 1);
        recording.disable(LATE);
        holdUp(timers, "disabled", 1);

        for (String scope : List.of("under the setting", "overdue", "tolerated", "disabled")) {
            assertThat(recorded(LATE, scope)).as(scope).isEmpty();
        }
        assertThat(recorded(LATE, "over the default")).isNotEmpty();
    }

    @Test
    void aFloodOfLateTimersIsCountedInTheNextEvent() throws Exception {
        recording.start();
        Timers timers = rig.timers();
        holdUp(timers, "room", 5000);
        timers.sleep(ofMillis(100));
        holdUp(timers, "room", 1);

        List<RecordedEvent> events = recorded(LATE, "room");
        assertThat(events).hasSizeBetween(100, 2500);
        assertThat(events.stream()
                        .mapToLong(event -> 1 + event.getLong("omitted"))
                        .sum())
                .isBetween(5001L, 5003L); // the two blocking callbacks may have been late too
    }

    @Test
    void aStallBehindAnExecutorsTaskIsRecordedWithThatTasksStack() throws Exception {
        recording.start();
        Timers timers = rig.timers(builder -> builder.name("jobs"));
        Gate gate = rig.gate();
        var executor = timers.newScheduledExecutor();
        executor.execute(gate);
        gate.awaitArrivals(1);
        executor.execute(() -> {});
        Waits.until(() -> timers.stats().stalls() > 0);

        Waits.until(() -> recorded(STALL, "executor").stream().anyMatch(event -> !event.getBoolean("wholeEngine")));
        assertThat(recorded(STALL, "executor")).anySatisfy(event -> {
            assertThat(event.getString("engine")).isEqualTo("jobs");
            assertThat(event.getClass("callback").getName()).isEqualTo(Gate.class.getName());
            assertThat(event.getDuration("waited")).isGreaterThanOrEqualTo(ofMillis(100));
            assertThat(event.getThread("callbackThread").getJavaName()).startsWith("nanowheel-jobs-");
            assertThat(event.getString("callbackStack")).contains(LockSupport.class.getName(), "Gate.run(");
        });
    }
}
