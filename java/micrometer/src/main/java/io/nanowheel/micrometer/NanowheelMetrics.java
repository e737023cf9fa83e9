package io.nanowheel.micrometer;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.BaseUnits;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.nanowheel.TimerStats;
import io.nanowheel.Timers;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;

/**
 * Publishes an engine's {@link Timers#stats} as meters named {@code nanowheel.*}, and its {@link Timers#lateness} too if
 * that is being recorded. Every meter has the tags {@code name} and {@code backend}.
 *
 * <p>Thread-safe. The engine is read only when the registry reads a meter, so timers pay nothing. The registry refers to
 * the engine until this binder is closed. Binding replaces any meters with the same name and tags, so an engine that is
 * built anew takes over from the old one.
 */
public final class NanowheelMetrics implements MeterBinder, AutoCloseable {
    private static final List<Double> PERCENTILES = List.of(0.5, 0.9, 0.99, 0.999);

    private record Binding(MeterRegistry registry, Meter meter) {}

    private final Timers timers;
    private final Tags tags;
    private final Queue<Binding> bindings = new ConcurrentLinkedQueue<>();

    /**
     * Creates a binder.
     *
     * @param timers the engine
     * @param name tells this engine's meters from another's in the same registry
     */
    public NanowheelMetrics(Timers timers, String name) {
        this(timers, name, Tags.empty());
    }

    /**
     * Creates a binder with more tags.
     *
     * @param timers the engine
     * @param name tells this engine's meters from another's in the same registry
     * @param tags for every meter
     */
    public NanowheelMetrics(Timers timers, String name, Iterable<Tag> tags) {
        this.timers = Objects.requireNonNull(timers, "timers");
        this.tags = Tags.of(tags)
                .and("name", Objects.requireNonNull(name, "name"))
                .and("backend", timers.stats().backend());
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Meters meters = new Meters(registry, tags, meter -> bindings.add(new Binding(registry, meter)));
        meters.gauge("pending", "Callback timers and tickers that are pending", null, timers::pending);
        meters.gauge("native.memory", "Native memory in use", BaseUnits.BYTES, stat(TimerStats::nativeBytes));
        meters.gauge("threads", "The engine's threads that run callbacks", null, stat(TimerStats::threads));
        meters.timeGauge("backlog", "How long the oldest due callback has waited", stat(TimerStats::backlogNanos));
        meters.timeGauge(
                "callback.oldest",
                "How long the oldest running callback has run",
                stat(TimerStats::oldestCallbackNanos));
        meters.counter("fired", "Callbacks started, ticks included", null, stat(TimerStats::fired));
        meters.counter("stopped", "Pending timers that were stopped", null, stat(TimerStats::stopped));
        meters.counter("ticks.dropped", "Missed ticks that were dropped", null, stat(TimerStats::droppedTicks));
        meters.counter("stalls", "Times that due timers were stuck behind callbacks", null, stat(TimerStats::stalls));
        meters.counter("wakeups", "Times that the engine woke", null, stat(TimerStats::wakeups));
        meters.counter("spin", "Time spent spinning", "seconds", stat(stats -> stats.spinNanos() / 1e9));
        if (recordsLateness()) {
            bindLateness(meters, new LatenessWindow(timers, registry.config().clock()));
        }
    }

    private DoubleSupplier stat(ToDoubleFunction<TimerStats> figure) {
        return () -> figure.applyAsDouble(timers.stats());
    }

    private boolean recordsLateness() {
        try {
            timers.lateness();
            return true;
        } catch (IllegalStateException notRecorded) {
            return false;
        }
    }

    private static void bindLateness(Meters meters, LatenessWindow window) {
        meters.timer("lateness", "How late callbacks started", window::count, window::total);
        meters.timeGauge("lateness.worst", "The greatest recent lateness", () -> window.recent(1));
        for (double phi : PERCENTILES) {
            meters.with("phi", Double.toString(phi))
                    .timeGauge("lateness.percentile", "Recent lateness", () -> window.recent(phi));
        }
    }

    /** Removes its meters from every registry, but none that has replaced them. It is idempotent, and leaves the engine open. */
    @Override
    public void close() {
        for (Binding binding = bindings.poll(); binding != null; binding = bindings.poll()) {
            Meter own = binding.meter;
            if (binding.registry.getMeters().stream().anyMatch(meter -> meter == own)) {
                binding.registry.remove(own);
            }
        }
    }
}
