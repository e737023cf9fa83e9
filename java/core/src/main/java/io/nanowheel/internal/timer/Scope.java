package io.nanowheel.internal.timer;

import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Timers that end together, and that may have a clock of their own. */
public class Scope extends Home {
    private static final AtomicIntegerFieldUpdater<Scope> RUNNING =
            AtomicIntegerFieldUpdater.newUpdater(Scope.class, "running");

    private final String name;
    private volatile int running;
    private volatile boolean refusing;
    private volatile boolean dropping;

    // A waiter writes the latch and then reads the flag. Ending does the reverse, so one sees the other.
    private volatile boolean over;
    private volatile @Nullable CountDownLatch ending;

    /** Null while it is the engine's. Changed under this object's monitor. */
    private volatile @Nullable ScopeClock clock;

    /** Set for the moment between reading the engine's clock and publishing a new one of its own. */
    private volatile boolean settingClock;

    private volatile boolean clockChanged;

    public Scope(Owner owner, Kind kind, @Nullable Route route, boolean ordered, String name) {
        super(owner, kind, route, ordered);
        this.name = name;
    }

    @Override
    public final String name() {
        return name;
    }

    // ---- Ending ----

    /** Refuses new timers, and lets the pending ones run. */
    public final void refuse() {
        refusing = true;
        signalIfEnded();
    }

    /** Refuses new timers, and gives each pending one to an action that must stop it. */
    public final void close(Consumer<Entry> stopping) {
        refusing = true;
        dropping = true;
        forEach(stopping);
        signalIfEnded();
    }

    @Override
    public final boolean isRefusing() {
        return refusing || owner.closed;
    }

    /** Whether nothing of it will ever run again. */
    public final boolean hasEnded() {
        return over;
    }

    /** Waits until it has ended, or for a time on the real clock. Returns whether it has. */
    public final boolean awaitEnd(long nanos) throws InterruptedException {
        CountDownLatch latch;
        synchronized (this) {
            latch = Objects.requireNonNullElseGet(ending, () -> new CountDownLatch(1));
            ending = latch;
        }
        return over || latch.await(nanos, TimeUnit.NANOSECONDS);
    }

    /** Called at least once when it has ended, on any thread. It must not allocate. */
    protected void ended() {}

    protected RuntimeException refusal() {
        return new IllegalStateException("this timer scope has been closed");
    }

    /** A claim counts as running before its timer stops being pending, so the two are read in this order. */
    private void signalIfEnded() {
        if (refusing && pending() == 0 && running == 0) {
            over = true;
            CountDownLatch latch = ending;
            if (latch != null) {
                latch.countDown();
            }
            ended();
        }
    }

    @Override
    public final void requireOpen() {
        if (refusing) {
            throw refusal();
        }
        owner.requireOpen();
    }

    @Override
    public final boolean isClosed() {
        return dropping || owner.closed;
    }

    @Override
    final void starting() {
        RUNNING.incrementAndGet(this);
    }

    @Override
    protected void finished(Entry entry) {
        RUNNING.decrementAndGet(this);
        signalIfEnded();
    }

    @Override
    final void lostOne() {
        signalIfEnded();
    }

    // ---- Its clock ----

    public final synchronized void setPaused(boolean paused) {
        changeClock(rate(), paused);
    }

    public final synchronized void setRate(double rate) {
        changeClock(rate, isPaused());
    }

    private void changeClock(double rate, boolean paused) {
        ScopeClock old = Objects.requireNonNullElse(clock, ScopeClock.ENGINES);
        if (rate == old.rate() && paused == old.paused()) {
            return;
        }
        settingClock = true;
        try {
            clockChanged = true;
            clock = old.with(owner.time.now(), rate, paused);
        } finally {
            settingClock = false;
        }
        forEach(Entry::followClock);
    }

    /** The timers follow the clock in no order, so one that the index has found meanwhile may not be the earliest. */
    @Override
    final boolean awaitClockChange() {
        if (!clockChanged) {
            return false;
        }
        synchronized (this) {
            clockChanged = false;
        }
        return true;
    }

    public final double rate() {
        return Objects.requireNonNullElse(clock, ScopeClock.ENGINES).rate();
    }

    @Override
    public final boolean isPaused() {
        ScopeClock own = clock;
        return own != null && own.paused();
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck")
    final long ownTime(long engineTime) {
        while (settingClock) { // the old clock would run on past the change, and then seem to step back
            Thread.yield();
        }
        ScopeClock own = clock;
        return own == null ? engineTime : own.ownTime(engineTime);
    }

    @Override
    final long ownTimeOnceRunning(long engineTime) {
        ScopeClock own = clock;
        return own == null
                ? engineTime
                : own.with(owner.time.now(), own.rate(), false).ownTime(engineTime);
    }

    @Override
    final long engineTime(long ownTime) {
        ScopeClock own = clock;
        return own == null ? ownTime : own.engineTime(ownTime);
    }

    @Override
    final @Nullable Epochs epochs() {
        return clock == null ? owner.epochs : null;
    }
}
