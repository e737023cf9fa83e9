/* The engine's sleep loop. engine.h tells the design. */
#include "engine.h"

#include <errno.h>

enum {
    /* No chore starts this close to a deadline, unless deadlines have been that close for CHORE_DELAY_NS. */
    CHORE_GUARD_NS = 10000,
    CHORE_DELAY_NS = 2000000,
    /* A sleep that ends for another reason this close before a deadline could overrun it. */
    WAKE_GUARD_NS = 300000,
    /* A rehearsal takes no longer than this. */
    REHEARSAL_NS = 5000,
    /* How often NW_SPIN looks whether its timers have all been cancelled. */
    SPIN_SLICE_NS = 10000000,
};

typedef struct outlook {
    nw_bucket *first; /* the bucket that is due first; null if none is */
    int64_t due_ns;
    int64_t second_due_ns; /* of any other bucket */
    nw_bucket *untidy;     /* the bucket whose chore comes first */
    int64_t chore_ns;
} outlook;

static outlook look(nw_engine *engine) {
    outlook seen = {NULL, NW_NEVER, NW_NEVER, NULL, NW_NEVER};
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
            seen.untidy = bucket;
            seen.chore_ns = chore_ns;
        }
    }
    return seen;
}

int64_t nw_engine_next_due(nw_engine *engine) {
    return look(engine).due_ns;
}

/* Locks a bucket, unless it has been closed. */
static bool enter(nw_bucket *bucket) {
    nw_lock(&bucket->lock);
    if (bucket->queue) {
        return true;
    }
    nw_unlock(&bucket->lock);
    return false;
}

static void leave(nw_bucket *bucket) {
    nw_bucket_publish(bucket);
    nw_unlock(&bucket->lock);
}

static bool ends_at_barrier(const nw_event *events, int32_t count) {
    return count > 0 && events[count - 1].token == NW_BARRIER;
}

/* Takes from the first bucket what is due before any other bucket, or else does a step of sorting. */
static int32_t take(nw_engine *engine, const outlook *seen, int64_t now_ns, nw_event *events,
                    int32_t capacity) {
    int32_t count = 0;
    if (enter(seen->first)) {
        nw_queue *queue = seen->first->queue;
        int64_t limit_ns = nw_min(now_ns, seen->second_due_ns);
        while (count < capacity && count < NW_STEP && !ends_at_barrier(events, count) &&
               nw_queue_pop(queue, limit_ns, &events[count])) {
            events[count++].id |= (seen->first - engine->buckets) << NW_INDEX_BITS;
        }
        if (count == 0) {
            nw_queue_sort(queue, now_ns, now_ns);
        }
        leave(seen->first);
    }
    return count;
}

/* Merges the buckets' due timers in deadline order. */
static int32_t collect(nw_engine *engine, outlook *seen, int64_t now_ns, nw_event *events, int32_t capacity) {
    int32_t count = 0;
    while (seen->first && seen->due_ns <= now_ns && count < capacity && !ends_at_barrier(events, count)) {
        count += take(engine, seen, now_ns, events + count, capacity - count);
        *seen = look(engine);
    }
    return count;
}

/* A published time is only a bound. Returns true if a step of sorting showed, or may yet show, a better one.
 */
static bool sharpen(const outlook *seen, int64_t now_ns) {
    bool changed = false;
    if (seen->first && enter(seen->first)) {
        changed =
            nw_queue_sort(seen->first->queue, now_ns, NW_NEVER) || seen->first->queue->due_ns != seen->due_ns;
        leave(seen->first);
    }
    return changed;
}

static bool do_chore(nw_engine *engine, const outlook *seen, int64_t now_ns) {
    bool wanted = seen->untidy && seen->chore_ns <= now_ns;
    bool pressed = wanted && seen->due_ns - now_ns < CHORE_GUARD_NS;
    engine->chores_put_off_ns = pressed ? nw_min(engine->chores_put_off_ns, now_ns) : NW_NEVER;
    if (!wanted || (pressed && now_ns - engine->chores_put_off_ns < CHORE_DELAY_NS)) {
        return false;
    }
    if (enter(seen->untidy)) {
        nw_queue_chore(seen->untidy->queue, now_ns);
        leave(seen->untidy);
    }
    return true;
}

/* Sleeps or spins once, at most until the next thing to do. Returns true if it slept. */
static bool pass_time(nw_engine *engine, uint32_t ticket, const outlook *seen, int64_t now_ns,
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

/* Returns true if it slept. */
static bool rest(nw_engine *engine, uint32_t ticket, const outlook *seen, int64_t now_ns, int64_t until_ns) {
    atomic_store(&engine->wake_ns, seen->due_ns);
    outlook second_look = look(engine);
    bool slept = second_look.due_ns >= seen->due_ns && second_look.chore_ns >= seen->chore_ns &&
                 pass_time(engine, ticket, seen, now_ns, until_ns);
    if (slept) {
        atomic_fetch_add_explicit(&engine->wakeups, 1, memory_order_relaxed);
    }
    /* Relaxed: a thread that still reads the old time only sends a needless wake-up. */
    atomic_store_explicit(&engine->wake_ns, NW_AWAKE, memory_order_relaxed);
    return slept;
}

/* Describes the timer that is about to be spun for, with an id of zero. */
static int32_t rehearse(const outlook *seen, nw_event *event) {
    int32_t count = 0;
    if (seen->first && enter(seen->first)) {
        count = nw_queue_peek(seen->first->queue, event) && event->token != NW_BARRIER;
        event->id = 0;
        leave(seen->first);
    }
    return count;
}

static int32_t run(nw_engine *engine, int64_t until_ns, nw_event *events, int32_t capacity, bool once) {
    uint32_t first_ticket = nw_note_ticket(&engine->note);
    bool slept = false;
    for (;;) {
        uint32_t ticket = nw_note_ticket(&engine->note);
        if (atomic_load(&engine->closed)) {
            return -ESHUTDOWN;
        }
        int64_t now_ns = nw_nanotime();
        outlook seen = look(engine);
        int32_t count = collect(engine, &seen, now_ns, events, capacity);
        if (count > 0) {
            return count;
        }
        if (sharpen(&seen, now_ns)) {
            continue;
        }
        bool busy = do_chore(engine, &seen, now_ns);
        if (atomic_exchange(&engine->woken, false) || now_ns >= until_ns ||
            (once && ticket != first_ticket)) {
            return 0;
        }
        if (once && slept && seen.due_ns - now_ns > REHEARSAL_NS && seen.due_ns - now_ns < WAKE_GUARD_NS) {
            return rehearse(&seen, events);
        }
        slept = !busy && rest(engine, ticket, &seen, now_ns, until_ns);
    }
}

static int32_t wait_alone(nw_engine *engine, int64_t until_ns, nw_event *events, int32_t capacity,
                          bool once) {
    if (!engine || !events || capacity < 1) {
        return -EINVAL;
    }
    if (atomic_exchange_explicit(&engine->waiting, true, memory_order_acquire)) {
        return -EBUSY;
    }
    int32_t result = run(engine, until_ns, events, capacity, once);
    atomic_store_explicit(&engine->waiting, false, memory_order_release);
    return result;
}

int32_t nw_engine_wait(nw_engine *engine, int64_t until_ns, nw_event *events, int32_t capacity) {
    return wait_alone(engine, until_ns, events, capacity, false);
}

int32_t nw_engine_wait_once(nw_engine *engine, int64_t until_ns, nw_event *events, int32_t capacity) {
    return wait_alone(engine, until_ns, events, capacity, true);
}

int32_t nw_engine_wake(nw_engine *engine) {
    if (!engine) {
        return -EINVAL;
    }
    atomic_store(&engine->woken, true);
    nw_notewakeup(&engine->note);
    return atomic_load(&engine->closed) ? -ESHUTDOWN : 0;
}
