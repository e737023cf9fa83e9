/* What only the Java binding needs of a queue. */
#ifndef NW_QUEUE_BINDING_H
#define NW_QUEUE_BINDING_H

#include "queue.h"

/*
 * ---- For a binding that makes its own ids and sends its changes in batches. ----
 *
 * The binding borrows records, and makes each new id by adding 1 << NW_ID_SHIFT to the record's last, for as
 * long as that is positive. A borrowed record stays borrowed when it fires.
 */

enum { NW_BATCH = 128 };

/* Added to an arming's id, leaves the record's token as it is. */
#define NW_SAME_TOKEN INT64_MIN

typedef struct nw_batch {
    int32_t arming_count;
    int32_t returned_count;
    nw_event armings[NW_BATCH]; /* each replaces whatever its record was armed with */
    int64_t returned[NW_BATCH]; /* the last ids of records that the binding is done with */
} nw_batch;

/* Lends at least one record and stores their last ids. Returns how many, -ENOMEM or -ENOSPC. */
int32_t nw_queue_lend(nw_queue *queue, int64_t *ids, int32_t capacity);

/* Applies the armings in order, then cancels and frees the returned records. Their cache misses overlap. */
void nw_queue_apply(nw_queue *queue, const nw_batch *batch);

/* ---- For a binding that runs a handler between one timer and the next. ---- */

/*
 * Cancels done_id, if it is valid, and takes one due timer. From the first timer taken until
 * nw_queue_end_round, timers armed for now_ns or earlier are held back.
 */
bool nw_queue_next_in_round(nw_queue *queue, int64_t now_ns, int64_t done_id, nw_event *event);

/* As nw_queue_next_in_round, but the timer stays pending, and the whole round sorts as much as one
 * nw_queue_try_poll. */
bool nw_queue_offer_in_round(nw_queue *queue, int64_t now_ns, int64_t done_id, nw_event *event);

void nw_queue_end_round(nw_queue *queue, int64_t done_id);

/* ---- For a binding that reads records in place. ---- */

/* How many records there is memory for. They move only when this number changes. */
uint32_t nw_queue_record_count(const nw_queue *queue);

/* The memory of `count` records from `first` on. */
nw_span nw_queue_record_span(const nw_queue *queue, uint32_t first, uint32_t count);

#endif
