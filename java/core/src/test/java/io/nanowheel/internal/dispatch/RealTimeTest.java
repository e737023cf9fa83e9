package io.nanowheel.internal.dispatch;

import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.Timers;
import io.nanowheel.internal.backend.Backends;
import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.timer.Entry;
import io.nanowheel.testing.Rig;
import io.nanowheel.testing.Waits;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What counts as the engine being kept waiting, which is what makes arming threads give way. */
class RealTimeTest {
    private static final long MILLI = 1_000_000;

    @RegisterExtension
    final Rig rig = new Rig();

    private final Alarm alarm = new Alarm(Backends.get().backend().newPacer(0, 0));

    @Test
    void aKeeperHasWaitedOnlySinceItWasRung() {
        alarm.set(Nanos.NEVER);
        long before = System.nanoTime();
        alarm.ring();

        assertThat(alarm.idleUntil()).isBetween(before, System.nanoTime());
    }

    @Test
    void aKeeperThatHasWokenHasWaitedOnlySinceThen() {
        long before = System.nanoTime();
        alarm.set(before - MILLI);
        alarm.woke(before - 2 * MILLI);
        alarm.leave();

        assertThat(alarm.idleUntil()).isBetween(before, System.nanoTime());
    }

    @Test
    void sleepingOnToTheToleranceGridIsNotWaiting() {
        Timers timers = rig.timers(builder -> builder.tolerance(Duration.ofMillis(20)));
        Entry distant = (Entry) timers.afterFunc(Duration.ofHours(1), () -> {});
        RealTime driver = (RealTime) distant.home.owner.time;
        Waits.until(() -> driver.alarm.idleUntil() > System.nanoTime() && !driver.alarm.isSetFor(Nanos.NEVER));
        synchronized (driver.index) {
            long setFor = driver.alarm.idleUntil();

            assertThat(driver.keptWaiting(setFor + 5 * MILLI)).isZero();
            assertThat(driver.keptWaiting(setFor + 7 * MILLI)).isEqualTo(2 * MILLI);
        }
    }
}
