package io.nanowheel.bench.soak;

import io.nanowheel.TimerScope;
import io.nanowheel.bench.child.Park;
import java.util.random.RandomGenerator;

/** A scope used as a game would use it: with timers, with tasks from many threads, and with pauses and changes of rate. */
final class Match {
    final Room room;
    private final TimerScope scope;
    private final Tally tally;
    private final Mailbox mailbox;

    Match(TimerScope scope, Tally tally, boolean exact, int timers) {
        this.scope = scope;
        this.tally = tally;
        room = new Room(scope, tally, true, exact, timers);
        mailbox = new Mailbox(scope, room.venue);
    }

    /** Returns how many armings it made. */
    int play(RandomGenerator random) {
        if (random.nextInt(16) == 0) {
            mailbox.post(random.nextBoolean());
        }
        return room.play(random);
    }

    /** The accounts read the scope's own clock, so a timer that runs on through the pause shows as early. */
    void pauseAndChangeRate(RandomGenerator random, long patienceNanos) {
        room.venue.changeClock(scope::pause);
        long pausedAt = scope.nanoTime();
        mailbox.post(true);
        mailbox.audit(patienceNanos);
        Park.during(random.nextLong(3_000_000));
        long moved = scope.nanoTime() - pausedAt;
        if (moved != 0) {
            tally.fault(Count.BROKEN, "a paused scope's clock moved by " + moved + " ns");
        }
        room.venue.changeClock(scope::resume);
        room.venue.changeClock(() -> scope.setRate(random.nextDouble(0.5, 2)));
        tally.add(Count.PAUSES);
    }

    /** Closes the scope while others use it. Its accepted tasks must run, and after an awaited close must have run. */
    void close(boolean awaited, long patienceNanos) {
        room.venue.beginClose();
        if (awaited) {
            try {
                scope.closeAndAwait();
            } catch (InterruptedException e) {
                tally.fault(Count.BROKEN, "a thread was interrupted while it closed a scope");
            }
            room.venue.end();
        }
        room.close(patienceNanos);
        mailbox.audit(awaited ? 0 : patienceNanos);
    }
}
