#include "slab.h"

enum {
    MIN_BYTES = 1024,
    PAGE_BYTES = 65536, /* a multiple of every supported page size */
};

void nw_slab_init(nw_slab *slab, uint32_t item_shift) {
    *slab = (nw_slab){.item_shift = item_shift, .chunk_shift = NW_CHUNK_SHIFT - item_shift};
}

void nw_slab_destroy(nw_slab *slab) {
    nw_pages_free(slab->items, (size_t)slab->capacity << slab->item_shift);
    nw_pages_free(slab->chunks, slab->chunk_count * sizeof(nw_chunk));
}

bool nw_slab_grow(nw_slab *slab, uint32_t items) {
    if (items <= slab->capacity) {
        return true;
    }
    size_t bytes = MIN_BYTES;
    while (bytes < (size_t)items << slab->item_shift) {
        bytes *= 2;
    }
    uint32_t chunk_count = (uint32_t)((bytes - 1) / NW_CHUNK_BYTES + 1);
    if (chunk_count > slab->chunk_count) {
        nw_chunk *chunks =
            nw_pages_grow(slab->chunks, slab->chunk_count * sizeof(nw_chunk), chunk_count * sizeof(nw_chunk));
        if (!chunks) {
            return false;
        }
        slab->chunks = chunks;
        slab->chunk_count = chunk_count;
    }
    char *grown = nw_pages_grow(slab->items, (size_t)slab->capacity << slab->item_shift, bytes);
    if (!grown) {
        return false;
    }
    slab->items = grown;
    slab->capacity = (uint32_t)(bytes >> slab->item_shift);
    return true;
}

nw_span nw_slab_span(const nw_slab *slab, uint32_t from, uint32_t to) {
    size_t start = ((size_t)from << slab->item_shift) / PAGE_BYTES * PAGE_BYTES;
    size_t end = (size_t)(to < slab->capacity ? to : slab->capacity) << slab->item_shift;
    return start < end ? (nw_span){slab->items + start, end - start} : (nw_span){NULL, 0};
}

size_t nw_slab_bytes(const nw_slab *slab) {
    size_t items = 0;
    for (uint32_t first = 0; first < slab->capacity; first += 1U << slab->chunk_shift) {
        items += slab->chunks[first >> slab->chunk_shift].carved;
    }
    return (items > slab->kept ? items : slab->kept) << slab->item_shift;
}

static void release(nw_slab *slab, uint32_t number) {
    nw_chunk *chunk = &slab->chunks[number];
    /* A released chunk restarts all its items at its highest generation: leave them most of their life. */
    if (number << slab->chunk_shift < slab->kept || chunk->last_generation > NW_LAST_GENERATION / 2) {
        return;
    }
    chunk->carved = 0;
    chunk->first_generation = chunk->last_generation;
    nw_pages_release(slab->items + ((size_t)number << NW_CHUNK_SHIFT));
}

/* One empty chunk, the lower, is spared, so that a count that wavers at a boundary makes no system calls. */
void nw_slab_chunk_emptied(nw_slab *slab, uint32_t number) {
    uint32_t spare = slab->spare;
    if (spare == 0 || spare == number || slab->chunks[spare].live > 0) {
        slab->spare = number;
        return;
    }
    slab->spare = spare < number ? spare : number;
    release(slab, spare < number ? number : spare);
}
