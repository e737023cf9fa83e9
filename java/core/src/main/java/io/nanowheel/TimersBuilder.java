package io.nanowheel;

import io.nanowheel.internal.engine.Engine;
import io.nanowheel.internal.engine.Settings;
import io.nanowheel.internal.support.Nanos;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;

/**
 * The settings of a {@link Timers}. A value out of range is an {@link IllegalArgumentException} at once. Not thread-safe;
 * it can build any number of engines.
 */
public final class TimersBuilder {
    private final Settings settings = new Settings();

    TimersBuilder() {}

    /**
     * Trades CPU for precision.
     *
     * @param precision {@link Precision#PRECISE} by default
     * @return this builder
     */
    public TimersBuilder precision(Precision precision) {
        settings.precision = Objects.requireNonNull(precision, "precision");
        return this;
    }

    /**
     * Caps the time that {@link Precision#PRECISE} spends spinning, sleepers included. As it runs short, precision fades
     * towards that of the kernel's wake-ups.
     *
     * @param shareOfCore from 0 to 1; by default all the engines of the process share a tenth of a core, or of the
     *     container's CPU quota where that is below one core. The portable engine ignores the quota.
     * @return this builder
     */
    public TimersBuilder spinBudget(double shareOfCore) {
        settings.spinPpm = LoopPacer.spinPpm(shareOfCore);
        return this;
    }

    /**
     * Lets timers be late by up to this much, plus any time for which the process is kept from running. In return, a thread
     * that arms or resets often reads no clock, which is most of the cost, and timers share wake-ups and are not spun for.
     * It suits timeouts that rarely fire.
     *
     * <p>A timer is still never early. Timers due within the tolerance of each other may fire in either order, but those with
     * a delay of zero or less keep theirs. It does not apply to sleeps and channel timers, or under a {@link VirtualClock}.
     *
     * @param tolerance zero, the default, or more; a few milliseconds is enough for the whole gain
     * @return this builder
     */
    public TimersBuilder tolerance(Duration tolerance) {
        settings.toleranceNanos = Ranges.atLeast("tolerance in nanoseconds", Nanos.of(tolerance), 0);
        return this;
    }

    /**
     * Has {@link #build} exercise arming and firing until the JVM has compiled them, so that the first timer is as punctual
     * as later ones. That takes about a second, and shows in no count of timers. It implies {@link #prestart}, and does
     * nothing under a {@link VirtualClock}.
     *
     * @return this builder
     */
    public TimersBuilder warmUp() {
        settings.warmUp = true;
        return prestart();
    }

    /**
     * Names the engine in its threads' names, logs and events.
     *
     * @param name any text
     * @return this builder
     */
    public TimersBuilder name(String name) {
        settings.name = Objects.requireNonNull(name, "name");
        return this;
    }

    /**
     * Sets how long due work may wait behind callbacks before a {@link StallException} is reported.
     *
     * @param threshold at least a millisecond; 100 ms by default
     * @return this builder
     */
    public TimersBuilder stallThreshold(Duration threshold) {
        settings.stallNanos = Ranges.atLeast("stallThreshold in nanoseconds", Nanos.of(threshold), 1_000_000);
        return this;
    }

    /**
     * Chooses the threads that run callbacks.
     *
     * @param dispatch {@link Dispatch#isolated} by default
     * @return this builder
     */
    public TimersBuilder dispatch(Dispatch dispatch) {
        settings.mode = dispatch.mode;
        settings.executor = dispatch.executor == null ? null : TimerScope.unwrap(dispatch.executor);
        return this;
    }

    /**
     * Limits pending callback timers and tickers. Past it, arming throws {@link TimerLimitException}. A limit makes all
     * arming threads share one counter.
     *
     * @param maxPending at least 1; no limit by default
     * @return this builder
     */
    public TimersBuilder maxPending(long maxPending) {
        settings.maxPending = Ranges.maxPending(maxPending);
        return this;
    }

    /**
     * Allocates, touches and keeps memory for the timers of the first thread that makes any. It is not a limit, and does
     * not serve scopes or adapters, which keep their own.
     *
     * @param timers from 0 to 2<sup>28</sup>, at about 52 bytes each
     * @return this builder
     */
    public TimersBuilder capacity(long timers) {
        return capacity(timers, 1);
    }

    /**
     * As {@link #capacity(long)}, for each of the first few threads that make timers.
     *
     * @param timersPerThread from 0 to 2<sup>28</sup>, which is also the most for all threads together
     * @param threads from 1 to 64
     * @return this builder
     */
    public TimersBuilder capacity(long timersPerThread, int threads) {
        Ranges.require("threads", threads, 1, 64);
        settings.capacity = Ranges.capacity(timersPerThread);
        settings.capacityThreads = threads;
        return this;
    }

    /**
     * Starts the threads in {@link #build} and keeps them until {@link Timers#close}, so that no timer waits for one.
     *
     * @return this builder
     */
    public TimersBuilder prestart() {
        settings.prestart = true;
        return this;
    }

    /**
     * Confines the driver thread to one CPU. It implies {@link #prestart}, so that {@link #build} can throw a refusal.
     * The driver keeps time and runs callbacks whenever it is free; the threads that help it are not pinned. Threads that a
     * callback starts inherit the CPU.
     *
     * @param cpu the kernel's number for it, from 0 to 1023
     * @return this builder
     */
    public TimersBuilder pinDriver(int cpu) {
        settings.driverCpu = (int) Ranges.require("cpu", cpu, 0, 1023);
        return prestart();
    }

    /**
     * Runs the driver thread under {@code SCHED_FIFO}. It implies {@link #prestart}, so that {@link #build} can throw a
     * refusal. The threads that help a busy driver have ordinary priority.
     *
     * @param priority from 1 to 99
     * @return this builder
     */
    public TimersBuilder realtimePriority(int priority) {
        settings.realtimePriority = (int) Ranges.require("priority", priority, 1, 99);
        return prestart();
    }

    /**
     * Records how late each callback starts, for {@link Timers#lateness}. It costs a read of the clock and no allocation.
     *
     * @return this builder
     * @throws IllegalStateException if HdrHistogram is missing; on the module path it is an optional module
     */
    public TimersBuilder recordLateness() {
        try {
            Class.forName("org.HdrHistogram.Recorder");
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(
                    "recording lateness needs HdrHistogram: on the module path, add 'requires HdrHistogram'"
                            + " or --add-modules HdrHistogram",
                    e);
        }
        settings.recordLateness = true;
        return this;
    }

    /**
     * Runs the engine on virtual time, with no threads. The clock holds the timers, so {@link #capacity} has no effect.
     *
     * @param clock may serve several engines
     * @return this builder
     */
    public TimersBuilder clock(VirtualClock clock) {
        settings.virtualTime = clock.time;
        return this;
    }

    /**
     * Receives whatever callbacks throw, executors' rejections, and each {@link StallException}. By default they are
     * logged to the {@link System.Logger} named {@code io.nanowheel}. What a task of {@link Timers#newScheduledExecutor()}
     * throws goes to its future instead.
     *
     * @param handler may be called by several threads at once, the engine's own among them. What a callback
     *     throws is handled on its thread, as if by that callback. All else is handled on a thread that no timer waits for
     * @return this builder
     */
    public TimersBuilder exceptionHandler(Consumer<? super Throwable> handler) {
        settings.exceptionHandler = Objects.requireNonNull(handler, "handler");
        return this;
    }

    /**
     * Supplies the threads that keep time and run callbacks, in place of daemons named {@code nanowheel-*}. Reports, and the
     * calls of this factory for more workers, are made on brief daemons, so that one which blocks holds up no timer.
     *
     * @param factory should make platform threads, since some of them wait in native code
     * @return this builder
     */
    public TimersBuilder threadFactory(ThreadFactory factory) {
        settings.threadFactory = Objects.requireNonNull(factory, "factory");
        return this;
    }

    /**
     * Supplies the driver thread apart from the others. It is asked again whenever the driver has retired.
     *
     * @param factory by default the {@link #threadFactory}
     * @return this builder
     */
    public TimersBuilder driverThreadFactory(ThreadFactory factory) {
        settings.driverThreadFactory = Objects.requireNonNull(factory, "factory");
        return this;
    }

    /**
     * Creates the engine.
     *
     * @return the engine
     * @throws UnsatisfiedLinkError on Linux, if the native library cannot be loaded; the message gives the remedy
     * @throws TimerLimitException if the capacity or a prestarted thread cannot be had
     * @throws IllegalStateException if the system refuses the driver its CPU or priority
     */
    public Timers build() {
        return new Timers(Engine.create(settings));
    }

    Timers buildShared() {
        settings.shared = true;
        return build();
    }
}
