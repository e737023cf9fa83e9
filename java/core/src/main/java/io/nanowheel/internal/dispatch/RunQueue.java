package io.nanowheel.internal.dispatch;

import io.nanowheel.internal.support.Nanos;
import io.nanowheel.internal.timer.Entry;
import io.nanowheel.internal.timer.Event;
import io.nanowheel.internal.timer.Head;
import io.nanowheel.internal.timer.Index;
import io.nanowheel.internal.timer.Pages;
import io.nanowheel.internal.timer.Turn;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives an engine's timers to its runners: those that are due, and then the next few, one for each runner to wait for. It owns
 * the engine's lock, which guards the engine's indexes. Each hold of that does a bounded amount of work, and calls no user's code.
 *
 * <p>The work is in <i>lanes</i>, each an index of its own. Within a lane the oldest goes first. While several have due work,
 * each in turn gets a slice of time, so that a flood in one delays the others by no more than that. The timeouts of futures are in
 * the last lane, which alone is served once the limit of threads is reached: the other threads may all be waiting for one.
 */
final class RunQueue {
    /** Work ahead is not begun this close to a deadline, unless it has been put off for this many timers in a row. */
    private static final long GUARD_NANOS = 10_000;

    private static final int PUT_OFF = 16;

    /** What the watchdog sees of it. */
    static final class Snapshot {
        /** The earliest timer or head, if it is due and no runner is waiting. */
        final Event oldest = new Event();

        int keepers;
        boolean timeoutIsDue;

        /** With keepers, when the first means to wake. With none, when the last did. */
        long keptUntil;

        /** All the time that callbacks have taken, less what a quick one does. */
        long busyNanos;

        long calls;
    }

    private final Object lock = new Object();
    private final Alarms alarms;
    private final Index[] all;
    private final Index[] last;
    private final long noticeNanos;
    private final Event found = new Event();

    /** Whose runners are served. The others are told to end. */
    private @Nullable Object crew;

    private boolean closed;
    /** The lanes that are being served. */
    private Index[] lanes;

    private int running;
    private int lane;
    private long sliceEnd;
    private int sinceWorkAhead;
    private long busyNanos;
    private long calls;

    /** With {@code noticeNanos}, a keeper wakes that much early for work ahead, so that the timer behind it can be exact. */
    RunQueue(List<Pages> pages, Alarms alarms, long noticeNanos) {
        this.alarms = alarms;
        this.noticeNanos = noticeNanos;
        all = pages.stream().map(Pages::index).toArray(Index[]::new);
        last = new Index[] {all[all.length - 1]};
        lanes = all;
    }

    // ---- For runners ----

    /**
     * Takes back what a runner has finished with, and gives it what is next.
     *
     * @param enough how many other keepers would make it a spare. With zero, it leaves even due work to the others.
     */
    Assignment.Next next(Assignment job, Turn turn, int enough) {
        long now = System.nanoTime(); // read first, since waiting for the lock is no part of the last callback
        turn.now = now;
        synchronized (lock) {
            takeBack(job, turn, now);
            if (job.crew != crew) {
                return Assignment.Next.END;
            }
            Assignment.Next next = choose(job, now, enough);
            count(job, job.entry != null && job.index != last[0]);
            if (next != Assignment.Next.AGAIN) {
                alarms.ringBy(earliest()); // another keeper may be asleep for something later than what is left
            }
            return next;
        }
    }

    /** Each step allocates before it changes anything, so on a full heap the runner can come again. */
    private void takeBack(Assignment job, Turn turn, long now) {
        Alarm alarm = job.alarm;
        if (alarm != null && alarm.isMine()) {
            alarm.until = Math.min(alarm.until, now);
            alarm.leave(now);
        }
        job.alarm = null;
        Index from = job.index;
        if (from != null && !closed) {
            if (job.entry != null) {
                from.putBack(job);
                job.entry = null;
            }
            if (turn.rearmed != null) {
                from.refile(turn.rearmed, now);
            }
        }
        turn.rearmed = null;
        busyNanos += ThreadRule.costOf(Nanos.since(job.beganAt, now));
        calls += job.beganAt == Nanos.NEVER ? 0 : 1;
        job.beganAt = Nanos.NEVER;
        count(job, false);
    }

    private void count(Assignment job, boolean counted) {
        running += (counted ? 1 : 0) - (job.counted ? 1 : 0);
        job.counted = counted;
        Index[] served = running < ThreadRule.MAX_THREADS ? all : last;
        if (lanes != served) {
            lanes = served;
            lane = 0;
        }
    }

    /** Each heavy step has one call here. The JIT compiles a copy for each call, while the first timers wait for a processor. */
    private Assignment.Next choose(Assignment job, long now, int enough) {
        Index due = dueLane(now);
        if (takeOverdue(job, due == null ? now : Math.min(now, due.earliest()))) {
            return Assignment.Next.WORK;
        } else if (enough == 0 || (due == null && alarms.taken() >= enough)) {
            return Assignment.Next.SPARE;
        }
        Index from = due != null ? due : nextLane();
        long time = due != null ? now : from.nextEvent();
        boolean hasTime = due == null && (time > now + GUARD_NANOS || earliest() < time);
        boolean isNear = time <= now + Index.HORIZON_NANOS;
        if (((++sinceWorkAhead > PUT_OFF || hasTime) && workAhead(now)) || (isNear && !take(job, from, time))) {
            return Assignment.Next.AGAIN;
        }
        // A head that is only a bound is settled now, in case there is nothing to wake for.
        return isNear && (job.order == Head.UNSETTLED || job.time <= now)
                ? Assignment.Next.WORK
                : keepTime(job, isNear ? job.time : nextWork());
    }

    private Index nextLane() {
        Index first = lanes[0];
        for (Index other : lanes) {
            first = other.nextEvent() < first.nextEvent() ? other : first;
        }
        return first;
    }

    private @Nullable Index dueLane(long now) {
        boolean stillDue = lanes[lane].earliest() <= now;
        if (stillDue && now < sliceEnd) {
            return lanes[lane];
        }
        int chosen = stillDue ? lane : -1;
        for (int step = lanes.length - 1; step > 0; step--) {
            int other = (lane + step) % lanes.length;
            long time = lanes[other].earliest();
            if (time <= now && (stillDue || chosen < 0 || time <= lanes[chosen].earliest())) {
                chosen = other;
            }
        }
        if (chosen < 0) {
            return null;
        }
        lane = chosen;
        sliceEnd = now + Turns.TURN_NANOS;
        return lanes[chosen];
    }

    private static boolean take(Assignment job, Index from, long limit) {
        boolean any = from.first(limit, job);
        if (any) {
            from.removeFirst();
        }
        return any;
    }

    /** A keeper that is late may have lost its processor. Both then go for its timer, and the claim decides. */
    private boolean takeOverdue(Assignment job, long before) {
        for (Alarm alarm : alarms.all()) {
            Event held = alarm.held;
            Index from = held.index;
            if (from != null && held.time < before && alarm.isTaken() && (lanes == all || from == last[0])) {
                held.index = null;
                Entry entry = from.find(held);
                if (entry != null) {
                    job.set(from, entry, held.time, held.order, held.address);
                    return true;
                }
            }
        }
        return false;
    }

    private Assignment.Next keepTime(Assignment job, long time) {
        Alarm alarm = alarms.free();
        if (alarm == null) {
            return Assignment.Next.AGAIN;
        }
        alarm.held.set(job.entry == null ? null : job.index, null, job.time, job.order, job.address);
        alarm.set(time);
        job.alarm = alarm;
        job.wakeAt = time;
        return earliest() < time ? Assignment.Next.AGAIN : Assignment.Next.KEEP_TIME;
    }

    private boolean workAhead(long now) {
        sinceWorkAhead = 0;
        boolean any = false;
        for (Index each : lanes) {
            any |= each.workAhead(now);
        }
        return any;
    }

    /** When a keeper that holds no timer must next act. */
    private long nextWork() {
        long next = Nanos.NEVER;
        for (Index each : lanes) {
            next = Math.min(next, Math.min(each.nextEvent(), each.nextWorkAhead()));
        }
        return next == Nanos.NEVER ? next : Nanos.plus(next, -noticeNanos);
    }

    private long earliest() {
        long earliest = Nanos.NEVER;
        for (Index each : lanes) {
            earliest = Math.min(earliest, each.earliest());
        }
        return earliest;
    }

    // ---- For the watchdog and the engine ----

    void describe(Snapshot into) {
        synchronized (lock) {
            long firstAlarm = Nanos.NEVER;
            long lastKept = Long.MIN_VALUE;
            into.keepers = 0;
            for (Alarm alarm : alarms.all()) {
                lastKept = Math.max(lastKept, alarm.until);
                if (alarm.isTaken() && lanes == all) {
                    into.keepers++;
                    firstAlarm = Math.min(firstAlarm, alarm.until);
                }
            }
            into.keptUntil = into.keepers > 0 ? firstAlarm : lastKept;
            into.busyNanos = busyNanos;
            into.calls = calls;
            into.oldest.setBound(Nanos.NEVER);
            long now = System.nanoTime();
            into.timeoutIsDue = last[0].earliest() <= now;
            for (int i = 0; into.keepers == 0 && !closed && i < all.length; i++) {
                all[i].first(now, found);
                if (found.time <= now && found.time < into.oldest.time) {
                    into.oldest.set(found);
                }
                found.setBound(Nanos.NEVER);
            }
        }
    }

    /** For the sweep. */
    void forget(Pages pages, int page) {
        synchronized (lock) {
            if (!closed) {
                pages.index().forget(page);
            }
        }
    }

    /** Serves a crew's runners from now on, or nobody's. */
    void serve(@Nullable Object runners) {
        synchronized (lock) {
            crew = runners;
            alarms.ringAll();
        }
    }

    /** Serves nobody, if this many runners are waiting for nothing. Otherwise the next crew's callback could overlap one's. */
    boolean dismissIfResting(int awake) {
        synchronized (lock) {
            int resting = 0;
            for (Alarm alarm : alarms.all()) {
                resting += alarm.isTaken() && alarm.held.index == null ? 1 : 0;
            }
            if (resting >= awake) {
                serve(null);
            }
            return resting >= awake;
        }
    }

    /** No thread uses an index after this, so their stores may be freed. */
    void close() {
        synchronized (lock) {
            closed = true;
            for (Index each : all) {
                each.clear();
            }
            serve(null);
        }
    }
}
