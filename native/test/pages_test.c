/* The real pages.c, which every other test replaces. */
#include "check.h"
#include "fixtures.h"
#include "pages.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>

static const size_t too_many_bytes = (size_t)1 << 60;

static char *map_filled(size_t bytes, char value) {
    char *base = nw_pages_grow(NULL, 0, bytes);
    CHECK(base);
    return memset(base, value, bytes);
}

static bool is_filled(const char *start, size_t bytes, char value) {
    return start[0] == value && memcmp(start, start + 1, bytes - 1) == 0;
}

static bool is_resident(char *page) {
    unsigned char status = 0;
    CHECK_EQ(mincore(page, 1, &status), 0);
    return status & 1;
}

TEST(new_memory_is_zero_and_aligned) {
    char *base = nw_pages_grow(NULL, 0, 1000);
    CHECK(base && is_filled(base, 1000, 0));
    CHECK_EQ((uintptr_t)base % 128, 0);
    nw_pages_free(base, 1000);
    nw_pages_free(NULL, 0);
}

TEST(growing_keeps_the_old_bytes_and_adds_zeros) {
    size_t bytes = 1000;
    char *base = map_filled(bytes, 7);
    for (; bytes < 2 * NW_CHUNK_BYTES; bytes *= 3) {
        base = nw_pages_grow(base, bytes, 3 * bytes);
        CHECK(base && is_filled(base, bytes, 7) && is_filled(base + bytes, 2 * bytes, 0));
        memset(base, 7, 3 * bytes);
    }
    nw_pages_free(base, bytes);
}

TEST(a_refusal_returns_null_and_keeps_the_memory) {
    CHECK(!nw_pages_grow(NULL, 0, too_many_bytes));
    char *base = map_filled(1000, 7);
    CHECK(!nw_pages_grow(base, 1000, too_many_bytes));
    CHECK(is_filled(base, 1000, 7));
    nw_pages_free(base, 1000);
}

TEST(touching_changes_nothing_and_is_harmless_after_a_free) {
    char *base = map_filled(NW_CHUNK_BYTES, 7);
    nw_pages_touch((nw_span){base, NW_CHUNK_BYTES});
    CHECK(is_filled(base, NW_CHUNK_BYTES, 7));
    nw_pages_free(base, NW_CHUNK_BYTES);
    nw_pages_touch((nw_span){base, NW_CHUNK_BYTES});
}

TEST(a_released_chunk_leaves_memory_and_its_neighbours_stay) {
    char *base = map_filled(3 * NW_CHUNK_BYTES, 7);
    char *chunk = base + NW_CHUNK_BYTES;
    nw_pages_release(chunk);
    CHECK(!is_resident(chunk + NW_CHUNK_BYTES / 2));
    CHECK(is_filled(base, NW_CHUNK_BYTES, 7) && is_filled(chunk + NW_CHUNK_BYTES, NW_CHUNK_BYTES, 7));
    memset(chunk, 7, NW_CHUNK_BYTES);
    nw_pages_free(base, 3 * NW_CHUNK_BYTES);
}

TEST(a_queue_on_real_pages_survives_growing_and_shrinking_twice) {
    enum { TIMERS = 200000 };
    nw_queue *queue = new_queue(0);
    for (int64_t start_ns = 0; start_ns < 2 * SECONDS; start_ns += SECONDS) {
        for (int64_t i = 0; i < TIMERS; i++) {
            arm_in_queue(queue, start_ns + i * US, i);
        }
        CHECK_EQ(drain_queue(queue, start_ns + SECONDS), TIMERS);
    }
    nw_queue_destroy(queue);
}

/* ThreadSanitizer adds maps of its own for each one, and would reach the kernel's limit before ours. */
#ifndef UNDER_TSAN
TEST(at_the_limit_on_maps_a_queue_stops_growing_and_a_small_one_needs_none) {
    enum { BYTES = 65537, SMALL = 256 };
    static void *maps[NW_MAX_MAPS];
    for (size_t i = 0; i < COUNT(maps); i++) {
        CHECK(!nw_pages_out_of_maps());
        maps[i] = nw_pages_grow(NULL, 0, BYTES);
        CHECK(maps[i]);
    }
    nw_queue *queue = new_queue(0);
    for (int64_t i = 0; i < SMALL; i++) {
        arm_in_queue(queue, i * MS, i);
    }
    CHECK_EQ(nw_queue_schedule(queue, 0, 0, 0), -ENOMEM);
    CHECK(nw_pages_out_of_maps());
    for (size_t i = 0; i < COUNT(maps); i++) {
        nw_pages_free(maps[i], BYTES);
    }
    arm_in_queue(queue, 0, 0);
    CHECK_EQ(drain_queue(queue, SECONDS), SMALL + 1);
    nw_queue_destroy(queue);
}
#endif
