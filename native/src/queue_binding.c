#include "queue_binding.h"

#include "queue_filing.h"

int32_t nw_queue_lend(nw_queue *queue, int64_t *ids, int32_t capacity) {
    int32_t error = make_room(queue);
    int32_t count = 0;
    for (; count < capacity && queue->slab.live < queue->room; count++) {
        uint32_t index = nw_slab_take(&queue->slab);
        nw_record *record = &nw_queue_records(queue)[index];
        record->place = NW_FIRED;
        record->keep = true;
        ids[count] = (int64_t)(record->generation / 2) << NW_ID_SHIFT | index;
    }
    queue->size += (uint32_t)count;
    return error ? error : count;
}

/* Finds a lent record, and gives it the generation of the id. */
static inline bool revive(nw_queue *queue, int64_t id, uint32_t *index) {
    *index = (uint32_t)id % NW_MAX_TIMERS;
    if (*index >= queue->room || !nw_queue_records(queue)[*index].keep) {
        return false;
    }
    nw_queue_records(queue)[*index].generation = (uint32_t)(id >> NW_ID_SHIFT) * 2 - 1;
    return true;
}

static inline void fetch(const nw_queue *queue, int64_t id) {
    uint32_t index = (uint32_t)id % NW_MAX_TIMERS;
    if (index < queue->room) {
        __builtin_prefetch(&nw_queue_records(queue)[index], 1);
    }
}

void nw_queue_apply(nw_queue *queue, const nw_batch *batch) {
    uint32_t index = 0;
    for (int32_t i = 0; i < batch->arming_count; i++) {
        fetch(queue, batch->armings[i].id);
    }
    for (int32_t i = 0; i < batch->returned_count; i++) {
        fetch(queue, batch->returned[i]);
    }
    for (const nw_event *arming = batch->armings; arming < batch->armings + batch->arming_count; arming++) {
        if (revive(queue, arming->id & ~NW_SAME_TOKEN, &index)) {
            if (!(arming->id & NW_SAME_TOKEN)) {
                nw_queue_records(queue)[index].token = arming->token;
            }
            move(queue, index, arming->deadline_ns);
        }
    }
    for (int32_t i = 0; i < batch->returned_count; i++) {
        if (revive(queue, batch->returned[i], &index)) {
            unfile(queue, index);
            discard(queue, index);
        }
    }
}

bool nw_queue_next_in_round(nw_queue *queue, int64_t now_ns, int64_t done_id, nw_event *event) {
    nw_queue_cancel(queue, done_id);
    bool taken = nw_queue_poll(queue, now_ns, event, 1) == 1;
    queue->holding |= taken;
    return taken;
}

bool nw_queue_offer_in_round(nw_queue *queue, int64_t now_ns, int64_t done_id, nw_event *event) {
    nw_queue_cancel(queue, done_id);
    if (!queue->holding) {
        queue->round_start = queue->refiled;
    }
    bool found = nw_queue_find_due(queue, now_ns, queue->round_start + NW_TRY_WORK);
    queue->holding |= found;
    return found && nw_queue_peek(queue, event);
}

void nw_queue_end_round(nw_queue *queue, int64_t done_id) {
    nw_queue_cancel(queue, done_id);
    queue->holding = false;
    while (queue->wheel.slots[NW_SLOT_HELD].count > 0) {
        nw_queue_refile(queue, NW_SLOT_HELD);
    }
}

uint32_t nw_queue_record_count(const nw_queue *queue) {
    return queue->slab.capacity;
}

nw_span nw_queue_record_span(const nw_queue *queue, uint32_t first, uint32_t count) {
    return (nw_span){nw_queue_records(queue) + first, count * sizeof(nw_record)};
}
