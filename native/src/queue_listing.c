#include "queue_listing.h"

#include "queue_filing.h"

#include <errno.h>
#include <string.h>

uint32_t nw_queue_scan(const nw_queue *queue, uint32_t from, nw_event *event) {
    const nw_slab *slab = &queue->slab;
    for (uint32_t index = from; index < queue->room; index++) {
        uint32_t last_in_chunk = (1U << slab->chunk_shift) - 1;
        if ((index & last_in_chunk) >= slab->chunks[index >> slab->chunk_shift].carved) {
            index |= last_in_chunk;
        } else if (nw_queue_records(queue)[index].generation % 2 == 1 &&
                   nw_queue_records(queue)[index].place != NW_FIRED) {
            describe(queue, index, event);
            return index + 1;
        }
    }
    return 0;
}

/* A copy of what decides a timer's turn, so that sorting does not visit the records. */
typedef struct sort_key {
    int64_t deadline_ns;
    uint64_t order;
    int64_t id;
} sort_key;

static bool precedes(const sort_key *a, const sort_key *b) {
    return a->deadline_ns != b->deadline_ns ? a->deadline_ns < b->deadline_ns : a->order < b->order;
}

/* Merges the sorted runs [0, middle) and [middle, count). The spare room holds the first meanwhile. */
static void merge(sort_key *keys, uint32_t middle, uint32_t count, sort_key *spare) {
    if (precedes(&keys[middle - 1], &keys[middle])) {
        return;
    }
    memcpy(spare, keys, middle * sizeof *keys);
    const sort_key *left = spare;
    const sort_key *right = keys + middle;
    sort_key *to = keys;
    while (to < right && right < keys + count) {
        bool from_right = precedes(right, left);
        *to++ = *(from_right ? right : left);
        right += from_right;
        left += !from_right;
    }
    memcpy(to, left, (size_t)(right - to) * sizeof *keys);
}

/* Needs spare room for half of the keys. */
static void sort(sort_key *keys, uint32_t count, sort_key *spare) { // NOLINT(misc-no-recursion): 28 deep
    if (count > 1) {
        sort(keys, count / 2, spare);
        sort(keys + count / 2, count - count / 2, spare);
        merge(keys, count / 2, count, spare);
    }
}

int32_t nw_listing_create(const nw_queue *queue, nw_listing *listing) {
    size_t bytes = ((size_t)queue->size + queue->size / 2 + 1) * sizeof(sort_key);
    sort_key *keys = nw_pages_grow(NULL, 0, bytes);
    if (!keys) {
        return -ENOMEM;
    }
    uint32_t count = 0;
    nw_event event;
    for (uint32_t next = 0; (next = nw_queue_scan(queue, next, &event)) != 0;) {
        /* Counting from the next arming keeps the order right when the count has wrapped. */
        uint64_t order = (nw_queue_records(queue)[next - 1].order - queue->armings) % (1ULL << NW_ORDER_BITS);
        keys[count++] = (sort_key){event.deadline_ns, order, event.id};
    }
    sort(keys, count, keys + count);
    int64_t *ids = (int64_t *)(keys + count); /* the spare room is free again, and large enough */
    for (uint32_t i = 0; i < count; i++) {
        ids[i] = keys[i].id;
    }
    *listing = (nw_listing){ids, count, {keys, bytes}};
    return 0;
}

void nw_listing_free(const nw_listing *listing) {
    nw_pages_free(listing->memory.start, listing->memory.bytes);
}

int64_t nw_queue_list(const nw_queue *queue, nw_event *events, int64_t capacity) {
    nw_listing listing;
    int32_t error = !queue || !events || capacity < 1 ? -EINVAL : nw_listing_create(queue, &listing);
    if (error) {
        return error;
    }
    int64_t count = nw_min(listing.count, capacity);
    for (int64_t i = 0; i < count; i++) {
        describe(queue, (uint32_t)listing.ids[i], &events[i]);
    }
    nw_listing_free(&listing);
    return count;
}
