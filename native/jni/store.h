/*
 * The store behind a Java engine: one queue whose events name cells of Java's pages. Only Java needs it.
 *
 * Arming threads never file here. The engine's own threads do, one at a time, shortly before timers are due.
 * The lock is between them and an arming thread that reserves more room, which may move the records.
 */
#ifndef NW_STORE_H
#define NW_STORE_H

#include <stdint.h>

/* Store.BATCH */
enum { NW_STORE_BATCH = 64 };

typedef struct nw_store nw_store;

typedef struct nw_store_event {
    int64_t time_ns;
    int64_t order; /* breaks ties */
    int64_t address;
} nw_store_event;

/* Each call that changes the queue fills these in. */
typedef struct nw_store_times {
    int64_t earliest_ns; /* no event is due before this */
    int64_t sort_ns;     /* when nw_store_sort next has work */
} nw_store_times;

/* Returns 0 or -ENOMEM. */
int32_t nw_store_create(int64_t now_ns, nw_store **store);
void nw_store_destroy(nw_store *store);

/* Keeps memory for this many events, which may be fewer than before. Returns 0, -ENOMEM or -ENOSPC. */
int32_t nw_store_reserve(nw_store *store, int64_t events);

/*
 * Files events, for which room has been reserved. An address keeps its record until it is cleared, so a
 * page's records stay together. records[i] is event i's, or any other number if it has none, and is then
 * replaced.
 */
void nw_store_file(nw_store *store, const nw_store_event *events, int32_t *records, int32_t count,
                   nw_store_times *times);

/* Drops the events and records of consecutive addresses. */
void nw_store_clear(nw_store *store, const int32_t *records, int32_t count, int64_t first_address,
                    nw_store_times *times);

/* Takes up to NW_STORE_BATCH events that are due by limit_ns, with a bounded amount of sorting. */
int32_t nw_store_take(nw_store *store, int64_t limit_ns, nw_store_event *events, nw_store_times *times);

/* Empties part of a crowded slot of the wheel ahead of need. */
void nw_store_sort(nw_store *store, int64_t now_ns, nw_store_times *times);

int64_t nw_store_bytes(nw_store *store);

#endif
