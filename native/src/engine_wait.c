/* The engine's sleep loop. engine.h tells the design. */
#include "engine.h"

#include <errno.h>

enum {
    /* No chore starts this close to a deadline, unless deadlines have been that close for CHORE_DELAY_NS. */
    CHORE_GUARD_NS = 10000,
    CHORE_DELAY_NS = 2000000,
    /* A sleep that ends for another reason this close before a deadline could overrun it. */
    WAKE_GUARD_NS = 300000,
    /* How often NW_SPIN looks whether its timers have all been cancelled. */
    SPIN_SLICE_NS = 10000000,
};

/* The earliest of the times that the buckets have published. */
typedef struct earliest {
    nw_bucket *first; /* the bucket that is due first; null if none is */
    int64_t due_ns;
    int64_t second_due_ns;   /* of any other bucket */
    nw_bucket *chore_bucket; /* the bucket whose chore comes first */
    int64_t chore_ns;
} earliest;

static earliest find_earliest(nw_engine *engine) {
    earliest seen = {NULL, NW_NEVER, NW_NEVER, NULL, NW_NEVER};
    uint32_t used = atomic_load(&engine->buckets_used);
    for (nw_bucket *bucket = engine->buckets; bucket < engine->buckets + used; bucket++) {
        int64_t due_ns = atomic_load(&bucket->due_ns);
        int64_t chore_ns = atomic_load(&bucket->chore_ns);
        seen.second_due_ns = nw_min(seen.second_due_ns, nw_max(due_ns, seen.due_ns));
        if (due_ns < seen.due_ns) {
            seen.first = bucket;
            seen.due_ns = due_ns;
        }
        if (chore_ns < seen.chore_ns) {
            seen.chore_bucket = bucket;
            seen.chore_ns = chore_ns;
        }
    }
    return seen;
}

/* Locks a bucket, unless it has been closed. */
static bool lock_if_open(nw_bucket *bucket) {
    nw_lock(&bucket->lock);
    if (bucket->queue) {
        return true;
    }
    nw_unlock(&bucket->lock);
    return false;
}

static void publish_and_unlock(nw_bucket *bucket) {
    nw_bucket_publish(bucket);
    nw_unlock(&bucket->lock);
}

/* Takes from the first bucket what is due before any other bucket, or else does a step of sorting. */
static int32_t take(nw_engine *engine, const earliest *seen, int64_t now_ns, nw_event *events,
                    int32_t capacity) {
    int32_t count = 0;
    if (lock_if_open(seen->first)) {
        nw_queue *queue = seen->first->queue;
        int64_t limit_ns = nw_min(now_ns, seen->second_due_ns);
        while (count < capacity && count < NW_STEP && nw_queue_pop(queue, limit_ns, &events[count])) {
            events[count++].id |= (seen->first - engine->buckets) << NW_INDEX_BITS;
        }
        if (count == 0) {
            nw_queue_sort(queue, now_ns, now_ns);
        }
        publish_and_unlock(seen->first);
    }
    return count;
}

/* Merges the buckets' due timers in deadline order. */
static int32_t collect(nw_engine *engine, earliest *seen, int64_t now_ns, nw_event *events,
                       int32_t capacity) {
    int32_t count = 0;
    while (seen->first && seen->due_ns <= now_ns && count < capacity) {
        count += take(engine, seen, now_ns, events + count, capacity - count);
        *seen = find_earliest(engine);
    }
    return count;
}

/*
 * A bucket may publish a time that is earlier than its first timer, and a sleep to that time would be wasted.
 * This does a step of sorting, and returns true if the buckets should be read again.
 */
static bool refine_due_time(const earliest *seen, int64_t now_ns) {
    bool changed = false;
    if (seen->first && lock_if_open(seen->first)) {
        changed =
            nw_queue_sort(seen->first->queue, now_ns, NW_NEVER) || seen->first->queue->due_ns != seen->due_ns;
        publish_and_unlock(seen->first);
    }
    return changed;
}

static bool do_chore(nw_engine *engine, const earliest *seen, int64_t now_ns) {
    bool wanted = seen->chore_bucket && seen->chore_ns <= now_ns;
    bool too_close = wanted && seen->due_ns - now_ns < CHORE_GUARD_NS;
    engine->chores_put_off_ns = too_close ? nw_min(engine->chores_put_off_ns, now_ns) : NW_NEVER;
    if (!wanted || (too_close && now_ns - engine->chores_put_off_ns < CHORE_DELAY_NS)) {
        return false;
    }
    if (lock_if_open(seen->chore_bucket)) {
        nw_queue_chore(seen->chore_bucket->queue, now_ns);
        publish_and_unlock(seen->chore_bucket);
    }
    return true;
}

/* Sleeps or spins once, at most until the next thing to do. Returns true if it slept. */
static bool sleep_or_spin(nw_engine *engine, uint32_t ticket, const earliest *seen, int64_t now_ns,
                          int64_t until_ns) {
    int64_t other_ns = nw_min(until_ns, seen->chore_ns > now_ns ? seen->chore_ns : NW_NEVER);
    if (engine->precision == NW_SPIN && seen->due_ns != NW_NEVER) {
        int64_t end_ns = nw_min(nw_min(seen->due_ns, other_ns), now_ns + SPIN_SLICE_NS);
        nw_pacer_spin(&engine->pacer, &engine->note, ticket, now_ns, end_ns);
        return false;
    }
    if (until_ns < seen->due_ns || other_ns < seen->due_ns - WAKE_GUARD_NS) {
        nw_notetsleep(&engine->note, ticket, other_ns);
        return true;
    }
    return nw_pacer_approach(&engine->pacer, &engine->note, ticket, now_ns, seen->due_ns, until_ns);
}

/* Tells arming threads when the waiter will wake, and waits unless one of them has got in before that. */
static void announce_and_wait(nw_engine *engine, uint32_t ticket, const earliest *seen, int64_t now_ns,
                              int64_t until_ns) {
    atomic_store(&engine->wake_ns, seen->due_ns);
    earliest second_look = find_earliest(engine);
    if (second_look.due_ns >= seen->due_ns && second_look.chore_ns >= seen->chore_ns &&
        sleep_or_spin(engine, ticket, seen, now_ns, until_ns)) {
        atomic_fetch_add_explicit(&engine->wakeups, 1, memory_order_relaxed);
    }
    /* Relaxed: a thread that still reads the old time only sends a needless wake-up. */
    atomic_store_explicit(&engine->wake_ns, NW_AWAKE, memory_order_relaxed);
}

static int32_t wait_for_timers(nw_engine *engine, int64_t until_ns, nw_event *events, int32_t capacity) {
    for (;;) {
        uint32_t ticket = nw_note_ticket(&engine->note);
        if (atomic_load(&engine->closed)) {
            return -ESHUTDOWN;
        }
        int64_t now_ns = nw_nanotime();
        earliest seen = find_earliest(engine);
        int32_t count = collect(engine, &seen, now_ns, events, capacity);
        if (count > 0) {
            return count;
        }
        if (refine_due_time(&seen, now_ns)) {
            continue;
        }
        bool did_chore = do_chore(engine, &seen, now_ns);
        if (atomic_exchange(&engine->woken, false) || now_ns >= until_ns) {
            return 0;
        }
        if (!did_chore) {
            announce_and_wait(engine, ticket, &seen, now_ns, until_ns);
        }
    }
}

int32_t nw_engine_wait(nw_engine *engine, int64_t until_ns, nw_event *events, int32_t capacity) {
    if (!engine || !events || capacity < 1) {
        return -EINVAL;
    }
    if (atomic_exchange_explicit(&engine->waiting, true, memory_order_acquire)) {
        return -EBUSY;
    }
    int32_t result = wait_for_timers(engine, until_ns, events, capacity);
    atomic_store_explicit(&engine->waiting, false, memory_order_release);
    return result;
}

int32_t nw_engine_wake(nw_engine *engine) {
    if (!engine) {
        return -EINVAL;
    }
    atomic_store(&engine->woken, true);
    nw_notewakeup(&engine->note);
    return atomic_load(&engine->closed) ? -ESHUTDOWN : 0;
}
