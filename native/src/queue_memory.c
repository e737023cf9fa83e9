/* A queue's creation, growth and end. */
#include "queue.h"

#include <errno.h>

enum { FIRST_ROOM = 32 }; /* the smallest slab */

int32_t nw_queue_create(int64_t now_ns, nw_queue **queue) {
    if (!queue) {
        return -EINVAL;
    }
    nw_queue *created = nw_pages_grow(NULL, 0, sizeof *created);
    if (!created) {
        return -ENOMEM;
    }
    created->due_ns = created->chore_ns = created->wheel_ns = NW_NEVER;
    created->now_ns = now_ns;
    nw_slab_init(&created->slab, NW_RECORD_SHIFT);
    nw_wheel_init(&created->wheel, now_ns);
    *queue = created;
    return 0;
}

void nw_queue_destroy(nw_queue *queue) {
    if (queue) {
        nw_heap_destroy(&queue->heap);
        nw_slab_destroy(&queue->slab);
        nw_slab_destroy(&queue->wheel.blocks);
        nw_pages_free(queue, sizeof *queue);
    }
}

int32_t nw_queue_grow(nw_queue *queue, int64_t records) {
    if (records > NW_MAX_TIMERS) {
        return -ENOSPC;
    }
    if (records <= queue->room) {
        return 0;
    }
    /* The slab can be left larger than `room` by a failure below. It still hands out the lowest indices. */
    if (!nw_slab_grow(&queue->slab, (uint32_t)records)) {
        return -ENOMEM;
    }
    uint32_t room = FIRST_ROOM;
    while (room < records) {
        room *= 2;
    }
    if (!nw_heap_grow(&queue->heap, room) || !nw_slab_grow(&queue->wheel.blocks, nw_wheel_blocks_for(room))) {
        return -ENOMEM;
    }
    queue->room = room;
    return 0;
}

static nw_span keep(nw_slab *slab, uint32_t items) {
    slab->kept = items > slab->kept ? items : slab->kept;
    return nw_slab_span(slab, 0, items);
}

int32_t nw_queue_keep(nw_queue *queue, int64_t capacity, nw_span spans[NW_SPANS]) {
    if (!queue || capacity < 0 || capacity > NW_MAX_TIMERS) {
        return -EINVAL;
    }
    int32_t error = nw_queue_grow(queue, capacity);
    if (error == 0 && capacity > 0) {
        spans[0] = keep(&queue->slab, (uint32_t)capacity);
        spans[1] = keep(&queue->wheel.blocks, nw_wheel_blocks_for((uint32_t)capacity));
        spans[2] = nw_heap_keep(&queue->heap, (uint32_t)capacity);
    }
    return error;
}

int32_t nw_queue_reserve(nw_queue *queue, int64_t capacity) {
    nw_span spans[NW_SPANS] = {{0}};
    int32_t error = nw_queue_keep(queue, capacity, spans);
    nw_touch_spans(spans);
    return error;
}

void nw_queue_look_ahead(nw_queue *queue, uint32_t more, nw_span spans[NW_SPANS]) {
    const nw_slab *blocks = &queue->wheel.blocks;
    if (nw_queue_grow(queue, (int64_t)queue->slab.live + more) == 0) {
        spans[0] = nw_slab_span(&queue->slab, queue->slab.live, queue->slab.live + more);
        spans[1] = nw_slab_span(blocks, blocks->live, blocks->live + nw_wheel_blocks_for(more));
    }
}

void nw_touch_spans(const nw_span spans[NW_SPANS]) {
    for (int i = 0; i < NW_SPANS; i++) {
        nw_pages_touch(spans[i]);
    }
}

int64_t nw_queue_bytes(const nw_queue *queue) {
    return (int64_t)(sizeof *queue + nw_slab_bytes(&queue->slab) + nw_slab_bytes(&queue->wheel.blocks) +
                     queue->heap.touched * sizeof(nw_node));
}
