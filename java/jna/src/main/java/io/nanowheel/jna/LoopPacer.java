package io.nanowheel.jna;

import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import io.nanowheel.jna.internal.Header;
import io.nanowheel.jna.internal.Library;
import java.util.concurrent.RejectedExecutionException;

/**
 * An {@code nw_loop_pacer}: it learns how late an event loop's sleeps end, has the loop wake that much early, and spins the
 * rest. Its clock is {@link Nanowheel#nanoTime}.
 *
 * <p>Thread-safe, by one lock held for each call, though meant for one thread. After {@link #close} the other methods throw
 * {@link IllegalStateException}. A pacer that is dropped unclosed is freed once it has been collected.
 */
public final class LoopPacer implements AutoCloseable {
    private final Handle handle;

    private LoopPacer(Pointer pacer) {
        handle = new Handle(this, "pacer", pacer, Header::nw_loop_pacer_destroy);
    }

    /**
     * Creates a pacer.
     *
     * @param spinPpm millionths of a core for spinning; -1 for none, and 0 to share the process's default of a tenth
     * @return the pacer
     * @throws IllegalArgumentException if the number is out of range
     * @throws RejectedExecutionException if native memory runs out
     */
    public static LoopPacer create(int spinPpm) {
        Errno.requireRange("spinPpm", spinPpm, -1, NativeEngine.PPM);
        Library.load();
        PointerByReference created = new PointerByReference();
        Errno.check(Header.nw_loop_pacer_create(spinPpm, created));
        return new LoopPacer(created.getValue());
    }

    /**
     * Says how long to sleep. When the deadline is too near for a sleep, it spins until then.
     *
     * @param deadline the next one, or {@link Long#MAX_VALUE} if there is none
     * @return the time to sleep until, or 0 if the deadline has come
     */
    public synchronized long beforeSleep(long deadline) {
        return Header.nw_loop_pacer_before_sleep(handle.open(), deadline);
    }

    /** Learns from a sleep. Call it as soon as the sleep ends, whatever ended it. */
    public synchronized void afterSleep() {
        Errno.check(Header.nw_loop_pacer_after_sleep(handle.open()));
    }

    /** Frees the pacer. It is idempotent. */
    @Override
    public synchronized void close() {
        handle.close();
    }
}
