#include "queue_state.h"

#include "queue_filing.h"

#include <errno.h>

int64_t nw_queue_clock(const nw_queue *queue) {
    return queue->now_ns;
}

/* A chunk whose memory was released remembers one generation for all the records that it has not carved. */
uint32_t nw_queue_generation(const nw_queue *queue, uint32_t slot) {
    const nw_chunk *chunk = &queue->slab.chunks[slot >> queue->slab.chunk_shift];
    bool carved = slot % (1U << queue->slab.chunk_shift) < chunk->carved;
    return ((carved ? nw_queue_records(queue)[slot].generation : chunk->first_generation) + 1) / 2;
}

uint32_t nw_queue_slot_count(const nw_queue *queue) {
    uint32_t count = queue->room;
    while (count > 0 && nw_queue_generation(queue, count - 1) == 0) {
        count--;
    }
    return count;
}

/* A new slab hands its records out in order. Those that get no timer are given back at the finish. */
int32_t nw_queue_restore_slot(nw_queue *queue, uint32_t generation) {
    int32_t error = generation > NW_LAST_GENERATION / 2 ? -EBADMSG : make_room(queue);
    if (error == 0) {
        nw_queue_records(queue)[nw_slab_take(&queue->slab)].generation = 2 * generation;
    }
    return error;
}

int32_t nw_queue_restore_timer(nw_queue *queue, uint32_t slot_and_flags, int64_t deadline_ns, int64_t token) {
    uint32_t slot = slot_and_flags % NW_MAX_TIMERS;
    uint32_t flags = slot_and_flags - slot;
    if (slot >= queue->slab.live ||
        (flags != 0 && flags != NW_SAVED_KEPT && flags != (NW_SAVED_KEPT | NW_SAVED_FIRED))) {
        return -EBADMSG;
    }
    nw_record *record = &nw_queue_records(queue)[slot];
    if (record->generation == 0 || record->generation % 2 == 1) {
        return -EBADMSG; /* the slot never issued an id, or has a timer already */
    }
    record->generation--;
    record->token = token;
    record->keep = flags != 0;
    queue->size++;
    if (flags & NW_SAVED_FIRED) {
        record->deadline_ns = deadline_ns;
        record->place = NW_FIRED;
    } else {
        arm(queue, slot, deadline_ns);
    }
    return 0;
}

/* From the top down, so that the lowest slots are the first to be used again. */
void nw_queue_restore_finish(nw_queue *queue) {
    for (uint32_t slot = queue->slab.live; slot-- > 0;) {
        uint32_t generation = nw_queue_records(queue)[slot].generation;
        if (generation % 2 == 0) {
            nw_slab_give(&queue->slab, slot, generation);
        }
    }
}
