#include "pages.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Linux 5.14. An older kernel refuses it, and pages fault in when first written. */
enum { ADVICE_POPULATE_WRITE = 23 };

/* Blocks up to this size share the C heap. For larger ones malloc would make maps that we could not count. */
enum { SMALL_BYTES = 65536, ALIGNMENT = 128 };

static atomic_int maps;

bool nw_pages_out_of_maps(void) {
    return atomic_load(&maps) >= NW_MAX_MAPS;
}

static void *map(size_t bytes) {
    void *base = atomic_fetch_add(&maps, 1) < NW_MAX_MAPS
                     ? mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                     : MAP_FAILED;
    if (base == MAP_FAILED) {
        atomic_fetch_sub(&maps, 1);
        return NULL;
    }
    return base;
}

static void *allocate(size_t bytes) {
    void *base = NULL;
    return posix_memalign(&base, ALIGNMENT, bytes) == 0 ? memset(base, 0, bytes) : NULL;
}

void *nw_pages_grow(void *base, size_t old_bytes, size_t new_bytes) {
    void *grown = NULL;
    if (old_bytes > SMALL_BYTES) {
        grown = mremap(base, old_bytes, new_bytes, MREMAP_MAYMOVE);
        grown = grown == MAP_FAILED ? NULL : grown;
    } else {
        grown = new_bytes > SMALL_BYTES ? map(new_bytes) : allocate(new_bytes);
        if (grown && base) {
            memcpy(grown, base, old_bytes);
            free(base);
        }
    }
    if (grown && new_bytes > NW_CHUNK_BYTES) {
        madvise(grown, new_bytes, MADV_HUGEPAGE);
    }
    return grown;
}

void nw_pages_free(void *base, size_t bytes) {
    if (bytes <= SMALL_BYTES) {
        free(base);
    } else if (base) {
        munmap(base, bytes);
        atomic_fetch_sub(&maps, 1);
    }
}

void nw_pages_touch(nw_span span) {
    if (span.bytes > 0) {
        madvise(span.start, span.bytes, ADVICE_POPULATE_WRITE);
    }
}

void nw_pages_release(void *chunk) {
    madvise(chunk, NW_CHUNK_BYTES, MADV_DONTNEED);
}
