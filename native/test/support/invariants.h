/* What tests know of the insides of the structures. */
#ifndef NW_TEST_INVARIANTS_H
#define NW_TEST_INVARIANTS_H

#include "engine.h"
#include "queue_binding.h"
#include "queue_listing.h"

/* What must hold between any two calls. Each check visits the whole structure. */
void check_heap(const nw_heap *heap, const nw_record *records);
void check_slab(const nw_slab *slab);
void check_wheel(const nw_wheel *wheel, const nw_record *records);
void check_queue(const nw_queue *queue, int64_t latest_ns); /* the latest time that it has been told */
void check_engine(nw_engine *engine);

/* Returns once this many threads are in the note's sleep, or an engine's waiter is. */
void await_sleepers(nw_note *note, uint32_t sleepers);
void await_sleeping_waiter(nw_engine *engine);

/* Makes the record of a stale id as old as it would be with `uses` uses left. */
void age_record(nw_queue *queue, int64_t stale_id, uint32_t uses);

/* Makes the count that breaks ties wrap after this many armings. */
void age_arming_count(nw_queue *queue, uint32_t armings);

/* Makes a queue look as if it held NW_MAX_TIMERS. It is then fit only to refuse one more. */
void feign_full(nw_queue *queue);

#endif
