package io.nanowheel.jna.internal;

import com.sun.jna.Native;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Loads the C library and binds {@link Header} to it, or says why it cannot and what to do. */
public final class Library {
    private static volatile boolean loaded;

    /** Why JNA itself could not start. The JVM gives that reason only once, and then just says that a class is missing. */
    private static @Nullable String reason;

    private Library() {}

    /** Every way into the binding calls this first. After a failure each call tries again, and throws the real cause. */
    public static void load() {
        if (!loaded) {
            loadOnce();
        }
    }

    private static synchronized void loadOnce() {
        try {
            if (!loaded) {
                bindWithoutCallersContext();
                loaded = true;
            }
        } catch (LinkageError e) {
            if (reason == null || !(e instanceof NoClassDefFoundError)) {
                reason = explain(e instanceof ExceptionInInitializerError && e.getCause() != null ? e.getCause() : e);
            }
            UnsatisfiedLinkError error = new UnsatisfiedLinkError(reason);
            error.initCause(e);
            throw error;
        }
    }

    /**
     * JNA starts a thread here that never ends. It would inherit the caller's context class loader and, before JDK 24, the
     * class loaders of the code on the caller's stack, and so keep an application that has been unloaded.
     */
    @SuppressWarnings("removal")
    private static void bindWithoutCallersContext() {
        Thread caller = Thread.currentThread();
        ClassLoader context = caller.getContextClassLoader();
        caller.setContextClassLoader(Library.class.getClassLoader());
        try {
            AccessController.doPrivileged((PrivilegedAction<Class<?>>) () -> {
                Native.register(Header.class, "nanowheel");
                return Header.class;
            });
        } finally {
            caller.setContextClassLoader(context);
        }
    }

    private static String explain(Throwable cause) {
        String remedy = cause instanceof IllegalCallerException
                ? "Start the JVM with --enable-native-access="
                        + Objects.requireNonNullElse(Native.class.getModule().getName(), "ALL-UNNAMED")
                : "The binding is for Linux on x86-64 and aarch64. Set -Djna.tmpdir to a writable directory that is not"
                        + " mounted noexec, or -Djna.library.path to the directory of a libnanowheel.so of this"
                        + " architecture and of ABI version " + Header.NW_ABI_VERSION + " or later.";
        return "Nanowheel cannot load its native library through JNA on " + System.getProperty("os.name") + " "
                + System.getProperty("os.arch") + ": " + cause.getMessage() + ". " + remedy;
    }
}
