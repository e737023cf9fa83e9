#include "check.h"
#include "fake_pages.h"
#include "fixtures.h"
#include "invariants.h"
#include "queue_binding.h"

#include <errno.h>

enum { GROWING = 20000, BURST = 400000 };

/*
 * Runs a story once for each allocation in it, with that one and all after it failing until the story
 * has seen the error. Returns the number of allocations.
 */
static int64_t fail_each_allocation(void (*story)(void)) {
    for (int64_t allowed = 0;; allowed++) {
        int64_t failures = pages_counted().failures;
        check_context("allocations allowed", allowed);
        pages_fail_after(allowed);
        story();
        pages_stop_failing();
        CHECK_EQ(pages_counted().mappings, 0);
        if (pages_counted().failures == failures) {
            return allowed;
        }
    }
}

/* Returns true, with memory to be had again, if the result is the one error that it may be. */
static bool ran_out(int64_t result) {
    if (result < 0) {
        CHECK_EQ(result, -ENOMEM);
        pages_stop_failing();
    }
    return result < 0;
}

static void grow_a_queue(void) {
    nw_queue *queue = NULL;
    while (ran_out(nw_queue_create(0, &queue))) {
        CHECK(!queue);
    }
    for (int64_t armed = 0; armed < GROWING; armed++) {
        while (ran_out(nw_queue_schedule(queue, armed * 10 * US, armed, 0))) {
            check_queue(queue, 0);
            CHECK_EQ(nw_queue_size(queue), armed);
        }
    }
    if (ran_out(nw_queue_reserve(queue, (int64_t)4 * GROWING))) {
        check_queue(queue, 0);
    }
    CHECK_EQ(drain_queue(queue, SECONDS), GROWING);
    nw_queue_destroy(queue);
}

static void grow_an_engine(void) {
    nw_engine *engine = NULL;
    while (ran_out(nw_engine_create(NULL, &engine))) {
        CHECK(!engine);
    }
    for (int64_t armed = 0; armed < GROWING; armed++) {
        while (ran_out(nw_engine_schedule(engine, armed, armed, 0))) {
            check_engine(engine);
            CHECK_EQ(stats_of(engine).pending, armed);
        }
    }
    if (ran_out(nw_engine_reserve(engine, GROWING, 2))) {
        check_engine(engine);
    }
    drain_engine(engine, GROWING);
    CHECK_EQ(stats_of(engine).pending, 0);
    nw_engine_destroy(engine);
}

static void grow_by_loans(void) {
    nw_queue *queue = NULL;
    while (ran_out(nw_queue_create(0, &queue))) {
        CHECK(!queue);
    }
    for (int64_t lent = 0; lent < GROWING / 2; lent++) {
        while (ran_out(nw_queue_lend(queue, &(int64_t){0}, 1))) {
            check_queue(queue, 0);
            CHECK_EQ(nw_queue_size(queue), lent);
        }
    }
    nw_queue_destroy(queue);
}

TEST(a_failure_of_any_allocation_leaves_the_queue_whole) {
    CHECK_LT(10, fail_each_allocation(grow_a_queue));
}

TEST(a_failure_of_any_allocation_leaves_the_engine_whole) {
    CHECK_LT(10, fail_each_allocation(grow_an_engine));
}

TEST(a_failure_of_any_allocation_for_a_loan_leaves_the_queue_whole) {
    CHECK_LT(10, fail_each_allocation(grow_by_loans));
}

TEST(reserved_timers_can_be_armed_moved_and_fired_with_no_memory_to_be_had) {
    nw_queue *queue = new_queue(0);
    int64_t touched_bytes = pages_counted().touched_bytes;
    CHECK_EQ(nw_queue_reserve(queue, GROWING), 0);
    CHECK_LE(GROWING * (sizeof(nw_record) + sizeof(nw_node)), pages_counted().touched_bytes - touched_bytes);
    pages_fail_after(0);
    for (int64_t i = 0; i < GROWING; i++) {
        int64_t id = arm_in_queue(queue, i % 128 << (i / 128 % 56), i);
        CHECK_EQ(i % 2 == 0 ? 0 : nw_queue_reschedule(queue, id, 0), 0);
    }
    check_queue(queue, 0);
    CHECK_EQ(drain_queue(queue, INT64_MAX), GROWING);
    pages_stop_failing();
    nw_queue_destroy(queue);
}

/* Returns the id of the last timer. */
static int64_t arm_burst(nw_queue *queue) {
    int64_t id = 0;
    for (int64_t i = 0; i < BURST; i++) {
        id = arm_in_queue(queue, i * US, i);
    }
    return id;
}

TEST(memory_returns_after_a_burst_and_its_ids_stay_stale) {
    nw_queue *queue = new_queue(0);
    int64_t stale_id = arm_burst(queue);
    int64_t peak_bytes = nw_queue_bytes(queue);
    CHECK_EQ(drain_queue(queue, SECONDS), BURST);
    CHECK_LT(nw_queue_bytes(queue), peak_bytes / 2);
    CHECK_EQ(nw_queue_cancel(queue, stale_id), -ENOENT);
    CHECK_EQ(nw_queue_scan(queue, 0, &(nw_event){0}), 0);
    arm_burst(queue);
    CHECK_EQ(nw_queue_cancel(queue, stale_id), -ENOENT);
    check_queue(queue, SECONDS);
    nw_queue_destroy(queue);
}

TEST(reserved_memory_stays_after_a_burst) {
    nw_queue *queue = new_queue(0);
    CHECK_EQ(nw_queue_reserve(queue, BURST), 0);
    int64_t releases = pages_counted().releases;
    arm_burst(queue);
    CHECK_EQ(drain_queue(queue, SECONDS), BURST);
    CHECK_EQ(pages_counted().releases, releases);
    nw_queue_destroy(queue);
}

TEST(closing_an_engine_frees_its_timers_at_once) {
    nw_engine *engine = new_engine(NW_PRECISE);
    int64_t mappings = pages_counted().mappings;
    int64_t empty_bytes = stats_of(engine).bytes;
    arm_in_engine(engine, NW_NEVER, 0);
    CHECK_LT(empty_bytes, stats_of(engine).bytes);
    nw_engine_close(engine);
    CHECK_EQ(stats_of(engine).bytes, empty_bytes);
    CHECK_EQ(pages_counted().mappings, mappings);
    nw_engine_destroy(engine);
}
