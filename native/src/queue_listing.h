/* A queue's pending timers, one by one or all in firing order. */
#ifndef NW_QUEUE_LISTING_H
#define NW_QUEUE_LISTING_H

#include "queue.h"

/* Describes the pending timer with the lowest index from `from` on. Returns the next `from`, or 0. */
uint32_t nw_queue_scan(const nw_queue *queue, uint32_t from, nw_event *event);

typedef struct nw_listing {
    int64_t *ids; /* in firing order */
    uint32_t count;
    nw_span memory;
} nw_listing;

/* Returns 0, after which the listing must be freed, or -ENOMEM. */
int32_t nw_listing_create(const nw_queue *queue, nw_listing *listing);
void nw_listing_free(const nw_listing *listing);

#endif
