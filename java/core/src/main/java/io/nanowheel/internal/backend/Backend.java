package io.nanowheel.internal.backend;

/** What an engine needs from below: a store, a way to sleep, and the kernel's view of its threads. */
public interface Backend {
    /**
     * Creates a store.
     *
     * @param collectable false if it is to live as long as its class loader, which a cleaner would then pin
     */
    Store newStore(long now, boolean collectable);

    /**
     * Creates a pacer.
     *
     * @param spinPpm millionths of a core for spinning; 0 for the process's shared budget, and -1 for none
     * @param gridNanos if positive, it never spins, and sleeps end on multiples of this so that they share wake-ups
     */
    Pacer newPacer(int spinPpm, long gridNanos);

    /**
     * Prepares the calling thread to be an engine's for life, and returns its id for {@link #runnableCpuNanos}.
     *
     * @param reset whether to undo the CPUs, niceness and policy that it has inherited
     */
    int adoptThread(boolean reset);

    /** A clock of the CPU time that a thread has used, or -1 if it is neither running nor waiting for a processor. */
    long runnableCpuNanos(int threadId);

    /** Confines the calling thread to one CPU, or throws the system's refusal. */
    void pin(int cpu);

    /** Gives the calling thread real-time priority, or throws the system's refusal. */
    void realtime(int priority);
}
