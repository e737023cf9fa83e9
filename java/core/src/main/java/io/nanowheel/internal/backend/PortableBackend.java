package io.nanowheel.internal.backend;

/** The back end for platforms with no native library. */
final class PortableBackend implements Backend {
    @Override
    public Store newStore(long now, boolean collectable) {
        return new PortableStore();
    }

    @Override
    public Pacer newPacer(int spinPpm, long gridNanos) {
        return new PortablePacer(spinPpm, gridNanos);
    }

    @Override
    public int adoptThread(boolean reset) {
        return 0;
    }

    /** With no view of the kernel, a thread that Java shows as runnable is taken to have been running all along. */
    @Override
    public long runnableCpuNanos(int threadId) {
        return System.nanoTime() & Long.MAX_VALUE;
    }

    @Override
    public void pin(int cpu) {
        throw new IllegalStateException("cannot pin the driver: the portable engine has no way to");
    }

    @Override
    public void realtime(int priority) {
        throw new IllegalStateException("cannot give the driver real-time priority: the portable engine has no way to");
    }
}
