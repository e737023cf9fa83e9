/*
 * What a snapshot holds of a queue, apart from how it is written down: snapshot.c and the Java binding each
 * read and write the bytes. An id is a generation and a slot, which is the index of a record. A slot's
 * generation here is that of the last id that it issued, or 0.
 */
#ifndef NW_QUEUE_STATE_H
#define NW_QUEUE_STATE_H

#include "queue.h"

/* Flags above a timer's slot: it has NW_KEEP, and it has fired and not been armed again. */
#define NW_SAVED_KEPT (1U << 28)
#define NW_SAVED_FIRED (1U << 29)

/* The caller's clock, as last seen. */
int64_t nw_queue_clock(const nw_queue *queue);

/* No slot from this one on has ever issued an id. */
uint32_t nw_queue_slot_count(const nw_queue *queue);

/* Needs slot < nw_queue_slot_count. */
uint32_t nw_queue_generation(const nw_queue *queue, uint32_t slot);

/*
 * A new queue is restored by adding all its slots, then its timers in firing order, and then finishing. Until
 * then it is fit only to be destroyed. Whatever no queue could have held is refused with -EBADMSG.
 */
int32_t nw_queue_restore_slot(nw_queue *queue, uint32_t generation); /* also -ENOMEM and -ENOSPC */
int32_t nw_queue_restore_timer(nw_queue *queue, uint32_t slot_and_flags, int64_t deadline_ns, int64_t token);
void nw_queue_restore_finish(nw_queue *queue);

#endif
