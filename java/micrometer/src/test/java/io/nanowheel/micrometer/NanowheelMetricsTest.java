package io.nanowheel.micrometer;

import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.nanowheel.Dispatch;
import io.nanowheel.MissedTicks;
import io.nanowheel.TimerStats;
import io.nanowheel.Timers;
import io.nanowheel.VirtualClock;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class NanowheelMetricsTest {
    private final VirtualClock clock = new VirtualClock(0);
    private final MockClock scrapes = new MockClock();
    private final MeterRegistry registry = new SimpleMeterRegistry(SimpleConfig.DEFAULT, scrapes);

    @AutoClose
    private final Timers timers = Timers.builder().clock(clock).recordLateness().build();

    private double value(String name, String... tags) {
        return registry.get("nanowheel." + name)
                .tags(tags)
                .meter()
                .measure()
                .iterator()
                .next()
                .getValue();
    }

    private void fireLate(long nanos) {
        timers.afterFunc(0, SECONDS, () -> {});
        clock.stall(nanos, NANOSECONDS);
        clock.advance(0, SECONDS);
    }

    @Test
    void metersFollowTheEngineThroughACollectionAndItsClose() {
        new NanowheelMetrics(timers, "game").bindTo(registry);
        System.gc();
        timers.tickFunc(1, SECONDS, MissedTicks.skip(), (due, missed) -> {});
        timers.afterFunc(1, HOURS, () -> {});
        clock.stall(5, SECONDS);
        clock.advance(0, SECONDS);
        assertThat(value("pending")).isEqualTo(2);
        assertThat(value("fired")).isOne();
        assertThat(value("ticks.dropped")).isEqualTo(4);
        assertThat(value("lateness")).isOne();
        assertThat(value("native.memory")).isEqualTo((double) timers.stats().nativeBytes());
        timers.close();
        assertThat(value("pending")).isZero();
        assertThat(value("stopped")).isEqualTo(2);
    }

    @Test
    void aRealEngineShowsItsStallsWakeupsAndSpinAndNoLatenessUnlessAsked() throws Exception {
        Timers real = Timers.builder()
                .dispatch(Dispatch.serial())
                .exceptionHandler(stall -> {})
                .build();
        new NanowheelMetrics(real, "real").bindTo(registry);
        CountDownLatch done = new CountDownLatch(1);
        real.afterFunc(20, MILLISECONDS, () -> {
            real.afterFunc(0, SECONDS, done::countDown);
            await().until(() -> real.stats().stalls() > 0);
        });
        done.await();
        real.close();
        assertThat(value("stalls")).isPositive();
        await().untilAsserted(() -> {
            TimerStats stats = real.stats();
            assertThat(value("wakeups")).isEqualTo((double) stats.wakeups());
            assertThat(value("spin")).isEqualTo(stats.spinNanos() / 1e9);
        });
        assertThat(registry.getMeters())
                .noneMatch(meter -> meter.getId().getName().contains("lateness"));
    }

    @Test
    void enginesShareARegistryByName() {
        try (Timers other = Timers.builder().clock(new VirtualClock(0)).build()) {
            new NanowheelMetrics(timers, "one", Tags.of("zone", "a")).bindTo(registry);
            new NanowheelMetrics(other, "two", Tags.of("zone", "b")).bindTo(registry);
            other.afterFunc(1, HOURS, () -> {});
            String backend = timers.stats().backend();
            assertThat(value("pending", "name", "one", "zone", "a", "backend", backend))
                    .isZero();
            assertThat(value("pending", "name", "two", "zone", "b", "backend", backend))
                    .isOne();
        }
    }

    @Test
    void latenessHasACountATotalAndPercentiles() {
        new NanowheelMetrics(timers, "game").bindTo(registry);
        for (int micros = 1; micros <= 100; micros++) {
            fireLate(micros * 1000L);
        }
        FunctionTimer lateness = registry.get("nanowheel.lateness").functionTimer();
        assertThat(lateness.count()).isEqualTo(100);
        assertThat(lateness.totalTime(NANOSECONDS)).isCloseTo(5_050_000, withinPercentage(0.1));
        assertThat(value("lateness.percentile", "phi", "0.5")).isCloseTo(50e-6, withinPercentage(0.1));
        assertThat(value("lateness.percentile", "phi", "0.99")).isCloseTo(99e-6, withinPercentage(0.1));
        assertThat(value("lateness.worst")).isCloseTo(100e-6, withinPercentage(0.1));
    }

    @Test
    void aSpikeShowsForAtLeastAMinuteAndThenLeavesThePercentilesButNotTheCount() {
        new NanowheelMetrics(timers, "game").bindTo(registry);
        fireLate(1_000_000_000);
        for (int scrape = 0; scrape < 7; scrape++) {
            scrapes.add(15, SECONDS);
            assertThat(value("lateness.worst")).isCloseTo(1, withinPercentage(0.1));
        }
        fireLate(1000);
        scrapes.add(15, SECONDS);
        assertThat(value("lateness.worst")).isCloseTo(1e-6, withinPercentage(0.1));
        scrapes.add(1, HOURS);
        assertThat(value("lateness.worst")).isZero();
        assertThat(value("lateness")).isEqualTo(2);
    }

    @Test
    void aHungCallbackShowsInTheThreadsTheBacklogAndItsAge() {
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        try (Timers real = Timers.builder().exceptionHandler(stall -> {}).build()) {
            new NanowheelMetrics(real, "real").bindTo(registry);
            real.tickFunc(1, MILLISECONDS, MissedTicks.skip(), (due, missed) -> released.join());
            await().until(() -> value("backlog") > 0.05 && value("callback.oldest") > 0.05);
            assertThat(value("backlog")).as("seconds").isLessThan(600);
            assertThat(value("threads")).isPositive();
        } finally {
            released.complete(true);
        }
    }

    @Test
    void closingRemovesItsMetersFromEveryRegistryAndLetsGoOfTheEngine() {
        MeterRegistry second = new SimpleMeterRegistry();
        Meter foreign = registry.counter("foreign");
        WeakReference<Timers> engine = bindAndClose(registry, second);
        assertThat(registry.getMeters()).containsExactly(foreign);
        assertThat(second.getMeters()).isEmpty();
        await().until(() -> {
            System.gc();
            return engine.get() == null;
        });
    }

    private static WeakReference<Timers> bindAndClose(MeterRegistry... registries) {
        Timers engine = Timers.builder().recordLateness().build();
        try (NanowheelMetrics metrics = new NanowheelMetrics(engine, "game")) {
            List.of(registries).forEach(metrics::bindTo);
        }
        return new WeakReference<>(engine);
    }

    @Test
    void noMeterFreezesAfterACollectionWhenAFilterHasDeniedTheGauges() {
        registry.config().meterFilter(MeterFilter.deny(id -> id.getType() == Meter.Type.GAUGE));
        new NanowheelMetrics(timers, "game").bindTo(registry);
        System.gc();
        fireLate(1000);
        assertThat(value("lateness")).isOne();
        assertThat(value("fired")).isOne();
    }

    @Test
    void anEngineBuiltAnewTakesOverTheNameAndKeepsItWhenTheOldBinderCloses() {
        registry.config().commonTags("zone", "a");
        Timers old = Timers.builder().recordLateness().build();
        NanowheelMetrics before = new NanowheelMetrics(old, "game");
        before.bindTo(registry);
        int meters = registry.getMeters().size();
        old.close();
        new NanowheelMetrics(timers, "game").bindTo(registry);
        before.close();

        fireLate(1000);
        assertThat(registry.getMeters()).hasSize(meters);
        assertThat(value("fired")).isOne();
        assertThat(value("lateness.percentile", "phi", "0.5")).isPositive();
    }
}
