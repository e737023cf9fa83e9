/* Threads arm, move and cancel each other's timers against a waiter. Each must end exactly once. */
#include "check.h"
#include "dice.h"
#include "fake_pages.h"
#include "fixtures.h"
#include "invariants.h"

#include <errno.h>

enum { THREADS = 4, EACH = 15000, TIMERS = THREADS * EACH, RECENT = 256, BATCH = 100 };

/* A timer's token is its index here. All is relaxed, so as to hide no race from ThreadSanitizer. */
static struct {
    _Atomic int64_t id;
    _Atomic int64_t moved_ns; /* its deadline, which only its owner changes */
    _Atomic int64_t fired_ns; /* the deadline in its event */
    _Atomic int64_t fired_id;
    _Atomic int endings;
} timers[TIMERS];

#define GET(field) atomic_load_explicit(&(field), memory_order_relaxed)
#define SET(field, value) atomic_store_explicit(&(field), (value), memory_order_relaxed)
#define ADD(field) atomic_fetch_add_explicit(&(field), 1, memory_order_relaxed)

static nw_engine *engine;
static _Atomic int ended;

static void end(int64_t token) {
    CHECK_EQ(ADD(timers[token].endings), 0);
    if (ADD(ended) == TIMERS - 1) {
        CHECK_EQ(nw_engine_wake(engine), 0);
    }
}

/* From just past to a few slots of the second ring ahead. */
static int64_t roll_deadline(uint64_t *dice) {
    int64_t reach_ns = 30 * MS >> roll_below(dice, 12);
    return nw_nanotime() + roll_below(dice, reach_ns) - 5 * US;
}

static bool found(int32_t result) {
    CHECK(result == 0 || result == -ENOENT);
    return result == 0;
}

static void *arm_move_and_cancel(void *number) {
    int64_t first = *(int64_t *)number * EACH;
    uint64_t dice = (uint64_t)first;
    for (int64_t i = 0; i < EACH; i++) {
        int64_t deadline_ns = roll_deadline(&dice);
        SET(timers[first + i].moved_ns, deadline_ns);
        SET(timers[first + i].id, arm_in_engine(engine, deadline_ns, first + i));

        int64_t own = first + nw_max(0, i - roll_below(&dice, RECENT));
        deadline_ns = roll_deadline(&dice);
        if (found(nw_engine_reschedule(engine, GET(timers[own].id), deadline_ns))) {
            SET(timers[own].moved_ns, deadline_ns);
        }
        int64_t any = (own + roll_below(&dice, THREADS) * EACH) % TIMERS;
        if (found(nw_engine_cancel(engine, GET(timers[any].id)))) {
            end(any);
        }
        if (i % 2000 == 0) {
            check_engine(engine);
            nw_sleep_until(roll_deadline(&dice));
        }
    }
    return NULL;
}

/* Returns the number that fired. */
static int64_t wait_for_all(void) {
    int64_t fired = 0;
    while (GET(ended) < TIMERS) {
        nw_event events[BATCH];
        int32_t count = nw_engine_wait(engine, NW_NEVER, events, BATCH);
        int64_t now_ns = nw_nanotime();
        CHECK_LE(0, count);
        for (const nw_event *event = events; event < events + count; event++) {
            CHECK_LE(event->deadline_ns, now_ns);
            SET(timers[event->token].fired_ns, event->deadline_ns);
            SET(timers[event->token].fired_id, event->id);
            CHECK_EQ(nw_engine_cancel(engine, event->id), -ENOENT);
            end(event->token);
        }
        fired += count;
    }
    return fired;
}

static void check_and_clear_accounts(void) {
    for (int i = 0; i < TIMERS; i++) {
        check_context("token", i);
        CHECK_EQ(GET(timers[i].endings), 1);
        if (GET(timers[i].fired_id) != 0) {
            CHECK_EQ(GET(timers[i].fired_id), GET(timers[i].id));
            CHECK_EQ(GET(timers[i].fired_ns), GET(timers[i].moved_ns));
        }
        SET(timers[i].id, 0);
        SET(timers[i].fired_id, 0);
        SET(timers[i].endings, 0);
    }
    SET(ended, 0);
}

static void stress(uint32_t precision, uint32_t buckets) {
    nw_engine_config config = {.size = sizeof config, .precision = precision, .buckets = buckets};
    CHECK_EQ(nw_engine_create(&config, &engine), 0);
    pthread_t threads[THREADS];
    int64_t numbers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        threads[i] = start_thread(arm_move_and_cancel, &numbers[i]);
    }
    int64_t fired = wait_for_all();
    for (int i = 0; i < THREADS; i++) {
        join_thread(threads[i]);
    }
    CHECK(fired > 0 && fired < TIMERS);
    CHECK_EQ(stats_of(engine).pending, 0);
    check_engine(engine);
    check_and_clear_accounts();
    nw_engine_destroy(engine);
    CHECK_EQ(pages_counted().mappings, 0);
}

TEST(every_timer_of_a_precise_engine_fires_once_or_is_cancelled) {
    stress(NW_PRECISE, 0);
}

TEST(every_timer_of_an_efficient_engine_fires_once_or_is_cancelled) {
    stress(NW_EFFICIENT, 2);
}

TEST(every_timer_of_a_spinning_engine_fires_once_or_is_cancelled) {
    stress(NW_SPIN, 0);
}

TEST(every_timer_fires_once_or_is_cancelled_when_all_threads_share_a_bucket) {
    stress(NW_PRECISE, 1);
}
