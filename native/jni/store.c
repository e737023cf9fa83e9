#include "store.h"

#include "lock.h"
#include "queue.h"

#include <errno.h>

enum {
    /* The steps of sorting in one call of nw_store_take. */
    SORT_STEPS = 8,
    /* A store this small leaves its memory untouched, so that an engine with few timers costs little. */
    SMALL = 2048,
};

struct nw_store {
    nw_mutex lock;
    int64_t start_ns;
    nw_queue *queue; /* null until room is first reserved */
};

int32_t nw_store_create(int64_t now_ns, nw_store **store) {
    nw_store *created = nw_pages_grow(NULL, 0, sizeof *created);
    if (!created) {
        return -ENOMEM;
    }
    created->start_ns = now_ns;
    *store = created;
    return 0;
}

void nw_store_destroy(nw_store *store) {
    nw_queue_destroy(store->queue);
    nw_pages_free(store, sizeof *store);
}

/* Changes what a slab keeps. Returns the memory that is newly kept, and releases what is no longer. */
static nw_span keep(nw_slab *slab, uint32_t items) {
    uint32_t before = slab->kept;
    slab->kept = items;
    for (uint32_t chunk = before > 0 ? (before - 1) >> slab->chunk_shift : 0;
         chunk > 0 && chunk << slab->chunk_shift >= items; chunk--) {
        if (slab->chunks[chunk].live == 0) {
            nw_slab_chunk_emptied(slab, chunk);
        }
    }
    return items > before ? nw_slab_span(slab, before, items) : (nw_span){NULL, 0};
}

int32_t nw_store_reserve(nw_store *store, int64_t events) {
    nw_span records = {NULL, 0};
    nw_span blocks = {NULL, 0};
    nw_lock(&store->lock);
    int32_t error = store->queue ? 0 : nw_queue_create(store->start_ns, &store->queue);
    error = error ? error : nw_queue_grow(store->queue, events);
    if (error == 0) {
        uint32_t kept = events > SMALL ? (uint32_t)events : 0;
        records = keep(&store->queue->slab, kept);
        blocks = keep(&store->queue->wheel.blocks, kept > 0 ? nw_wheel_blocks_for(kept) : 0);
    }
    nw_unlock(&store->lock);
    nw_pages_touch(records);
    nw_pages_touch(blocks);
    return error;
}

static void unlock_and_tell(nw_store *store, nw_store_times *times) {
    const nw_queue *queue = store->queue;
    *times = queue->size == 0 ? (nw_store_times){NW_NEVER, NW_NEVER}
                              : (nw_store_times){queue->due_ns, queue->chore_ns};
    nw_unlock(&store->lock);
}

/* The id of a record if it belongs to this address, and otherwise zero, which no queue accepts. */
static int64_t id_if_owned(const nw_queue *queue, int32_t index, int64_t address) {
    if ((uint32_t)index >= queue->room) {
        return 0;
    }
    const nw_record *record = &nw_queue_records(queue)[index];
    return record->generation % 2 == 1 && record->token == address
               ? (int64_t)(record->generation / 2 + 1) << NW_ID_SHIFT | index
               : 0;
}

void nw_store_file(nw_store *store, const nw_store_event *events, int32_t *records, int32_t count,
                   nw_store_times *times) {
    nw_lock(&store->lock);
    nw_queue *queue = store->queue;
    for (int32_t i = 0; i < count; i++) {
        __builtin_prefetch(&nw_queue_records(queue)[(uint32_t)records[i] % queue->room], 1);
    }
    for (int32_t i = 0; i < count; i++) {
        int64_t id = id_if_owned(queue, records[i], events[i].address);
        queue->armings = (uint64_t)events[i].order;
        if (id != 0) {
            nw_queue_reschedule(queue, id, events[i].time_ns);
        } else {
            id = nw_queue_schedule(queue, events[i].time_ns, events[i].address, NW_KEEP);
            records[i] = (int32_t)(id % NW_MAX_TIMERS);
        }
    }
    unlock_and_tell(store, times);
}

void nw_store_clear(nw_store *store, const int32_t *records, int32_t count, int64_t first_address,
                    nw_store_times *times) {
    nw_lock(&store->lock);
    for (int32_t i = 0; i < count; i++) {
        nw_queue_cancel(store->queue, id_if_owned(store->queue, records[i], first_address + i));
    }
    unlock_and_tell(store, times);
}

static bool pop(nw_queue *queue, int64_t limit_ns, nw_store_event *taken) {
    if (queue->heap.size == 0) {
        return false;
    }
    int64_t order = (int64_t)nw_queue_records(queue)[queue->heap.nodes[0].index].order;
    nw_event event;
    if (!nw_queue_pop(queue, limit_ns, &event)) {
        return false;
    }
    *taken = (nw_store_event){event.deadline_ns, order, event.token};
    return true;
}

int32_t nw_store_take(nw_store *store, int64_t limit_ns, nw_store_event *events, nw_store_times *times) {
    int32_t count = 0;
    nw_lock(&store->lock);
    for (int steps = 0; count < NW_STORE_BATCH;) {
        if (pop(store->queue, limit_ns, &events[count])) {
            count++;
        } else if (steps++ == SORT_STEPS || !nw_queue_sort(store->queue, limit_ns, NW_NEVER)) {
            break;
        }
    }
    unlock_and_tell(store, times);
    return count;
}

void nw_store_sort(nw_store *store, int64_t now_ns, nw_store_times *times) {
    nw_lock(&store->lock);
    nw_queue_chore(store->queue, now_ns);
    unlock_and_tell(store, times);
}

int64_t nw_store_bytes(nw_store *store) {
    nw_lock(&store->lock);
    int64_t bytes = store->queue ? nw_queue_bytes(store->queue) : 0;
    nw_unlock(&store->lock);
    return bytes;
}
