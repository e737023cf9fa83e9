/*
 * The engine: buckets that stripe locks over queues, and one waiting thread that merges them.
 *
 * A chore is sorting that a queue does ahead of need, so that less is left to do at a deadline.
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
#include "queue.h"

/* Two cache lines, since processors fetch them in pairs. */
#define NW_APART _Alignas(128)

/* The wake time of a waiter that will look at the buckets before it sleeps. */
#define NW_AWAKE INT64_MIN

enum { NW_THREAD_HASHES = 251 };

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

#endif
