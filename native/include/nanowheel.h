/*
 * Nanowheel: precise timers for Linux. Usable from C11 and C++.
 *
 * nw_queue is a timer queue with no thread, lock or clock, for an event loop.
 * nw_engine is thread-safe, runs on nw_nanotime(), and sleeps on a thread that the caller lends it.
 *
 * Times are nanoseconds. A timer never fires early, and fires once for each arming. Timers fire in
 * deadline order, and equal deadlines in arming order (in an engine: among one thread's timers).
 * Due timers come back in the caller's array; the library calls nothing of the caller's.
 *
 * Errors are negative errno values. A call that fails changes no timer, though it may keep memory that it had
 * already got. Every function with an error to return gives -EINVAL for a null pointer or an argument outside
 * its range.
 */
#ifndef NANOWHEEL_H
#define NANOWHEEL_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Rises when something is added. Nothing is ever removed or changed. */
#define NW_ABI_VERSION 2

/* The deadline of a timer that stays pending and never fires. */
#define NW_NEVER INT64_MAX

/* The most timers in one queue, or in one bucket of an engine. */
#define NW_MAX_TIMERS (1 << 28)

/*
 * The most memory maps that the library holds, so that the process keeps over half of the 65,530 that Linux
 * allows by default. Past it, growing gives -ENOMEM. A queue with room for up to 256 timers takes none, and a
 * larger one up to three; at NW_MAX_TIMERS, four.
 */
#define NW_MAX_MAPS 30000

/* The most buckets in an engine. */
#define NW_MAX_BUCKETS 64

/*
 * Flag for the schedule functions: the id stays valid after the timer fires, until it is cancelled.
 * Rescheduling cannot run out of memory, so this is the way to build a periodic timer.
 */
#define NW_KEEP 1

/* A timer that came due. */
typedef struct nw_event {
    int64_t id;
    int64_t token;
    int64_t deadline_ns;
} nw_event;

/* The NW_ABI_VERSION that the loaded library was built with. */
int32_t nw_abi_version(void);

/* CLOCK_MONOTONIC, which is also System.nanoTime() on Linux. */
int64_t nw_nanotime(void);

/*
 * Sleeps until nw_nanotime() reaches the deadline, through any signal. It wakes a little early and
 * spins the rest; all callers in the process together spin for at most a tenth of a core.
 */
void nw_sleep_until(int64_t deadline_ns);

/* ---- Queue: one thread at a time. Its clock is any int64_t that the caller passes. ---- */

typedef struct nw_queue nw_queue;

/* Stores a new, empty queue in *queue. Returns 0 or -ENOMEM. */
int32_t nw_queue_create(int64_t now_ns, nw_queue **queue);

/* Frees the queue and drops its timers. Null is ignored. */
void nw_queue_destroy(nw_queue *queue);

/*
 * Allocates, touches and keeps the memory for `capacity` timers. Without it the queue grows and
 * shrinks as needed. Returns 0 or -ENOMEM.
 */
int32_t nw_queue_reserve(nw_queue *queue, int64_t capacity);

/*
 * Arms a timer: in O(1), or O(log n) if it is due within a quarter of a millisecond.
 * `token` comes back in its event; `flags` is 0 or NW_KEEP.
 * Returns a positive id that this queue never issues again, -ENOMEM, or -ENOSPC at NW_MAX_TIMERS.
 */
int64_t nw_queue_schedule(nw_queue *queue, int64_t deadline_ns, int64_t token, uint32_t flags);

/* Moves a timer either way, as a new arming. Returns 0, or -ENOENT for a stale or unknown id. */
int32_t nw_queue_reschedule(nw_queue *queue, int64_t id, int64_t deadline_ns);

/* Removes a timer. Returns 0, or -ENOENT for a stale or unknown id. */
int32_t nw_queue_cancel(nw_queue *queue, int64_t id);

/* Stores a timer's deadline in *deadline_ns. Returns 0, or -ENOENT for a stale or unknown id. */
int32_t nw_queue_deadline(const nw_queue *queue, int64_t id, int64_t *deadline_ns);

/*
 * Takes up to `capacity` (at least 1) timers that are due at now_ns and returns how many. Fewer than
 * `capacity` means that no other is due. It never allocates. A clock that steps back is harmless.
 */
int32_t nw_queue_poll(nw_queue *queue, int64_t now_ns, nw_event *events, int32_t capacity);

/*
 * As nw_queue_poll, but it sorts only about a thousand timers, however many are due. So it may return fewer
 * than `capacity`, or none, while nw_queue_next_deadline is still not after now_ns: call it again. Since
 * version 2.
 */
int32_t nw_queue_try_poll(nw_queue *queue, int64_t now_ns, nw_event *events, int32_t capacity);

/*
 * When to poll next: never later than the earliest timer, and NW_NEVER for an empty or null queue.
 * It can be earlier, after a cancel or when the queue has sorting to do; that poll may return 0.
 */
int64_t nw_queue_next_deadline(const nw_queue *queue);

/* The number of valid ids. */
int64_t nw_queue_size(const nw_queue *queue);

/*
 * Describes the first `capacity` (at least 1) pending timers in firing order, and leaves them pending. It
 * sorts them all, in 36 bytes each of temporary memory. Returns how many it stored, or -ENOMEM. Since
 * version 2.
 */
int64_t nw_queue_list(const nw_queue *queue, nw_event *events, int64_t capacity);

/* The bytes that nw_queue_snapshot would write now. Since version 2. */
int64_t nw_queue_snapshot_size(const nw_queue *queue);

/*
 * Writes the queue down in the format that Java's PolledTimers also reads and writes. Returns the bytes
 * written, -ENOBUFS if they exceed `capacity`, or -ENOMEM as nw_queue_list does. Since version 2.
 */
int64_t nw_queue_snapshot(const nw_queue *queue, void *bytes, int64_t capacity);

/*
 * Stores in *queue a new queue made from the snapshot that `bytes` begins with. Its timers fire in the same
 * order and have the same ids, and ids that were stale stay stale. Returns the snapshot's size, -ENODATA if
 * it is cut short, -EBADMSG if it is damaged, -ENOTSUP if its format is a later one, or -ENOMEM. Since
 * version 2.
 */
int64_t nw_queue_restore(const void *bytes, int64_t size, nw_queue **queue);

/*
 * ---- Loop pacer: gives a loop that sleeps in epoll or the like the precision of an engine. It learns how
 * late the loop's sleeps end, has it wake that much early, and spins the rest. One thread at a time. Since
 * version 2. ----
 */

typedef struct nw_loop_pacer nw_loop_pacer;

/* Stores a new pacer in *pacer. spin_ppm is as in nw_engine_config. Returns 0 or -ENOMEM. */
int32_t nw_loop_pacer_create(int32_t spin_ppm, nw_loop_pacer **pacer);

/* Null is ignored. */
void nw_loop_pacer_destroy(nw_loop_pacer *pacer);

/*
 * Call it before each sleep, with the next deadline on nw_nanotime() or NW_NEVER. Returns the time to sleep
 * until, or 0 if the deadline has come. When that is too near to sleep, it first spins, for half a
 * millisecond at most.
 */
int64_t nw_loop_pacer_before_sleep(nw_loop_pacer *pacer, int64_t deadline_ns);

/* Call it as soon as a sleep ends, whatever ended it. Returns 0. */
int32_t nw_loop_pacer_after_sleep(nw_loop_pacer *pacer);

/* ---- Engine: any thread may call any function, except as nw_engine_destroy says. The child of a fork
 * must not use its parent's engine. ---- */

typedef struct nw_engine nw_engine;

/* Wakes a little early and spins the rest, within the spin budget. As the budget runs short it wakes less
 * early, and timers in quick succession share wake-ups that are up to 50 microseconds apart. */
#define NW_PRECISE 0
/* Never spins, and lets timers wait up to a millisecond to share a wake-up. */
#define NW_EFFICIENT 1
/* Never sleeps while a timer is pending. */
#define NW_SPIN 2

/* Set `size` to sizeof(nw_engine_config). Zero in any other field means its default. A library ignores the
 * fields that are newer than its nw_abi_version(). */
typedef struct nw_engine_config {
    uint32_t size;
    uint32_t precision; /* NW_PRECISE (default), NW_EFFICIENT or NW_SPIN */
    uint32_t buckets;   /* locks that arming threads spread over, up to NW_MAX_BUCKETS; default 16 */
    int32_t spin_ppm;   /* for NW_PRECISE: millionths of a core for spinning, up to 1000000; -1 for none;
                           by default all engines share a tenth of a core, or of a smaller CPU quota */
} nw_engine_config;

/* Set `size` to sizeof(nw_engine_stats) before calling nw_engine_read_stats. */
typedef struct nw_engine_stats {
    int64_t size;
    int64_t pending;   /* valid ids */
    int64_t wakeups;   /* times that nw_engine_wait came out of the kernel */
    int64_t spin_ns;   /* time spent spinning */
    int64_t margin_ns; /* how early it now wakes in order to spin */
    int64_t bytes;     /* memory in use */
} nw_engine_stats;

/* Stores a new engine in *engine. A null config means the defaults. Returns 0 or -ENOMEM. */
int32_t nw_engine_create(const nw_engine_config *config, nw_engine **engine);

/*
 * Drops every timer, frees their memory and ends any nw_engine_wait. Idempotent, and safe against
 * concurrent calls: from then on they return -ESHUTDOWN. Null is ignored.
 */
void nw_engine_close(nw_engine *engine);

/* Closes and frees the engine. No other call on it may be running or follow. Null is ignored. */
void nw_engine_destroy(nw_engine *engine);

/* As nw_queue_reserve, for each of the first `threads` threads that arm timers. If it fails part of the way,
 * the earlier threads keep what was reserved for them. */
int32_t nw_engine_reserve(nw_engine *engine, int64_t capacity, int32_t threads);

/* As nw_queue_schedule, in the calling thread's bucket. */
int64_t nw_engine_schedule(nw_engine *engine, int64_t deadline_ns, int64_t token, uint32_t flags);

/* As nw_queue_reschedule. -ENOENT includes a timer that nw_engine_wait has just taken. */
int32_t nw_engine_reschedule(nw_engine *engine, int64_t id, int64_t deadline_ns);

/* As nw_queue_cancel. Without NW_KEEP, 0 means that the timer never appears in an event. */
int32_t nw_engine_cancel(nw_engine *engine, int64_t id);

/*
 * Waits for timers to come due, takes up to `capacity` (at least 1) and returns how many. Returns 0
 * at until_ns (NW_NEVER for no limit, a past time to poll) or after nw_engine_wake. One thread waits
 * at a time: a second gets -EBUSY. The thread's timer slack is left as it was found.
 */
int32_t nw_engine_wait(nw_engine *engine, int64_t until_ns, nw_event *events, int32_t capacity);

/* Makes the running nw_engine_wait return, or else the next one that finds nothing due. */
int32_t nw_engine_wake(nw_engine *engine);

/* Fills *stats, also after nw_engine_close. Returns 0. */
int32_t nw_engine_read_stats(nw_engine *engine, nw_engine_stats *stats);

#ifdef __cplusplus
}
#endif

#endif
