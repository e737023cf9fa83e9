package io.nanowheel.internal.dispatch;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * HotSpot delays its exit by 0.3 s while any thread is in native code. This hook tells the keepers to wait in Java from
 * then on, where they go on serving other hooks. It is registered only while an engine has threads.
 */
final class ExitHook {
    private static final Set<Alarm> RUNNING = new HashSet<>();
    private static @Nullable Thread hook;
    private static volatile boolean exiting;

    private ExitHook() {}

    static boolean isExiting() {
        return exiting;
    }

    static synchronized void add(Alarm alarm) {
        RUNNING.add(alarm);
        if (hook == null) {
            hook = Threads.daemon("exit", ExitHook::run);
            try {
                Runtime.getRuntime().addShutdownHook(hook);
            } catch (IllegalStateException alreadyExiting) {
                exiting = true;
            }
        }
    }

    static synchronized void remove(Alarm alarm) {
        if (RUNNING.remove(alarm) && RUNNING.isEmpty() && hook != null) {
            try {
                Runtime.getRuntime().removeShutdownHook(hook);
            } catch (IllegalStateException alreadyExiting) {
                exiting = true;
            }
            hook = null;
        }
    }

    private static synchronized void run() {
        exiting = true;
        RUNNING.forEach(Alarm::ring);
    }
}
