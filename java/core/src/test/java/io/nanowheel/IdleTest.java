package io.nanowheel;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMillis;

import io.nanowheel.testing.Rig;
import io.nanowheel.testing.ThreadLog;
import io.nanowheel.testing.Waits;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class IdleTest {
    /** Longer than any period that the engine has a use for. */
    private static final long QUIET_MILLIS = 2500;

    @RegisterExtension
    final Rig rig = new Rig();

    private final ThreadLog threads = new ThreadLog();
    private final List<Timers> engines = new ArrayList<>();

    /** All cases share one wait, which is repeated while the engines are still settling. */
    @Test
    void anEngineThatIsEmptyOrHasOnlyFarTimersMakesNoWakeUps() {
        for (Precision precision : List.of(Precision.PRECISE, Precision.EFFICIENT)) {
            for (Dispatch dispatch : List.of(Dispatch.isolated(), Dispatch.serial(), Dispatch.on(Runnable::run))) {
                open(builder -> builder.precision(precision).dispatch(dispatch).prestart());
                Timers used = open(builder -> builder.precision(precision).dispatch(dispatch));
                used.afterFunc(ofHours(1), () -> {});
                used.afterFunc(ofMillis(1), () -> {});
            }
        }
        open(builder -> builder.precision(Precision.SPIN).prestart());
        Timer onceBusy = open(builder -> builder.tolerance(ofMillis(20))).afterFunc(ofHours(1), () -> {});
        for (int i = 0; i < 100_000; i++) {
            onceBusy.reset(ofHours(1));
        }
        Timer heartbeat = open(builder -> builder).afterFunc(ofHours(1), () -> {});
        Waits.until(() -> engines.stream().allMatch(engine -> engine.pending() <= 1));

        Waits.until(() -> {
            Thread.sleep(200);
            List<Long> before = activity();
            heartbeat.reset(ofHours(1));
            Thread.sleep(QUIET_MILLIS);
            return activity().equals(before);
        });
    }

    private Timers open(UnaryOperator<TimersBuilder> settings) {
        Timers timers = rig.timers(builder -> settings.apply(builder.threadFactory(threads)));
        engines.add(timers);
        return timers;
    }

    /** The engines' own counts, and the CPU time of their threads, which any wake-up would move. */
    private List<Long> activity() {
        ThreadMXBean bean = ManagementFactory.getThreadMXBean();
        List<Long> counts = new ArrayList<>();
        engines.forEach(engine -> counts.add(engine.stats().wakeups()));
        threads.made.forEach(thread -> counts.add(bean.getThreadCpuTime(thread.getId())));
        return counts;
    }
}
