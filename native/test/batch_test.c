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
