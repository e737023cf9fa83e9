package io.nanowheel;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.nanowheel.testing.Gate;
import io.nanowheel.testing.Inbox;
import io.nanowheel.testing.Rig;
import io.nanowheel.testing.Setup;
import io.nanowheel.testing.Waits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A scope with so many timers that the engine sorts some of them with all the others, and the rest apart. */
class LargeScopeTest {
    private static final int TIMERS = 30_000;

    private record Arming(long deadline, int number) {}

    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_ALL, names = Setup.SCOPES)
    void aBacklogRunsInDeadlineOrderWithoutWhatWasStopped(Setup setup) throws InterruptedException {
        rig.ignoreFailures(); // the stall
        TimerFactory scope = setup.open(rig);
        Gate gate = rig.gate();
        scope.afterFunc(ofMillis(0), gate);
        gate.awaitArrivals(1);
        Random random = new Random(setup.name().hashCode());
        long start = System.nanoTime();
        Queue<Arming> ran = new ConcurrentLinkedQueue<>();
        List<Arming> expected = new ArrayList<>();
        List<Timer> doomed = new ArrayList<>();
        for (int i = 0; i < TIMERS; i++) {
            Arming arming = new Arming(start + 10_000L * random.nextInt(5000), i);
            Timer timer = scope.atFunc(arming.deadline(), () -> ran.add(arming));
            if (arming.deadline() / 2_000_000 % 3 == 0) {
                doomed.add(timer);
            } else {
                expected.add(arming);
            }
        }
        assertThat(doomed).allMatch(Timer::stop);
        gate.open();
        Waits.until(() -> ran.size() >= expected.size());
        expected.sort(Comparator.comparingLong(Arming::deadline));
        assertThat(List.copyOf(ran)).isEqualTo(expected);
    }

    @ParameterizedTest
    @EnumSource
    void timersThatAreFarApartAllFireAndNoneEarly(Setup setup) {
        TimerFactory timers = setup.open(rig);
        for (int i = 0; i < TIMERS; i++) {
            timers.afterFunc(ofHours(1), () -> {});
        }
        AtomicInteger punctual = new AtomicInteger();
        for (int i = 0; i < 3; i++) {
            long deadline = System.nanoTime() + ofMillis(25L * i).toNanos();
            timers.atFunc(deadline, () -> punctual.addAndGet(System.nanoTime() >= deadline ? 1 : 0));
        }
        Waits.until(() -> punctual.get() == 3);
    }

    @Test
    void otherTimersFireWhileItsBacklogWaits() throws InterruptedException {
        rig.ignoreFailures(); // the stall
        Timers timers = rig.timers();
        TimerScope scope = timers.newScope();
        Gate gate = rig.gate();
        scope.execute(gate);
        AtomicInteger done = new AtomicInteger();
        for (int i = 0; i < TIMERS; i++) {
            int turn = i;
            scope.execute(() -> done.compareAndSet(turn, turn + 1));
        }
        Inbox<String> ran = new Inbox<>();
        timers.afterFunc(ofMillis(1), ran.adding("other"));
        assertThat(ran.take()).isEqualTo("other");
        assertThat(done).hasValue(0);
        gate.open();
        Waits.until(() -> done.get() == TIMERS);
    }
}
