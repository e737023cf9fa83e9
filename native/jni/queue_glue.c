/* The natives behind PolledTimers. */
#include "glue.h"

#include "queue_binding.h"
#include "queue_listing.h"
#include "queue_state.h"

/* SnapshotFormat.BLOCK, Batch.LOAN and TimerQueue.EVENT_LONGS */
enum { BLOCK = 256, LOAN = 64, EVENT_LONGS = sizeof(nw_event) / sizeof(jlong) };

static void copy_events(JNIEnv *env, jlongArray to, const nw_event *events, int32_t count) {
    if (count > 0) {
        (*env)->SetLongArrayRegion(env, to, 0, count * EVENT_LONGS, (const jlong *)events);
    }
}

static void read_batch(JNIEnv *env, nw_batch *batch, jlongArray armings, jint arming_count,
                       jlongArray returned, jint returned_count) {
    batch->arming_count = (int32_t)nw_min(arming_count, NW_BATCH);
    batch->returned_count = (int32_t)nw_min(returned_count, NW_BATCH);
    if (arming_count > 0) {
        (*env)->GetLongArrayRegion(env, armings, 0, batch->arming_count * EVENT_LONGS,
                                   (jlong *)batch->armings);
    }
    if (returned_count > 0) {
        (*env)->GetLongArrayRegion(env, returned, 0, batch->returned_count, batch->returned);
    }
}

static jint copy_ids(JNIEnv *env, jlongArray to, const int64_t *ids, int32_t count) {
    if (count > 0) {
        (*env)->SetLongArrayRegion(env, to, 0, count, ids);
    }
    return count;
}

static jlong queue_create(STATIC_ARGS, jlong now) {
    nw_queue *queue = NULL;
    int32_t error = nw_queue_create(now, &queue);
    return error ? error : (jlong)(intptr_t)queue;
}

static void queue_destroy(STATIC_ARGS, jlong queue) {
    nw_queue_destroy(pointer(queue));
}

static jint queue_reserve(STATIC_ARGS, jlong queue, jlong capacity) {
    return nw_queue_reserve(pointer(queue), capacity);
}

static jint queue_lend(STATIC_ARGS, jlong queue, jlongArray out) {
    int64_t ids[LOAN];
    return copy_ids(env, out, ids, nw_queue_lend(pointer(queue), ids, LOAN));
}

static jlong queue_apply(STATIC_ARGS, jlong queue, jlongArray armings, jint arming_count, jlongArray returned,
                         jint returned_count) {
    nw_batch batch;
    read_batch(env, &batch, armings, arming_count, returned, returned_count);
    nw_queue_apply(pointer(queue), &batch);
    return nw_queue_next_deadline(pointer(queue));
}

static jint queue_records(STATIC_ARGS, jlong queue) {
    return (jint)nw_queue_record_count(pointer(queue));
}

static jobject queue_window(STATIC_ARGS, jlong queue, jint first, jint count) {
    nw_span records = nw_queue_record_span(pointer(queue), (uint32_t)first, (uint32_t)count);
    return (*env)->NewDirectByteBuffer(env, records.start, (jlong)records.bytes);
}

static jboolean queue_offer_in_round(STATIC_ARGS, jlong queue, jlong now, jlong done_id, jlongArray out) {
    nw_event event;
    bool found = nw_queue_offer_in_round(pointer(queue), now, done_id, &event);
    copy_events(env, out, &event, found);
    return found;
}

static jboolean queue_next_in_round(STATIC_ARGS, jlong queue, jlong now, jlong done_id, jlongArray out) {
    nw_event event;
    bool taken = nw_queue_next_in_round(pointer(queue), now, done_id, &event);
    copy_events(env, out, &event, taken);
    return taken;
}

static jlong queue_end_round(STATIC_ARGS, jlong queue, jlong done_id) {
    nw_queue_end_round(pointer(queue), done_id);
    return nw_queue_next_deadline(pointer(queue));
}

static jint queue_list(STATIC_ARGS, jlong queue, jlongArray out) {
    nw_listing listing;
    int32_t error = nw_listing_create(pointer(queue), &listing);
    if (error == 0) {
        copy_ids(env, out, listing.ids, (int32_t)listing.count);
        nw_listing_free(&listing);
    }
    return error;
}

static jlong queue_clock(STATIC_ARGS, jlong queue) {
    return nw_queue_clock(pointer(queue));
}

static jint queue_slots(STATIC_ARGS, jlong queue) {
    return (jint)nw_queue_slot_count(pointer(queue));
}

static void queue_generations(STATIC_ARGS, jlong queue, jint first, jintArray out, jint count) {
    jint generations[BLOCK];
    for (jint i = 0; i < count; i++) {
        generations[i] = (jint)nw_queue_generation(pointer(queue), (uint32_t)(first + i));
    }
    (*env)->SetIntArrayRegion(env, out, 0, count, generations);
}

static jint queue_restore_slots(STATIC_ARGS, jlong queue, jintArray in, jint count) {
    jint generations[BLOCK];
    (*env)->GetIntArrayRegion(env, in, 0, count, generations);
    int32_t error = 0;
    for (jint i = 0; error == 0 && i < count; i++) {
        error = nw_queue_restore_slot(pointer(queue), (uint32_t)generations[i]);
    }
    return error;
}

/* Each event has its slot in place of an id. A binding's records all stay with it when they fire. */
static jboolean queue_restore_timers(STATIC_ARGS, jlong queue, jlongArray in, jint count) {
    nw_event timers[BLOCK];
    (*env)->GetLongArrayRegion(env, in, 0, count * EVENT_LONGS, (jlong *)timers);
    int32_t error = 0;
    for (const nw_event *timer = timers; error == 0 && timer < timers + count; timer++) {
        error = nw_queue_restore_timer(pointer(queue), (uint32_t)timer->id | NW_SAVED_KEPT,
                                       timer->deadline_ns, timer->token);
    }
    return error == 0;
}

static jlong queue_restore_finish(STATIC_ARGS, jlong queue) {
    nw_queue_restore_finish(pointer(queue));
    return nw_queue_next_deadline(pointer(queue));
}

static jboolean queue_out_of_maps(STATIC_ARGS) {
    return nw_pages_out_of_maps();
}

static jlong queue_bytes(STATIC_ARGS, jlong queue) {
    return nw_queue_bytes(pointer(queue));
}

static const JNINativeMethod methods[] = {
    {"queueCreate", "(J)J", queue_create},
    {"queueDestroy", "(J)V", queue_destroy},
    {"queueReserve", "(JJ)I", queue_reserve},
    {"queueLend", "(J[J)I", queue_lend},
    {"queueApply", "(J[JI[JI)J", queue_apply},
    {"queueRecords", "(J)I", queue_records},
    {"queueWindow", "(JII)Ljava/nio/ByteBuffer;", queue_window},
    {"queueOfferInRound", "(JJJ[J)Z", queue_offer_in_round},
    {"queueNextInRound", "(JJJ[J)Z", queue_next_in_round},
    {"queueEndRound", "(JJ)J", queue_end_round},
    {"queueList", "(J[J)I", queue_list},
    {"queueClock", "(J)J", queue_clock},
    {"queueSlots", "(J)I", queue_slots},
    {"queueGenerations", "(JI[II)V", queue_generations},
    {"queueRestoreSlots", "(J[II)I", queue_restore_slots},
    {"queueRestoreTimers", "(J[JI)Z", queue_restore_timers},
    {"queueRestoreFinish", "(J)J", queue_restore_finish},
    {"queueOutOfMaps", "()Z", queue_out_of_maps},
    {"queueBytes", "(J)J", queue_bytes},
};

jint nw_bind_queue(JNIEnv *env, jclass type) {
    return (*env)->RegisterNatives(env, type, methods, sizeof methods / sizeof *methods);
}
