package io.nanowheel.stress.races;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Brings together two actors that would drift apart, because one has much more to do than the other. */
final class Meeting {
    private static final int SPINS = 1000;
    private static final int LONGEST_STAGGER_BITS = 8;

    private final AtomicInteger arrived = new AtomicInteger();

    @SuppressWarnings("ThreadPriorityCheck") // the other actor may need this CPU
    void arrive() {
        arrived.incrementAndGet();
        for (int round = 0; arrived.get() < 2; round++) {
            if (round < SPINS) {
                Thread.onSpinWait();
            } else {
                Thread.yield();
            }
        }
    }

    /** Then waits for a moment of any scale, so that a short move can land anywhere in a long one. */
    void arriveAndStagger() {
        ThreadLocalRandom random = ThreadLocalRandom.current();
        int spins = random.nextInt(1 << random.nextInt(LONGEST_STAGGER_BITS));
        arrive();
        for (; spins > 0; spins--) {
            Thread.onSpinWait();
        }
    }
}
