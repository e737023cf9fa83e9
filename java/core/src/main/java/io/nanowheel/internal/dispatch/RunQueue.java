package io.nanowheel.internal.dispatch;

import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.timer.DueQueue;
import io.nanowheel.internal.timer.Entry;
import io.nanowheel.internal.timer.FuncTicker;
import io.nanowheel.internal.timer.Home;
import io.nanowheel.internal.timer.Index;
import io.nanowheel.internal.timer.Pages;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All the work that is due, oldest first: the timers at the front of the index that belong to no lane, and the lanes that
 * have something due. A lane is worked on for one turn, and then goes to the back if it has more.
 *
 * <p>The caller holds the index's monitor unless a method says otherwise.
 */
final class RunQueue {
    private static final long TURN_NANOS = 1_000_000;

    /** The most timers that one call moves into lanes, which keeps the hold of the monitor short. */
    private static final int COLLECT = 64;

    /** Work ahead is not begun this close to a deadline, unless it has been put off for this many timers in a row. */
    private static final long GUARD_NANOS = 10_000;

    private static final int PUT_OFF = 16;

    // What an executor has refused is offered again after the first of these, and then at doubling intervals.
    private static final long FIRST_RETRY_NANOS = 250_000;
    private static final long LAST_RETRY_NANOS = 50_000_000;

    private final Index index;
    private final Pages pages;
    private final DueQueue near;
    private final Alarm alarm;
    private final boolean serial;
    private final Lane.List ready = new Lane.List();
    private final Lane.List refused = new Lane.List();

    /** The ends of a ring of the turns that may be running callbacks. */
    final Turn turns = new Turn();

    /** The latest reading of the clock. While due timers are known to remain, it is not read again. */
    long now = System.nanoTime();

    /** When a runner last came for work. The watcher's looks do not count, since they run nothing. */
    long servedAt = now;

    /** The first timer of the index, if it is due. */
    private @Nullable Entry first;

    private int sinceWorkAhead;
    private long retryAt = Nanos.NEVER;
    private long retryNanos = FIRST_RETRY_NANOS;

    RunQueue(Index index, Pages pages, Alarm alarm, boolean serial) {
        this.index = index;
        this.pages = pages;
        this.alarm = alarm;
        this.serial = serial;
        near = index.near();
    }

    /** Gives a runner its next work: an event, or an executor's lane to offer. Returns false if it found none. */
    boolean take(Turn turn) {
        if (turn.lane != null || near.firstTime() > now) {
            now = System.nanoTime();
        }
        servedAt = now;
        if (++sinceWorkAhead > PUT_OFF) {
            workAhead();
        }
        collect();
        return taken(continueTurn(turn) || takeOldest(turn));
    }

    /** For an executor's thread: the next event of the lane that it has, or false once its turn is over. */
    boolean takeFromLane(Turn turn) {
        now = System.nanoTime();
        refile(turn);
        collect();
        return taken(continueTurn(turn));
    }

    /** In place of {@link #take}, for a runner that is about to become a spare. */
    void standDown(Turn turn) {
        endTurn(turn);
        taken(false);
    }

    /** Gives the index the next tick of the ticker that a turn has fired, if any. */
    void refile(Turn turn) {
        if (turn.ticked != null) {
            alarm.ringBy(index.refile(turn.ticked, turn.takenAt));
            turn.ticked = null;
        }
    }

    /** A keeper may have gone to sleep while a lane's shelf was held back by the events that have now left the lane. */
    private boolean taken(boolean found) {
        first = null;
        alarm.ringBy(index.earliestShelved());
        return found;
    }

    /** Moves due timers into their lanes, up to the first that has none. */
    private void collect() {
        if (retryAt <= now) {
            retryAt = Nanos.NEVER;
            retryNanos = Math.min(2 * retryNanos, LAST_RETRY_NANOS);
            for (Lane lane = refused.poll(); lane != null; lane = refused.poll()) {
                requeue(lane);
            }
        }
        first = index.first(now, now);
        for (int moved = 0; moved < COLLECT && first != null && first.home.route instanceof Lane lane; moved++) {
            makeRoom(lane, first.home);
            long time = near.firstTime();
            lane.due.add(time, near.firstOrder(), near.firstAddress());
            near.removeFirst();
            if (lane.turn == null && !lane.listed) {
                ready.add(lane, time);
            }
            first = index.first(now, now);
        }
    }

    /** A timer that is reset again and again behind a blocked callback leaves a stale event each time. */
    private void makeRoom(Lane lane, Home home) {
        if (lane.due.size() > lane.purgeAt + COLLECT) {
            if (lane.due.size() > 2 * home.pending() + COLLECT) {
                lane.due.purge(pages);
            }
            lane.purgeAt = 2 * lane.due.size();
        }
        lane.due.makeRoom(1);
    }

    /** A lane goes on only if the index has nothing earlier, since that might be the lane's own. */
    private boolean continueTurn(Turn turn) {
        Lane lane = turn.lane;
        if (lane == null) {
            return false;
        }
        DueQueue due = lane.due;
        turn.beganAt = Math.min(turn.beganAt, now);
        while (!due.isEmpty()
                && now - turn.beganAt < TURN_NANOS
                && !index.hasPassedOver(lane)
                && (first == null || due.startsBy(near.firstTime(), near.firstOrder()))) {
            if (load(turn, due)) {
                return true;
            }
        }
        endTurn(turn);
        return false;
    }

    private boolean takeOldest(Turn turn) {
        for (Lane lane = ready.first(); lane != null; lane = ready.first()) {
            if (first != null && near.firstTime() < lane.readyAt) {
                break;
            }
            ready.poll();
            lane.due.dropStale(pages);
            if (lane.turn == null) {
                hold(turn, lane);
                if (lane instanceof ExecutorLane offered && offered.isOneJob() && !lane.due.isEmpty()) {
                    letGo(turn, lane);
                    turn.toOffer = offered;
                    turn.takenAt = now;
                    return true;
                }
                if (continueTurn(turn)) {
                    return true;
                }
                if (lane.listed) {
                    break;
                }
            }
        }
        return first != null && first.home.route == null && load(turn, near);
    }

    /** Moves the first event of a queue into a turn. Returns false if it was stale. */
    private boolean load(Turn turn, DueQueue from) {
        turn.time = from.firstTime();
        turn.order = from.firstOrder();
        turn.address = from.firstAddress();
        turn.takenAt = now;
        Entry entry = pages.find(turn.address, turn.order);
        turn.entry = entry;
        from.removeFirst();
        return entry != null;
    }

    void hold(Turn turn, Lane lane) {
        lane.turn = turn;
        turn.lane = lane;
        turn.beganAt = Nanos.NEVER;
    }

    void letGo(Turn turn, Lane lane) {
        turn.lane = null;
        lane.turn = null;
    }

    /** Ends a turn. If the lane has more, it goes to the back. */
    void endTurn(Turn turn) {
        Lane lane = turn.lane;
        if (lane == null) {
            return;
        }
        letGo(turn, lane);
        if (lane.due.isEmpty()) {
            lane.gauge.reset();
            lane.purgeAt = 0;
            if (lane instanceof ExecutorLane offered) {
                offered.emptied();
            }
        } else if (!lane.listed) {
            requeue(lane);
            alarm.ring(); // this thread may take something else, or be an executor's
        }
    }

    /** Under {@code serial()} the other timers keep their deadlines however late they are, so a lane must keep its own. */
    private void requeue(Lane lane) {
        ready.add(lane, serial ? Math.min(now, lane.due.firstTime()) : now);
    }

    /** Sets aside a lane that its executor has refused, until the next retry. */
    void retryLater(Lane lane) {
        if (lane.turn == null && !lane.listed) {
            refused.add(lane, now);
            retryAt = Math.min(retryAt, System.nanoTime() + retryNanos);
            alarm.ringBy(retryAt);
        }
    }

    /** An executor has taken a job that it had refused, or has begun to refuse. */
    void retryPromptly() {
        retryNanos = FIRST_RETRY_NANOS;
    }

    // ---- For the keeper ----

    /** Whether {@link #take} found nothing only because its work is bounded. */
    boolean hasMore() {
        return ready.first() != null || Math.min(near.firstTime(), index.earliestShelved()) <= now;
    }

    /** Does a step of work ahead, unless a deadline is too close and the index is sure that it is the first. */
    boolean tryWorkAhead() {
        return (near.firstTime() > now + GUARD_NANOS || index.earliest() < near.firstTime()) && workAhead();
    }

    private boolean workAhead() {
        sinceWorkAhead = 0;
        return index.workAhead(now);
    }

    /** When the keeper must next act. It wakes for work ahead a little early, so that the timer behind it can be exact. */
    long nextWork(long notice) {
        long ahead = near.isEmpty() ? index.nextWorkAhead() : Nanos.NEVER;
        return Math.min(retryAt, ahead == Nanos.NEVER ? near.firstTime() : Nanos.plus(ahead, -notice));
    }

    /** Takes the timer that is due at this time before it is due, if nothing but its claim would then be left to do. */
    void takeEarly(Turn turn, long time) {
        Entry entry = near.firstTime() == time ? index.first(now, time) : null;
        if (entry == null || near.firstTime() != time || index.earliestShelved() <= time) {
            return;
        }
        if (entry.home.route instanceof Lane lane) {
            if (lane instanceof ExecutorLane || lane.turn != null || lane.listed) {
                return;
            }
            hold(turn, lane);
            turn.beganAt = time;
        }
        load(turn, near);
        turn.takenAt = time;
    }

    /** Undoes {@link #takeEarly}. */
    void putBack(Turn turn) {
        near.makeRoom(1);
        near.add(turn.time, turn.order, turn.address);
        turn.entry = null;
        endTurn(turn);
    }

    // ---- For those who watch ----

    /** Since when the oldest work has been ready for a thread, or never if there is none. */
    long oldestReady() {
        now = System.nanoTime();
        collect();
        Lane lane = ready.first();
        long oldest =
                Math.min(first == null ? Nanos.NEVER : near.firstTime(), lane == null ? Nanos.NEVER : lane.readyAt);
        first = null;
        return oldest;
    }

    /** Since when something has been due that only this turn's callback is in the way of, or never. */
    long blockedSince(Turn turn) {
        long since = turn.entry instanceof FuncTicker ticker ? ticker.blockedSince() : Nanos.NEVER;
        if (turn.lane != null && turn.lane.turn == turn) {
            turn.lane.due.dropStale(pages);
            since = Math.min(since, turn.lane.due.firstTime());
        }
        return since <= now ? since : Nanos.NEVER;
    }

    void enlist(Turn turn) {
        turn.thread = Thread.currentThread();
        turn.previous = turns.previous;
        turn.next = turns;
        turns.previous.next = turn;
        turns.previous = turn;
    }

    void discharge(Turn turn) {
        turn.thread = null;
        turn.previous.next = turn.next;
        turn.next.previous = turn.previous;
        turn.previous = turn;
        turn.next = turn;
    }

    /** Lists the running callbacks, and returns how long the oldest due work has waited. It takes the monitor itself. */
    long describe(List<Activity.Call> calls) {
        synchronized (index) {
            long oldest = turns.next == turns || alarm.keeper() != null ? Nanos.NEVER : oldestReady();
            now = System.nanoTime();
            for (Turn turn = turns.next; turn != turns; turn = turn.next) {
                Entry entry = turn.entry;
                if (entry != null && turn.thread != null && Turn.isInside(turn.calls())) {
                    oldest = Math.min(oldest, blockedSince(turn));
                    int waiting = turn.lane == null ? 0 : turn.lane.due.size();
                    calls.add(new Activity.Call(turn.thread, entry, Nanos.since(turn.takenAt, now), waiting));
                }
            }
            return Nanos.since(oldest, now);
        }
    }
}
