/*
 * The engine: buckets that stripe locks over queues, and one waiting thread that merges them.
 *
 * A bucket's lock guards its queue. The bucket publishes when it next needs the waiter, so the waiter
 * finds the earliest without locking. Before it sleeps, the waiter publishes its wake time and looks at
 * the buckets again; a thread that lowers a bucket's time then reads the wake time. All four accesses are
 * sequentially consistent, so one side sees the other and no wake-up is lost.
 */
#ifndef NW_ENGINE_H
#define NW_ENGINE_H

#include "lock.h"
#include "pacer.h"
#include "queue_binding.h"

/* Two cache lines, since processors fetch them in pairs. */
#define NW_APART _Alignas(128)

/* The wake time of a waiter that will look at the buckets before it sleeps. */
#define NW_AWAKE INT64_MIN

enum { NW_SEATS = 64, NW_THREAD_HASHES = 251 };

typedef struct nw_bucket {
    NW_APART nw_mutex lock;
    nw_queue *queue;     /* null before first use and after close */
    uint32_t look_ahead; /* the size at which nw_engine_schedule next touches memory ahead */
    /* Copies of the queue's, written under the lock. */
    NW_APART _Atomic int64_t due_ns;
    _Atomic int64_t chore_ns;
} nw_bucket;

struct nw_engine {
    uint32_t precision;
    uint32_t bucket_count;
    _Atomic uint32_t buckets_used; /* raised before a bucket's first timer is published */
    _Atomic bool closed;           /* set before close takes any lock */
    _Atomic uint32_t threads_seen;
    _Atomic uint8_t bucket_of_thread[NW_THREAD_HASHES]; /* plus one; zero until the thread first arms */

    NW_APART _Atomic int64_t wake_ns;
    nw_note note;
    _Atomic bool woken;   /* by nw_engine_wake; set before the note is */
    _Atomic bool waiting; /* hands `chores_put_off_ns` from one waiter to the next */
    _Atomic int64_t wakeups;
    int64_t chores_put_off_ns; /* since when deadlines have kept a chore waiting, or NW_NEVER */

    NW_APART nw_pacer pacer;
    nw_note seats[NW_SEATS]; /* shared by threads that time their own waits */
    nw_bucket buckets[];
};

_Static_assert(sizeof(nw_bucket) == 256, "no bucket shares a line with another");

/* Copies the queue's times out, under the bucket's lock. Returns the earliest that fell, or NW_NEVER. */
static inline int64_t nw_bucket_publish(nw_bucket *bucket) {
    int64_t due_ns = atomic_load_explicit(&bucket->due_ns, memory_order_relaxed);
    int64_t chore_ns = atomic_load_explicit(&bucket->chore_ns, memory_order_relaxed);
    int64_t fallen_ns = NW_NEVER;
    if (bucket->queue->due_ns != due_ns) {
        atomic_store(&bucket->due_ns, bucket->queue->due_ns);
        fallen_ns = bucket->queue->due_ns < due_ns ? bucket->queue->due_ns : NW_NEVER;
    }
    if (bucket->queue->chore_ns != chore_ns) {
        atomic_store(&bucket->chore_ns, bucket->queue->chore_ns);
        fallen_ns =
            bucket->queue->chore_ns < chore_ns ? nw_min(fallen_ns, bucket->queue->chore_ns) : fallen_ns;
    }
    return fallen_ns;
}

/* ---- For a binding that keeps its own state for each bucket. ---- */

/* As nw_queue_lend and nw_queue_apply, leaving nw_engine_look_ahead to the caller. */
int32_t nw_engine_lend(nw_engine *engine, uint32_t bucket, int64_t *ids, int32_t capacity);
void nw_engine_apply(nw_engine *engine, uint32_t bucket, const nw_batch *batch);

/* A timer with this token is the last that its wait returns, so armings held back until then keep their
 * order. */
#define NW_BARRIER INT64_MIN

/* Touches the memory for the next 2 * NW_LOOK_AHEAD timers of a bucket, outside its lock. */
enum { NW_LOOK_AHEAD = 4096 };
void nw_engine_look_ahead(nw_engine *engine, uint32_t bucket);

/*
 * nw_engine_wait, except that it also returns 0 whenever an earlier timer changes its plan. Between sleeping
 * and spinning it returns the next timer with an id of zero, as a rehearsal that warms the caller's caches.
 */
int32_t nw_engine_wait_once(nw_engine *engine, int64_t until_ns, nw_event *events, int32_t capacity);

/* No timer is due before this. Takes no lock. */
int64_t nw_engine_next_due(nw_engine *engine);

#endif
