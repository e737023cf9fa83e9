package io.nanowheel.micrometer;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Registers meters that cannot freeze. Micrometer refers weakly to the object that a counter or timer reads, but strongly to
 * the function that reads it, so here each function captures that object.
 */
record Meters(MeterRegistry registry, Tags tags, Consumer<Meter> registered) {
    Meters with(String key, String value) {
        return new Meters(registry, tags.and(key, value), registered);
    }

    void gauge(String name, String description, @Nullable String unit, DoubleSupplier value) {
        registered.accept(Gauge.builder(vacate(name), value::getAsDouble)
                .description(description)
                .baseUnit(unit)
                .tags(tags)
                .register(registry));
    }

    void timeGauge(String name, String description, DoubleSupplier nanos) {
        registered.accept(TimeGauge.builder(vacate(name), nanos::getAsDouble, NANOSECONDS)
                .description(description)
                .tags(tags)
                .register(registry));
    }

    void counter(String name, String description, @Nullable String unit, DoubleSupplier count) {
        registered.accept(FunctionCounter.builder(vacate(name), count, same -> count.getAsDouble())
                .description(description)
                .baseUnit(unit)
                .tags(tags)
                .register(registry));
    }

    void timer(String name, String description, LongSupplier count, DoubleSupplier nanos) {
        registered.accept(FunctionTimer.builder(
                        vacate(name), count, same -> count.getAsLong(), same -> nanos.getAsDouble(), NANOSECONDS)
                .description(description)
                .tags(tags)
                .register(registry));
    }

    /** Returns the full name. A registry would keep an earlier meter of that name, which reads another engine. */
    private String vacate(String name) {
        Meter.Id id = new Meter.Id("nanowheel." + name, tags, null, null, Meter.Type.OTHER);
        registry.removeByPreFilterId(id);
        return id.getName();
    }
}
