package io.nanowheel.bench.soak;

import io.nanowheel.Timer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A timer's armings that have neither fired nor been stopped, oldest first. A callback pays the oldest, and a stop or a
 * reset that returns true takes back the newest.
 */
final class TimerAccount implements Account {
    /** An arming, and whether it is known to have been complete before the deadline that the engine gave it. */
    private record Debt(Arming arming, boolean inTime) {}

    private final Venue venue;
    private final Function<Runnable, Timer> maker;
    private final BiFunction<Duration, Runnable, Timer> afterFunc;
    private final ArrayDeque<Debt> owed = new ArrayDeque<>(2);
    private @Nullable Timer timer;
    private int armedWhileClosing;

    TimerAccount(Venue venue, Function<Runnable, Timer> maker, BiFunction<Duration, Runnable, Timer> afterFunc) {
        this.venue = venue;
        this.maker = maker;
        this.afterFunc = afterFunc;
    }

    /**
     * A third of the armings are by delay, for which a tolerant engine may skip reading the clock. The engine's deadline
     * is then the arming's or a little later, so it can be checked for being early but not for its order.
     */
    @Override
    public synchronized boolean arm(Arming arming) {
        if (isKept()) {
            return false;
        }
        long deadline = arming.deadline();
        boolean byDelay = deadline % 3 == 0;
        Duration delay = Duration.ofNanos(deadline - venue.now());
        // A timer belongs to the bucket of the thread that made it, so new ones keep all buckets in use.
        if (timer == null || (owed.isEmpty() && deadline % 4 == 0)) {
            Runnable task = () -> venue.callback(this::fire);
            timer = byDelay ? afterFunc.apply(delay, task) : maker.apply(task);
            ended(!byDelay && timer.resetAt(deadline), Count.REPLACED);
        } else {
            ended(byDelay ? timer.reset(delay) : timer.resetAt(deadline), Count.REPLACED);
        }
        armedWhileClosing += venue.isClosing() ? 1 : 0;
        boolean inTime = !byDelay && venue.now() < deadline;
        owed.addLast(new Debt(arming, inTime));
        requireShown(timer, deadline, inTime && venue.exact);
        venue.tally.add(Count.ARMED);
        return true;
    }

    @Override
    public synchronized void stop() {
        if (timer != null && !isKept()) {
            ended(timer.stop(), Count.STOPPED);
            requireShown(timer, Long.MAX_VALUE, true);
        }
    }

    /** A timer may fire at any moment, so it may always show that it is no longer pending. */
    private void requireShown(Timer asked, long deadline, boolean exactly) {
        long shown = asked.deadline();
        if (shown < deadline || (exactly && shown != deadline && shown != Long.MAX_VALUE)) {
            venue.tally.fault(Count.BROKEN, "a timer showed the deadline " + shown + " and not " + deadline);
        }
    }

    private boolean isKept() {
        return !owed.isEmpty() && owed.getLast().arming().kept();
    }

    private void ended(boolean wasPending, Count how) {
        if (!wasPending) {
            return;
        }
        venue.tally.add(how);
        if (owed.pollLast() == null) {
            venue.tally.fault(Count.DOUBLED, "an arming was stopped after it had fired or been stopped");
        }
    }

    private void fire() {
        Antic antic = pay();
        try {
            antic.perform(venue.tally);
        } finally {
            venue.tally.add(Count.FIRED);
        }
    }

    private synchronized Antic pay() {
        Debt debt = owed.pollFirst();
        if (debt == null) {
            venue.tally.fault(Count.DOUBLED, "an arming fired after it had fired or been stopped");
            return Antic.NONE;
        }
        Arming paid = debt.arming();
        venue.requireReached(paid.deadline(), "a timer fired");
        venue.requireOrder(paid.deadline(), debt.inTime());
        if (paid.antic() == Antic.REARM) {
            venue.arm(this, new Arming(venue.now(), paid.kept(), Antic.NONE));
        }
        return paid.antic();
    }

    @Override
    public synchronized long owedSince() {
        return owed.isEmpty() ? Long.MAX_VALUE : owed.getFirst().arming().deadline();
    }

    /** A close stops the last arming. It may also have stopped the one before each reset that it overlapped. */
    @Override
    public synchronized void settle() {
        for (int i = 0; i <= armedWhileClosing && owed.pollLast() != null; i++) {
            venue.tally.add(Count.DROPPED);
        }
        while (owed.pollLast() != null) {
            venue.tally.fault(Count.LOST, "an arming never fired, though a reset found it no longer pending");
        }
    }
}
