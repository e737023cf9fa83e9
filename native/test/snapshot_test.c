#include "check.h"
#include "dice.h"
#include "fake_pages.h"
#include "fixtures.h"
#include "invariants.h"
#include "script.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

/* The file holds two snapshots in version 1 of the format, which the Java tests read too. It must never
 * change. */
enum { FIRST_SIZE = 140, FILE_SIZE = 220 };

static void read_version_1(uint8_t bytes[FILE_SIZE]) {
    FILE *file = fopen("snapshots-v1.bin", "rb");
    CHECK(file);
    CHECK_EQ(fread(bytes, 1, FILE_SIZE, file), FILE_SIZE);
    CHECK_EQ(fclose(file), 0);
}

static int64_t id_with(int64_t generation, int64_t slot) {
    return generation << NW_ID_SHIFT | slot;
}

/* Restores a snapshot, and checks that it is written back byte for byte. */
static nw_queue *restore_exactly(const uint8_t *bytes, int64_t available, int64_t size) {
    nw_queue *queue = NULL;
    uint8_t again[FILE_SIZE];
    CHECK_EQ(nw_queue_restore(bytes, available, &queue), size);
    CHECK_EQ(nw_queue_snapshot_size(queue), size);
    CHECK_EQ(nw_queue_snapshot(queue, again, size - 1), -ENOBUFS);
    CHECK_EQ(nw_queue_snapshot(queue, again, size), size);
    CHECK_EQ(memcmp(again, bytes, (size_t)size), 0);
    return queue;
}

static void check_refused(const uint8_t *bytes, int64_t size, int64_t error) {
    nw_queue *queue = NULL;
    int64_t allocations = pages_counted().allocations;
    CHECK_EQ(nw_queue_restore(bytes, size, &queue), error);
    CHECK(!queue);
    CHECK_EQ(pages_counted().allocations, allocations);
}

TEST(version_1_is_read_and_written_byte_for_byte) {
    uint8_t bytes[FILE_SIZE];
    read_version_1(bytes);
    nw_queue *queue = restore_exactly(bytes, FILE_SIZE, FIRST_SIZE);
    nw_event events[5];
    CHECK_EQ(nw_queue_poll(queue, NW_NEVER, events, 5), 3);
    check_same_event(events[0], (nw_event){id_with(2, 5), INT64_MIN, -5});
    check_same_event(events[1], (nw_event){id_with(1, 3), 11, 5 * SECONDS});
    check_same_event(events[2], (nw_event){id_with(3, 0), 12, 5 * SECONDS});
    CHECK_EQ(nw_queue_cancel(queue, id_with(7, 1)), -ENOENT);
    nw_queue_destroy(queue);
}

TEST(kept_timers_are_still_kept_and_one_that_had_fired_does_not_fire_again) {
    uint8_t bytes[FILE_SIZE];
    read_version_1(bytes);
    nw_queue *queue = restore_exactly(bytes + FIRST_SIZE, FILE_SIZE - FIRST_SIZE, FILE_SIZE - FIRST_SIZE);
    CHECK_EQ(drain_queue(queue, SECONDS), 1);
    CHECK_EQ(nw_queue_reschedule(queue, id_with(1, 0), 0), 0);
    CHECK_EQ(nw_queue_reschedule(queue, id_with(2, 1), 0), 0);
    nw_queue_destroy(queue);
}

TEST(a_prefix_a_flipped_bit_and_a_later_version_are_told_apart_without_allocating) {
    uint8_t bytes[FILE_SIZE];
    read_version_1(bytes);
    for (int64_t size = 0; size < FIRST_SIZE; size++) {
        check_refused(bytes, size, -ENODATA);
    }
    for (int bit = 0; bit < FIRST_SIZE * 8; bit++) {
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        check_refused(bytes, FIRST_SIZE, -EBADMSG);
        bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    bytes[19] = 15; /* a quarter of a billion slots */
    seal_snapshot(bytes, FIRST_SIZE);
    check_refused(bytes, FIRST_SIZE, -ENODATA);
    bytes[4] = 2;
    seal_snapshot(bytes, FIRST_SIZE);
    check_refused(bytes, FIRST_SIZE, -ENOTSUP);
    check_refused(NULL, 0, -EINVAL);
    check_refused(bytes, -1, -EINVAL);
}

TEST(a_forgery_is_refused_or_gives_a_sound_queue) {
    uint8_t original[FILE_SIZE];
    read_version_1(original);
    uint64_t dice = 1;
    int64_t accepted = 0;
    for (int round = 0; round < 2000; round++) {
        uint8_t bytes[FIRST_SIZE];
        memcpy(bytes, original, FIRST_SIZE);
        for (int64_t changes = roll_below(&dice, 3); changes >= 0; changes--) {
            bytes[roll_below(&dice, FIRST_SIZE)] = (uint8_t)roll_below(&dice, round % 2 ? 256 : 8);
        }
        accepted += play_forged_snapshot((script){bytes, FIRST_SIZE});
    }
    CHECK(accepted > 200 && accepted < 1800);
}

TEST(a_listing_is_in_firing_order_when_the_count_of_armings_wraps) {
    enum { TIMERS = 3000 };
    static nw_event listed[TIMERS + 1];
    nw_queue *queue = new_queue(0);
    age_arming_count(queue, TIMERS / 2);
    uint64_t dice = 2;
    for (int64_t i = 0; i < TIMERS; i++) {
        arm_in_queue(queue, roll_below(&dice, 20) * SECONDS, i);
    }
    CHECK_EQ(nw_queue_list(queue, listed, 1), 1);
    CHECK_EQ(nw_queue_list(queue, listed, TIMERS + 1), TIMERS);
    for (int64_t i = 0; i < TIMERS; i++) {
        nw_event fired;
        CHECK_EQ(nw_queue_poll(queue, NW_NEVER, &fired, 1), 1);
        check_same_event(fired, listed[i]);
    }
    nw_queue_destroy(queue);
}

TEST(a_bounded_poll_sorts_a_crowd_a_little_at_a_time) {
    enum { CROWD = 20000 };
    nw_queue *queue = new_queue(0);
    for (int64_t i = 0; i < CROWD; i++) {
        arm_in_queue(queue, 3600 * SECONDS, i);
    }
    for (int64_t taken = 0; taken < CROWD;) {
        nw_event event;
        uint64_t refiled = queue->refiled;
        CHECK_LE(nw_queue_next_deadline(queue), 3600 * SECONDS);
        if (nw_queue_try_poll(queue, 3600 * SECONDS, &event, 1) == 1) {
            CHECK_EQ(event.token, taken++);
        } else {
            CHECK_LT(refiled, queue->refiled);
        }
        CHECK_LE(queue->refiled - refiled, NW_TRY_WORK + NW_STEP);
    }
    nw_queue_destroy(queue);
}

TEST(a_failure_of_any_allocation_in_a_restore_or_a_snapshot_leaks_nothing) {
    uint8_t bytes[FILE_SIZE];
    read_version_1(bytes);
    nw_queue *queue = NULL;
    for (int64_t allowed = 0; !queue; allowed++) {
        CHECK_EQ(pages_counted().mappings, 0);
        pages_fail_after(allowed);
        int64_t result = nw_queue_restore(bytes, FILE_SIZE, &queue);
        CHECK_EQ(result, queue ? FIRST_SIZE : -ENOMEM);
    }
    CHECK_EQ(nw_queue_snapshot(queue, bytes, FILE_SIZE), -ENOMEM);
    CHECK_EQ(nw_queue_list(queue, &(nw_event){0}, 1), -ENOMEM);
    pages_stop_failing();
    nw_queue_destroy(queue);
}
