package io.nanowheel.jna;

import io.nanowheel.jna.internal.Header;
import io.nanowheel.jna.internal.Library;
import java.lang.ref.Cleaner;

/** The library's functions that need no queue or engine. They are thread-safe and allocate nothing. */
public final class Nanowheel {
    /** Frees queues and engines that are no longer reachable. */
    static final Cleaner CLEANER = Cleaner.create();

    private Nanowheel() {}

    /** {@return the version of the C interface that the loaded library was built with} */
    public static int abiVersion() {
        Library.load();
        return Header.nw_abi_version();
    }

    /** {@return the engine's clock, which is also {@link System#nanoTime}} */
    public static long nanoTime() {
        Library.load();
        return Header.nw_nanotime();
    }

    /**
     * Blocks until a deadline, waking a little early and spinning the rest. It ignores interrupts, and holds a virtual
     * thread's carrier.
     *
     * @param deadline a time on {@link #nanoTime}
     */
    public static void sleepUntil(long deadline) {
        Library.load();
        Header.nw_sleep_until(deadline);
    }
}
