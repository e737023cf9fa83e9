/* The edges of lend and apply. The model test covers the rest. */
#include "borrower.h"
#include "check.h"
#include "fixtures.h"
#include "invariants.h"

#include <errno.h>

static nw_event event;

static int64_t borrow_one(nw_queue *queue) {
    int64_t last_id = -1;
    CHECK_EQ(nw_queue_lend(queue, &last_id, 1), 1);
    return last_id;
}

static void arm(nw_queue *queue, int64_t id, int64_t deadline_ns) {
    nw_queue_apply(queue, &(nw_batch){.arming_count = 1, .armings = {{id, 0, deadline_ns}}});
    check_queue(queue, 0);
}

static void give_back(nw_queue *queue, int64_t id) {
    nw_queue_apply(queue, &(nw_batch){.returned_count = 1, .returned = {id}});
    check_queue(queue, 0);
}

TEST(a_full_batch_arms_in_order_and_another_returns_it_all) {
    int64_t ids[NW_BATCH];
    nw_queue *queue = new_queue(0);
    nw_batch arming = {.arming_count = NW_BATCH};
    nw_batch returning = {.returned_count = NW_BATCH};
    CHECK_EQ(nw_queue_reserve(queue, NW_BATCH), 0);
    CHECK_EQ(nw_queue_lend(queue, ids, NW_BATCH), NW_BATCH);
    for (int i = 0; i < NW_BATCH; i++) {
        arming.armings[i] = (nw_event){ids[NW_BATCH - 1 - i] + NEXT_USE, i, SECONDS};
        returning.returned[i] = arming.armings[i].id;
    }
    nw_queue_apply(queue, &arming);
    for (int i = 0; i < NW_BATCH; i++) {
        CHECK_EQ(nw_queue_poll(queue, SECONDS, &event, 1), 1);
        check_same_event(event, arming.armings[i]);
    }
    CHECK_EQ(nw_queue_size(queue), NW_BATCH);
    nw_queue_apply(queue, &returning);
    CHECK_EQ(nw_queue_size(queue), 0);
    nw_queue_destroy(queue);
}

TEST(a_batch_leaves_alone_any_record_that_is_not_lent) {
    nw_queue *queue = new_queue(0);
    int64_t ids[] = {arm_in_queue(queue, SECONDS, 0), borrow_one(queue), 100, NW_MAX_TIMERS - 1, -1};
    give_back(queue, ids[1]);
    for (size_t i = 0; i < COUNT(ids); i++) {
        arm(queue, ids[i], 0);
        give_back(queue, ids[i]);
    }
    CHECK_EQ(drain_queue(queue, 0), 0);
    CHECK_EQ(drain_queue(queue, SECONDS), 1);
    nw_queue_destroy(queue);
}

TEST(ids_that_a_binding_made_and_never_sent_are_not_issued_again) {
    nw_queue *queue = new_queue(0);
    int64_t last_id = borrow_one(queue) + 1000 * NEXT_USE;
    give_back(queue, last_id);
    CHECK_EQ(borrow_one(queue), last_id);
    give_back(queue, last_id);
    CHECK_EQ(arm_in_queue(queue, 0, 0), last_id + NEXT_USE);
    nw_queue_destroy(queue);
}

TEST(a_record_works_with_its_last_positive_id_and_is_then_retired) {
    nw_queue *queue = new_queue(0);
    int64_t index = borrow_one(queue);
    int64_t last_id = INT64_MAX / NEXT_USE * NEXT_USE + index;
    arm(queue, last_id, 0);
    CHECK_EQ(nw_queue_poll(queue, 0, &event, 1), 1);
    CHECK_EQ(event.id, last_id);
    give_back(queue, last_id);
    CHECK_EQ(nw_queue_cancel(queue, last_id), -ENOENT);
    CHECK(borrow_one(queue) % NEXT_USE != index);
    nw_queue_destroy(queue);
}

TEST(an_event_from_any_bucket_has_the_id_that_was_made_for_it) {
    int64_t ids[NW_MAX_BUCKETS];
    nw_engine *engine = NULL;
    nw_engine_config config = {.size = sizeof config, .buckets = NW_MAX_BUCKETS};
    CHECK_EQ(nw_engine_create(&config, &engine), 0);
    for (uint32_t i = 0; i < NW_MAX_BUCKETS; i++) {
        ids[i] = arm_by_batch(engine, i, NW_NEVER, i);
        CHECK_EQ(nw_engine_reschedule(engine, ids[i], -(int64_t)i), 0);
    }
    for (int i = NW_MAX_BUCKETS; i-- > 0;) {
        CHECK_EQ(nw_engine_wait(engine, 0, &event, 1), 1);
        CHECK_EQ(event.id, ids[i]);
        CHECK_EQ(nw_engine_cancel(engine, event.id), 0);
    }
    nw_engine_destroy(engine);
}

TEST(a_barrier_lets_an_arming_that_was_held_back_fire_before_a_later_one_of_another_bucket) {
    nw_event events[4];
    nw_engine *engine = new_engine(NW_PRECISE);
    int64_t barrier_id = arm_by_batch(engine, 0, 1, NW_BARRIER);
    int64_t later_id = arm_by_batch(engine, 1, 3, 0);
    CHECK_EQ(nw_engine_wait(engine, 0, events, COUNT(events)), 1);
    CHECK_EQ(events[0].id, barrier_id);
    int64_t held_id = arm_by_batch(engine, 0, 2, 0);
    CHECK_EQ(nw_engine_wait(engine, 0, events, COUNT(events)), 2);
    CHECK_EQ(events[0].id, held_id);
    CHECK_EQ(events[1].id, later_id);
    nw_engine_destroy(engine);
}

TEST(a_batch_for_a_closed_engine_is_dropped) {
    nw_engine *engine = new_engine(NW_PRECISE);
    int64_t id = arm_by_batch(engine, 0, NW_NEVER, 0);
    nw_engine_close(engine);
    nw_engine_apply(engine, 0, &(nw_batch){.arming_count = 1, .armings = {{id, 0, 0}}});
    nw_engine_look_ahead(engine, 0);
    CHECK_EQ(nw_engine_next_due(engine), NW_NEVER);
    CHECK_EQ(stats_of(engine).pending, 0);
    nw_engine_destroy(engine);
}
