package io.nanowheel.internal.channel;

import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.support.VirtualThreads;

/**
 * Keeps a thread awake for the first moments of a wait on a channel. The other side often comes within a microsecond,
 * and parking and waking take ten to a hundred times that. Only the thread that waits uses it.
 *
 * <p>The thread yields and spins in turn: the other side may need this processor, or be running on another. Each can do
 * harm, so each is rationed by how it has gone.
 *
 * <ul>
 *   <li>On a slow channel nobody comes, and the time is wasted. So lingering is paid for from a {@link Credit}.
 *   <li>On a busy machine a yield gives a stranger a whole time slice, which no signal cuts short. So such yields may
 *       take only a small share of the time, and beyond that the thread only spins. A slice is no loss if the channel
 *       went on without this thread, as it does when there are other senders.
 * </ul>
 *
 * <p>A virtual thread yields only once. Parking costs it little, and a buffer meanwhile fills, to be emptied in one run.
 */
final class Linger {
    /** Long enough for a parked thread to wake and answer, or two threads that both park could never get out of that. */
    private static final long LINGER_NANOS = 50_000;

    /** It lasts this many rounds too, since time that was yielded to the other side was not wasted. */
    private static final int ROUNDS = 32;

    private static final int PAUSES_PER_ROUND = 8;

    /** A round that takes this long has lost the processor for a time slice. */
    private static final long SLICE_NANOS = 1_000_000;

    /** Each slice that is lost is paid for by this many times as long without yielding. */
    private static final long LOSS_PRICE = 100;

    /** This much may be lost before paying begins, so that one pause of the JVM changes nothing. */
    private static final long TOLERATED_LOSS_NANOS = 5_000_000;

    // All threads share these, and may race on them. A chain in which some threads yield
    // and others do not is five times slower than one in which none does.
    private static volatile long lossesPaidAt = Long.MIN_VALUE;
    private static volatile long lastLossEnded = Long.MIN_VALUE;

    /** It starts in debt, so that a channel which is waited on only once costs nothing. */
    private final Credit credit = new Credit(250, 4);

    /** Returns when the choice is made, or the thread had better park. It does nothing that could overrun a deadline. */
    @SuppressWarnings("ThreadPriorityCheck") // Nothing depends on a yield but speed.
    void await(Choice choice) {
        long left = credit.allows() ? choice.nanosLeft() : 0;
        if (left < SLICE_NANOS) {
            return;
        }
        boolean hasTime = left > ROUNDS * SLICE_NANOS;
        if (VirtualThreads.isVirtual(Thread.currentThread())) {
            if (hasTime) {
                Thread.yield();
                credit.record(!choice.isOpen());
            }
            return;
        }
        long start = System.nanoTime();
        boolean yields = hasTime && lossesPaidAt < start + TOLERATED_LOSS_NANOS * LOSS_PRICE;
        long now = start;
        long laps = yields ? choice.laps() : 0;
        for (int round = 0; round < ROUNDS || now - start < LINGER_NANOS; round++) {
            if (yields) {
                Thread.yield();
            }
            for (int i = 0; i < PAUSES_PER_ROUND && !choice.isServed(); i++) {
                Thread.onSpinWait();
            }
            long took = System.nanoTime() - now;
            now += took;
            if (yields && took > SLICE_NANOS) {
                if (choice.laps() - laps <= 2) {
                    countLoss(now - took, now);
                }
                return;
            }
            if (!choice.isOpen()) {
                credit.record(true);
                return;
            }
        }
        credit.record(false);
    }

    /** Time that several threads have lost together counts once. */
    private static void countLoss(long began, long ended) {
        long lost = Math.min(Nanos.since(Math.max(began, lastLossEnded), ended), TOLERATED_LOSS_NANOS);
        lastLossEnded = ended;
        lossesPaidAt = Math.max(lossesPaidAt, ended) + lost * LOSS_PRICE;
    }
}
