package io.nanowheel.internal.backend;

/** The back end in C. */
final class NativeBackend implements Backend {
    @Override
    public Store newStore(long now, boolean collectable) {
        return new NativeStore(now, collectable);
    }

    @Override
    public Pacer newPacer(int spinPpm, long gridNanos) {
        return new NativePacer(spinPpm, gridNanos);
    }

    @Override
    public int adoptThread(boolean reset) {
        return Native.threadAdopt(reset);
    }

    @Override
    public long runnableCpuNanos(int threadId) {
        return Native.threadRunnableCpu(threadId);
    }

    @Override
    public void pin(int cpu) {
        int error = Native.threadPin(cpu);
        if (error != 0) {
            throw new IllegalStateException("cannot pin the driver to CPU " + cpu + ": "
                    + (error == Native.EINVAL ? "this process may not use that CPU" : "errno " + -error));
        }
    }

    @Override
    public void realtime(int priority) {
        int error = Native.threadRealtime(priority);
        if (error != 0) {
            throw new IllegalStateException("cannot give the driver real-time priority " + priority + ": "
                    + (error == Native.EPERM
                            ? "not permitted; it takes CAP_SYS_NICE or an rtprio limit that high, and a cgroup with"
                                    + " real-time runtime"
                            : "errno " + -error));
        }
    }
}
