/*
 * A flat array of equal items, handed out by index. Taking from the lowest chunk with room lets the high
 * chunks empty after a burst, and an empty chunk goes back to the system.
 */
#ifndef NW_SLAB_H
#define NW_SLAB_H

#include "pages.h"

#include <stdbool.h>
#include <stdint.h>

#define NW_SLAB_MAX_CHUNKS 4096

/* An item that reaches this generation is never used again, so a generation never repeats. */
#define NW_LAST_GENERATION ((1U << 30) - 2)

/* How every item begins. The link is the slab's only while the item is free. */
typedef struct __attribute__((may_alias)) nw_item {
    uint32_t link;
    uint32_t generation;
} nw_item;

typedef struct nw_chunk {
    uint32_t live;
    uint32_t carved; /* items handed out at least once; those not live are on the free list */
    uint32_t free_head;
    uint32_t first_generation; /* of the items yet to be carved */
    uint32_t last_generation;  /* the highest given back, which outlives a release of the memory */
} nw_chunk;

typedef struct nw_slab {
    char *items;
    nw_chunk *chunks;
    uint32_t chunk_count;
    uint32_t capacity;
    uint32_t live;
    uint32_t item_shift;
    uint32_t chunk_shift;
    uint32_t kept;                          /* items whose memory is never released */
    uint32_t spare;                         /* a chunk that emptied and was not released, or 0 */
    uint64_t full[NW_SLAB_MAX_CHUNKS / 64]; /* a bit for each chunk */
} nw_slab;

void nw_slab_init(nw_slab *slab, uint32_t item_shift);
void nw_slab_destroy(nw_slab *slab);

/* Makes room for `items` in all. It may move them. */
bool nw_slab_grow(nw_slab *slab, uint32_t items);

/* The memory of items [from, to), widened to whole pages. */
nw_span nw_slab_span(const nw_slab *slab, uint32_t from, uint32_t to);

/* The memory that has been touched and not released, about. */
size_t nw_slab_bytes(const nw_slab *slab);

void nw_slab_chunk_emptied(nw_slab *slab, uint32_t number);

static inline nw_item *nw_slab_item(const nw_slab *slab, uint32_t index) {
    return (nw_item *)(slab->items + ((size_t)index << slab->item_shift));
}

/* Needs live < capacity. The item's generation is at least the one that it was last given back with. */
static inline uint32_t nw_slab_take(nw_slab *slab) {
    uint32_t word = 0;
    while (slab->full[word] == UINT64_MAX) {
        word++;
    }
    uint32_t number = word * 64 + (uint32_t)__builtin_ctzll(~slab->full[word]);
    nw_chunk *chunk = &slab->chunks[number];
    uint32_t index = chunk->free_head;
    if (chunk->live < chunk->carved) {
        chunk->free_head = nw_slab_item(slab, index)->link;
    } else {
        index = (number << slab->chunk_shift) + chunk->carved++;
        nw_slab_item(slab, index)->generation = chunk->first_generation;
    }
    slab->full[word] |= (uint64_t)(++chunk->live >> slab->chunk_shift) << (number % 64);
    slab->live++;
    return index;
}

static inline void nw_slab_give(nw_slab *slab, uint32_t index, uint32_t generation) {
    nw_item *item = nw_slab_item(slab, index);
    item->generation = generation;
    if (generation >= NW_LAST_GENERATION) {
        return;
    }
    uint32_t number = index >> slab->chunk_shift;
    nw_chunk *chunk = &slab->chunks[number];
    chunk->last_generation = generation > chunk->last_generation ? generation : chunk->last_generation;
    item->link = chunk->free_head;
    chunk->free_head = index;
    slab->full[number / 64] &= ~(1ULL << (number % 64));
    slab->live--;
    if (--chunk->live == 0 && number > 0) {
        nw_slab_chunk_emptied(slab, number);
    }
}

#endif
