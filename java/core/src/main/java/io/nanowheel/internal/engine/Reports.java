package io.nanowheel.internal.engine;

import io.nanowheel.StallException;
import io.nanowheel.internal.backend.Backends;
import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.timer.Entry;
import io.nanowheel.internal.timer.Home;
import io.nanowheel.internal.timer.Observer;
import java.util.concurrent.atomic.AtomicLong;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Records how late callbacks start, and tells the exception handler of failures and stalls. */
final class Reports implements Observer {
    private final Settings settings;
    private final @Nullable Lateness lateness;
    private final AtomicLong stalls = new AtomicLong();

    Reports(Settings settings) {
        this.settings = settings;
        lateness = settings.recordLateness ? new Lateness() : null;
    }

    @Override
    public void starting(Entry entry, long due) {
        if (lateness != null && entry.home.kind != Home.Kind.INTERNAL) {
            lateness.record(Nanos.since(due, entry.home.owner.time.now()));
        }
    }

    @Override
    public void failed(Entry entry, Throwable failure) {
        failed(failure);
    }

    @Override
    public void failed(Throwable failure) {
        try {
            if (settings.exceptionHandler == null) {
                Backends.log().log(System.Logger.Level.ERROR, "A timer failed", failure);
            } else {
                settings.exceptionHandler.accept(failure);
            }
        } catch (Throwable second) {
            try {
                Backends.log().log(System.Logger.Level.ERROR, "A timer failed", failure);
                Backends.log().log(System.Logger.Level.ERROR, "The exception handler failed in turn", second);
            } catch (Throwable third) {
                // There is nowhere left to say it, and the other timers must go on.
            }
        }
    }

    @Override
    public void stalled(@Nullable Home home, String message, long nanos, @Nullable Thread culprit) {
        stalls.incrementAndGet();
        if (home != null && home.expectsLongCallbacks()) {
            return;
        }
        String name = home == null ? null : home.name();
        StallException stall = new StallException((name == null ? "" : "in the scope '" + name + "', ")
                + message
                + (culprit == null ? "" : " on " + culprit.getName()));
        if (culprit != null) {
            stall.setStackTrace(culprit.getStackTrace());
        }
        failed(stall);
    }

    long stalls() {
        return stalls.get();
    }

    Histogram lateness() {
        if (lateness == null) {
            throw new IllegalStateException("lateness is not being recorded: build these timers with recordLateness()");
        }
        return lateness.snapshot();
    }
}
