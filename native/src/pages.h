/* All of the library's memory. Tests link their own version, to inject failures and to help sanitizers. */
#ifndef NW_PAGES_H
#define NW_PAGES_H

#include "nanowheel.h"

#include <stdbool.h>
#include <stddef.h>

/* The size of a huge page, and the unit in which memory goes back to the system. */
#define NW_CHUNK_SHIFT 21
#define NW_CHUNK_BYTES ((size_t)1 << NW_CHUNK_SHIFT)

/* A range of memory to fault in. */
typedef struct nw_span {
    void *start;
    size_t bytes;
} nw_span;

/*
 * Allocates memory (base null, old_bytes 0) or grows it, which may move it. New bytes are zero. Aligned to
 * 128 bytes at least. On failure returns null and keeps `base`. A block above 64 KB is a memory map of its
 * own: it moves without a copy, costs nothing until touched, and counts towards NW_MAX_MAPS.
 */
void *nw_pages_grow(void *base, size_t old_bytes, size_t new_bytes);

/* Whether NW_MAX_MAPS maps are in use, which explains a failure. */
bool nw_pages_out_of_maps(void);

/* Null is ignored. */
void nw_pages_free(void *base, size_t bytes);

/* Faults a range in, from Linux 5.14. It changes no byte, so the range may have moved or been freed
 * meanwhile. */
void nw_pages_touch(nw_span span);

/* Gives one chunk's memory back. It stays mapped, and reads as zero or as it was. */
void nw_pages_release(void *chunk);

#endif
