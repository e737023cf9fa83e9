/*
 * The engine's sleep and wake protocol: wait_for_timers() and announce_and_wait() in engine_wait.c,
 * unlock_after_arming() in engine.c, and note.c. One statement is one sequentially consistent access.
 *
 * Time stands still at 0, so no sleep times out and a lost wake-up cannot be hidden by one. A timer for
 * time 0 is due. When nothing can move, the waiter must have nothing better to do than its sleep.
 *
 * Three things keep the search small. A bucket's lock only makes its holder's test and store one step, so
 * they are written as one. The note's count matters only in whether it has moved since the ticket. Variables
 * are cleared after their last use.
 *
 * Each of these takes a safeguard out, and the check must then fail:
 *   -DNO_SECOND_LOOK  the waiter sleeps without looking at the buckets again
 *   -DNO_CHORE_LOOK   the second look ignores chores
 *   -DLATE_TICKET     the waiter takes its ticket just before it sleeps
 *   -DLATE_PUBLISH    an arming thread reads the wake time before it publishes its own
 */
#define AWAKE (-1)
#define NEVER 2
#define BUCKETS 2
#define MIN(a, b) ((a) < (b) -> (a) : (b))

/* The buckets */
byte due[BUCKETS] = NEVER;
byte chore[BUCKETS] = NEVER;
byte buckets_used;

/* The engine */
short wake_time = AWAKE;
bool woken, closed;

/* The note, and the kernel's side of its futex */
bool ticket_is_stale, has_sleeper;
bool asleep;
byte asleep_until;

inline notewakeup() {
    ticket_is_stale = true;
    if
    :: has_sleeper -> asleep = false
    :: else
    fi
}

inline notetsleep() {
    has_sleeper = true;
    asleep = !ticket_is_stale;
end_asleep:
    !asleep;
    atomic { has_sleeper = false; asleep_until = 0 }
}

inline find_earliest(first_due, first_chore) {
    atomic { used = buckets_used; first_due = NEVER; first_chore = NEVER }
    do
    :: atomic { b < used -> first_due = MIN(first_due, due[b]) }
        atomic { first_chore = MIN(first_chore, chore[b]); b++ }
    :: atomic { else -> b = 0; used = 0; break }
    od
}

/* Taking timers, sorting and chores all raise a bucket's times. */
inline serve(number) {
    due[number] = (due[number] == 0 -> NEVER : due[number]);
    chore[number] = (chore[number] == 0 -> NEVER : chore[number])
}

inline announce_and_wait() {
    wake_time = seen_due;
#ifdef NO_SECOND_LOOK
    atomic { second_due = seen_due; second_chore = seen_chore }
#else
    find_earliest(second_due, second_chore);
#endif
#ifdef NO_CHORE_LOOK
    second_chore = seen_chore;
#endif
#ifdef LATE_TICKET
    ticket_is_stale = false;
#endif
    if
    :: atomic { second_due >= seen_due && second_chore >= seen_chore ->
            asleep_until = MIN(seen_due, seen_chore);
            seen_due = 0; seen_chore = 0; second_due = 0; second_chore = 0 }
        notetsleep()
    :: atomic { else -> seen_due = 0; seen_chore = 0; second_due = 0; second_chore = 0 }
    fi;
    wake_time = AWAKE
}

active proctype waiter() {
    byte used, b, seen_due, seen_chore, second_due, second_chore;
    do
    :: ticket_is_stale = false;
        if
        :: closed -> break
        :: else
        fi;
        find_earliest(seen_due, seen_chore);
        if
        :: atomic { seen_due == 0 || seen_chore == 0 -> seen_due = 0; seen_chore = 0 }
            serve(0);
            serve(1)
        :: else ->
            if /* If woken, the wait returns and its caller waits again. */
            :: atomic { woken -> woken = false; seen_due = 0; seen_chore = 0 }
            :: else -> announce_and_wait()
            fi
        fi
    od
}

inline wake_if_earlier() {
    if
    :: atomic { time < wake_time -> time = 0 }
        if
        :: atomic { wake_time != AWAKE -> wake_time = AWAKE }
            notewakeup()
        :: else
        fi
    :: atomic { else -> time = 0 }
    fi
}

/* Arms a timer in either bucket, which lowers its due time or its chore time to now or to later. */
active [2] proctype armer() {
    byte b, time, chosen;
    atomic {
        select(b : 0 .. 1);
        select(time : 0 .. 1);
        buckets_used = (buckets_used > b -> buckets_used : b + 1)
    }
#ifdef LATE_PUBLISH
    chosen = time;
    wake_if_earlier();
    time = chosen;
#endif
    atomic {
        if
        :: time < due[b] -> due[b] = time
        :: time < chore[b] -> chore[b] = time
        fi;
        b = 0
    }
#ifndef LATE_PUBLISH
    wake_if_earlier()
#endif
}

/* nw_engine_wake, nw_engine_close, or a signal that ends a sleep for no reason. */
active proctype disturber() {
    if
    :: woken = true; notewakeup()
    :: closed = true; notewakeup()
    :: asleep = false
    fi
}

active proctype judge() {
    timeout;
    assert(closed != asleep);
    assert(closed || !woken);
    assert(closed || asleep_until <= MIN(MIN(due[0], due[1]), MIN(chore[0], chore[1])))
}
