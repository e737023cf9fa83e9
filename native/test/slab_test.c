#include "check.h"
#include "fake_pages.h"
#include "invariants.h"

/* Large items, so that few fill a chunk. */
enum { ITEM_SHIFT = 12, PER_CHUNK = NW_CHUNK_BYTES >> ITEM_SHIFT, CHUNKS = 4, ITEMS = CHUNKS * PER_CHUNK };

static nw_slab new_full_slab(uint32_t items) {
    nw_slab slab;
    nw_slab_init(&slab, ITEM_SHIFT);
    CHECK(nw_slab_grow(&slab, items));
    for (uint32_t i = 0; i < items; i++) {
        CHECK_EQ(nw_slab_take(&slab), i);
    }
    return slab;
}

static void give_range(nw_slab *slab, uint32_t from, uint32_t to, uint32_t generation) {
    for (uint32_t i = from; i < to; i++) {
        nw_slab_give(slab, i, generation);
    }
    check_slab(slab);
}

static void check_and_destroy(nw_slab *slab) {
    check_slab(slab);
    nw_slab_destroy(slab);
    CHECK_EQ(pages_counted().mappings, 0);
}

TEST(an_item_comes_back_with_the_generation_that_it_was_given_with) {
    nw_slab slab = new_full_slab(10);
    nw_slab_give(&slab, 4, 18);
    CHECK_EQ(nw_slab_take(&slab), 4);
    CHECK_EQ(nw_slab_item(&slab, 4)->generation, 18);
    check_and_destroy(&slab);
}

TEST(growing_keeps_items_and_the_free_list) {
    nw_slab slab = new_full_slab(10);
    nw_slab_item(&slab, 9)->link = 99;
    nw_slab_give(&slab, 3, 2);
    CHECK(nw_slab_grow(&slab, ITEMS));
    CHECK_EQ(nw_slab_item(&slab, 9)->link, 99);
    CHECK_EQ(nw_slab_take(&slab), 3);
    CHECK_EQ(nw_slab_take(&slab), 10);
    check_and_destroy(&slab);
}

TEST(the_lowest_chunk_with_room_is_used_first) {
    nw_slab slab = new_full_slab(ITEMS);
    for (uint32_t chunk = 0; chunk < CHUNKS; chunk++) {
        nw_slab_give(&slab, chunk * PER_CHUNK + 7, 2);
    }
    for (uint32_t chunk = 0; chunk < CHUNKS; chunk++) {
        CHECK_EQ(nw_slab_take(&slab), chunk * PER_CHUNK + 7);
    }
    check_and_destroy(&slab);
}

TEST(an_item_at_the_last_generation_is_retired) {
    nw_slab slab = new_full_slab(2);
    CHECK(nw_slab_grow(&slab, 3));
    nw_slab_give(&slab, 0, NW_LAST_GENERATION - 2);
    nw_slab_give(&slab, 1, NW_LAST_GENERATION);
    CHECK_EQ(nw_slab_take(&slab), 0);
    CHECK_EQ(nw_slab_take(&slab), 2);
    check_and_destroy(&slab);
}

TEST(empty_chunks_are_released_but_for_the_first_and_a_spare) {
    nw_slab slab = new_full_slab(ITEMS);
    int64_t releases = pages_counted().releases;
    CHECK_EQ(nw_slab_bytes(&slab), CHUNKS * NW_CHUNK_BYTES);
    give_range(&slab, 0, ITEMS, 2);
    CHECK_EQ(pages_counted().releases - releases, CHUNKS - 2);
    CHECK_EQ(nw_slab_bytes(&slab), 2 * NW_CHUNK_BYTES);
    check_and_destroy(&slab);
}

TEST(generations_outlive_a_release) {
    nw_slab slab = new_full_slab(ITEMS);
    for (uint32_t i = 0; i < ITEMS; i++) {
        nw_slab_give(&slab, i, 2 * (i % 100));
    }
    for (uint32_t i = 0; i < ITEMS; i++) {
        uint32_t index = nw_slab_take(&slab);
        CHECK_LE(2 * (index % 100), nw_slab_item(&slab, index)->generation);
    }
    check_and_destroy(&slab);
}

TEST(a_count_that_wavers_at_the_edge_of_a_chunk_releases_nothing) {
    nw_slab slab = new_full_slab(2 * PER_CHUNK + 1);
    int64_t releases = pages_counted().releases;
    for (int i = 0; i < 10; i++) {
        nw_slab_give(&slab, 2 * PER_CHUNK, 2);
        CHECK_EQ(nw_slab_take(&slab), 2 * PER_CHUNK);
    }
    CHECK_EQ(pages_counted().releases, releases);
    check_and_destroy(&slab);
}

TEST(a_spare_chunk_that_is_in_use_again_is_not_released) {
    nw_slab slab = new_full_slab(ITEMS);
    give_range(&slab, 3 * PER_CHUNK, ITEMS, 2);
    nw_slab_take(&slab);
    int64_t releases = pages_counted().releases;
    give_range(&slab, PER_CHUNK, 2 * PER_CHUNK, 2);
    CHECK_EQ(pages_counted().releases, releases);
    check_and_destroy(&slab);
}

TEST(a_chunk_with_an_old_item_is_not_released_since_that_would_age_them_all) {
    nw_slab slab = new_full_slab(ITEMS);
    int64_t releases = pages_counted().releases;
    give_range(&slab, 0, ITEMS, NW_LAST_GENERATION - 2);
    CHECK_EQ(pages_counted().releases, releases);
    check_and_destroy(&slab);
}
