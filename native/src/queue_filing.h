/* How a queue's records are found, filed and freed. It is for the files that implement the queue. */
#ifndef NW_QUEUE_FILING_H
#define NW_QUEUE_FILING_H

#include "os.h"
#include "queue.h"

/* A live record's generation is odd, and an id carries it halved and rounded up, which is never zero. */
static inline int64_t id_of(const nw_queue *queue, uint32_t index) {
    return (int64_t)(nw_queue_records(queue)[index].generation / 2 + 1) << NW_ID_SHIFT | index;
}

static inline nw_record *find(const nw_queue *queue, int64_t id) {
    uint64_t index = (uint64_t)id % (1ULL << NW_ID_SHIFT);
    if (index >= queue->room) {
        return NULL;
    }
    nw_record *record = &nw_queue_records(queue)[index];
    return record->generation == ((uint64_t)id >> NW_ID_SHIFT) * 2 - 1 ? record : NULL;
}

static inline void describe(const nw_queue *queue, uint32_t index, nw_event *event) {
    const nw_record *record = &nw_queue_records(queue)[index];
    *event = (nw_event){id_of(queue, index), record->token, record->deadline_ns};
}

static inline void file(nw_queue *queue, uint32_t index, uint32_t place) {
    nw_record *record = &nw_queue_records(queue)[index];
    record->place = place & 1023;
    if (place == NW_IN_HEAP) {
        nw_heap_push(&queue->heap, nw_queue_records(queue), index);
        return;
    }
    record->position = nw_wheel_push(&queue->wheel, place, index);
    uint32_t count = queue->wheel.slots[place].count;
    if (count == 1 && place < NW_TIMED_SLOTS) {
        queue->wheel_ns = nw_min(queue->wheel_ns, nw_wheel_start(place / NW_RING, record->deadline_ns));
    } else if (count == NW_CROWD + 1) {
        queue->chore_ns = nw_min(queue->chore_ns, nw_wheel_ripest(&queue->wheel, INT64_MIN).time_ns);
    }
}

static inline void unfile(nw_queue *queue, uint32_t index) {
    nw_record *records = nw_queue_records(queue);
    if (records[index].place < NW_SLOTS) {
        nw_wheel_remove(&queue->wheel, records, index);
    } else if (records[index].place == NW_IN_HEAP) {
        nw_heap_remove(&queue->heap, records, records[index].position);
    }
}

static inline bool is_held(const nw_queue *queue, int64_t deadline_ns) {
    return queue->holding && deadline_ns <= queue->now_ns;
}

static inline void stamp(nw_queue *queue, nw_record *record, int64_t deadline_ns) {
    record->deadline_ns = deadline_ns;
    record->order = queue->armings++ % (1ULL << NW_ORDER_BITS);
    queue->due_ns = nw_min(queue->due_ns, deadline_ns);
}

static inline void arm(nw_queue *queue, uint32_t index, int64_t deadline_ns) {
    stamp(queue, &nw_queue_records(queue)[index], deadline_ns);
    file(queue, index,
         is_held(queue, deadline_ns) ? NW_SLOT_HELD : nw_wheel_slot_for(&queue->wheel, deadline_ns));
}

/* A timer stays in its slot unless it is now due before the slot starts. */
static inline void move(nw_queue *queue, uint32_t index, int64_t deadline_ns) {
    nw_record *record = &nw_queue_records(queue)[index];
    if (record->place < NW_TIMED_SLOTS && nw_wheel_starts_by(&queue->wheel, record->place, deadline_ns) &&
        !is_held(queue, deadline_ns)) {
        stamp(queue, record, deadline_ns);
    } else {
        unfile(queue, index);
        arm(queue, index, deadline_ns);
    }
}

static inline void discard(nw_queue *queue, uint32_t index) {
    nw_queue_records(queue)[index].keep = false;
    nw_slab_give(&queue->slab, index, nw_queue_records(queue)[index].generation + 1);
    queue->size--;
}

static inline int32_t make_room(nw_queue *queue) {
    return queue->slab.live < queue->room ? 0 : nw_queue_grow(queue, (int64_t)queue->room + 1);
}

/* Moves up to NW_STEP timers out of a slot. One that would land there again goes to the heap instead. */
void nw_queue_refile(nw_queue *queue, uint32_t slot);

/*
 * Sorts until the top of the heap is the first timer to fire, and says whether that is due. It gives up, and
 * returns false, once the count in `refiled` has reached `work_limit`.
 */
bool nw_queue_find_due(nw_queue *queue, int64_t now_ns, uint64_t work_limit);

#endif
