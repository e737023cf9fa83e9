package io.nanowheel.internal.engine;

import io.nanowheel.internal.dispatch.Options;
import io.nanowheel.internal.dispatch.VirtualTime;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What a builder has been told, already validated. An engine keeps a copy and never changes it. */
public final class Settings extends Options implements Cloneable {
    public @Nullable VirtualTime virtualTime;
    public long capacity;
    public int capacityThreads = 1;
    public boolean recordLateness;
    public boolean warmUp;
    public @Nullable Consumer<? super Throwable> exceptionHandler;

    Settings copy() {
        try {
            return (Settings) clone();
        } catch (CloneNotSupportedException e) {
            throw new AssertionError(e);
        }
    }
}
