package io.nanowheel;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.testing.Gate;
import io.nanowheel.testing.Rig;
import io.nanowheel.testing.Waits;
import java.util.Arrays;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an operator learns of work that is stuck behind its own callback. */
class StallReportTest {
    @RegisterExtension
    final Rig rig = new Rig();

    private Timers timers(String dispatch) {
        return rig.timers(builder -> builder.name("game")
                .dispatch(
                        switch (dispatch) {
                            case "serial" -> Dispatch.serial();
                            case "pool" -> Dispatch.on(rig.pool(2));
                            default -> Dispatch.isolated();
                        }));
    }

    /** A busy machine can cause other stalls first. */
    private StallException stallAtTheGate() throws InterruptedException {
        while (true) {
            StallException stall = rig.stalls.take();
            if (Arrays.toString(stall.getStackTrace()).contains(Gate.class.getName())) {
                return stall;
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"isolated", "serial", "pool"})
    void aStuckScopeIsReportedWithItsNameAndStack(String dispatch) throws InterruptedException {
        TimerScope room = timers(dispatch).newScope("room\n7");
        rig.block(room);
        room.afterFunc(ZERO, () -> {});
        assertThat(stallAtTheGate().getMessage())
                .contains("engine \"game\"", "scope \"room\\n7\"", Gate.class.getName())
                .hasLineCount(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"isolated", "serial", "pool"})
    void aStuckTickerIsReportedWithItsHandlerAndStack(String dispatch) throws InterruptedException {
        Gate gate = rig.gate();
        Timers timers = timers(dispatch);
        timers.tickFunc(ofMillis(5), MissedTicks.skip(), (due, missed) -> gate.run());
        assertThat(stallAtTheGate().getMessage()).contains("engine \"game\"", StallReportTest.class.getName());
        assertThat(timers.stats().stalls()).isPositive();
    }

    @Test
    void behindAnExecutorsTaskAStallIsCountedButTheHandlerIsNotTold() throws InterruptedException {
        Timers timers = timers("isolated");
        ScheduledExecutorService executor = timers.newScheduledExecutor();
        Gate gate = rig.gate();
        var unused = executor.scheduleAtFixedRate(gate, 0, 5, MILLISECONDS);
        Waits.until(() -> timers.stats().stalls() > 0);

        // One thread makes all reports in turn, so once this one has come, the other would have too.
        TimerScope room = timers.newScope("room");
        rig.block(room);
        room.execute(() -> {});
        for (String message = ""; !message.contains("scope \"room\""); ) {
            message = rig.stalls.take().getMessage();
            assertThat(message).doesNotContain("scope \"executor\", due");
        }
    }
}
