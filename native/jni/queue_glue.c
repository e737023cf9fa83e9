/* The natives behind PolledTimers. */
#include "glue.h"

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
    return (jint)((nw_queue *)pointer(queue))->slab.capacity;
}

static jobject queue_window(STATIC_ARGS, jlong queue, jint first, jint count) {
    return (*env)->NewDirectByteBuffer(env, nw_queue_records(pointer(queue)) + first,
                                       (jlong)count << NW_RECORD_SHIFT);
}

static jlong queue_deadline(STATIC_ARGS, jlong queue, jlong id, jlong missing) {
    int64_t deadline = missing;
    nw_queue_deadline(pointer(queue), id, &deadline);
    return deadline;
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

static jint queue_scan(STATIC_ARGS, jlong queue, jint from, jlongArray out) {
    nw_event event;
    uint32_t next = nw_queue_scan(pointer(queue), (uint32_t)from, &event);
    copy_events(env, out, &event, next != 0);
    return (jint)next;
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
    {"queueDeadline", "(JJJ)J", queue_deadline},
    {"queueNextInRound", "(JJJ[J)Z", queue_next_in_round},
    {"queueEndRound", "(JJ)J", queue_end_round},
    {"queueScan", "(JI[J)I", queue_scan},
    {"queueBytes", "(J)J", queue_bytes},
};

jint nw_bind_queue(JNIEnv *env, jclass type) {
    return (*env)->RegisterNatives(env, type, methods, sizeof methods / sizeof *methods);
}
