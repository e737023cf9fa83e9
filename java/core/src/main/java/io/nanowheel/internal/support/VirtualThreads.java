package io.nanowheel.internal.support;

/** Recognises virtual threads from Java 17 bytecode. */
public final class VirtualThreads {
    private VirtualThreads() {}

    public static boolean isVirtual(Thread thread) {
        return thread.getClass().getName().equals("java.lang.VirtualThread");
    }
}
