package io.nanowheel.internal.backend;

import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** Chooses between the native and the portable implementations, once for each class loader. */
public enum Backends {
    NATIVE,
    PORTABLE;

    private static volatile @Nullable Backends chosen;

    /** A failed choice is made afresh by each call, so each caller sees the real cause. */
    public static Backends get() {
        Backends known = chosen;
        return known != null ? known : choose();
    }

    private static synchronized Backends choose() {
        Backends choice = chosen;
        if (choice != null) {
            return choice;
        }
        String forced = System.getProperty("nanowheel.backend");
        choice = forced != null ? named(forced) : NativeLoader.isExpected() ? NATIVE : PORTABLE;
        if (choice == NATIVE) {
            NativeLoader.load();
        }
        chosen = choice;
        // Only now, since a log handler may use timers itself.
        if (choice == PORTABLE && forced == null) {
            String warning = "Nanowheel has no native library for " + NativeLoader.platform()
                    + " and uses its portable engine, which is"
                    + " slower and less precise. -Dnanowheel.backend=portable chooses it without this warning.";
            log().log(Level.WARNING, warning);
        }
        return choice;
    }

    private static Backends named(String name) {
        return switch (name) {
            case "native" -> NATIVE;
            case "portable" -> PORTABLE;
            default ->
                throw new IllegalArgumentException("nanowheel.backend must be native or portable, not '" + name + "'");
        };
    }

    public static System.Logger log() {
        return System.getLogger("io.nanowheel");
    }

    public TimerQueue newQueue(long now) {
        return this == NATIVE ? new NativeQueue(now) : new PortableQueue(now);
    }

    /** What an engine runs on. */
    public Backend backend() {
        return this == NATIVE ? new NativeBackend() : new PortableBackend();
    }
}
