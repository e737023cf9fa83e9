/* The natives behind Timers. */
#include "engine.h"
#include "glue.h"
#include "thread.h"

static nw_note *seat_of(jlong engine, jint seat) {
    return &((nw_engine *)pointer(engine))->seats[(uint32_t)seat % NW_SEATS];
}

static jlong engine_create(STATIC_ARGS, jint precision, jint buckets, jint spin_ppm) {
    nw_engine_config config = {sizeof config, (uint32_t)precision, (uint32_t)buckets, spin_ppm};
    nw_engine *engine = NULL;
    int32_t error = nw_engine_create(&config, &engine);
    return error ? error : (jlong)(intptr_t)engine;
}

static void engine_close(STATIC_ARGS, jlong engine) {
    nw_engine_close(pointer(engine));
}

static void engine_destroy(STATIC_ARGS, jlong engine) {
    nw_engine_destroy(pointer(engine));
}

static jint engine_reserve(STATIC_ARGS, jlong engine, jlong capacity, jint threads) {
    return nw_engine_reserve(pointer(engine), capacity, threads);
}

static void engine_look_ahead(STATIC_ARGS, jlong engine, jint bucket) {
    nw_engine_look_ahead(pointer(engine), (uint32_t)bucket);
}

static jint engine_lend(STATIC_ARGS, jlong engine, jint bucket, jlongArray out) {
    int64_t ids[LOAN];
    return copy_ids(env, out, ids, nw_engine_lend(pointer(engine), (uint32_t)bucket, ids, LOAN));
}

static void engine_apply(STATIC_ARGS, jlong engine, jint bucket, jlongArray armings, jint arming_count,
                         jlongArray returned, jint returned_count) {
    nw_batch batch;
    read_batch(env, &batch, armings, arming_count, returned, returned_count);
    nw_engine_apply(pointer(engine), (uint32_t)bucket, &batch);
}

static jint engine_wait(STATIC_ARGS, jlong engine, jlong until, jlongArray out) {
    nw_event events[BATCH];
    int32_t count = nw_engine_wait_once(pointer(engine), until, events, BATCH);
    copy_events(env, out, events, count);
    return count;
}

static void engine_wake(STATIC_ARGS, jlong engine) {
    nw_engine_wake(pointer(engine));
}

static jlong engine_next_due(STATIC_ARGS, jlong engine) {
    return nw_engine_next_due(pointer(engine));
}

static void engine_stats(STATIC_ARGS, jlong engine, jlongArray out) {
    nw_engine_stats stats = {.size = sizeof stats};
    nw_engine_read_stats(pointer(engine), &stats);
    (*env)->SetLongArrayRegion(env, out, 0, 3, (const jlong[]){stats.wakeups, stats.spin_ns, stats.bytes});
}

static jint seat_ticket(STATIC_ARGS, jlong engine, jint seat) {
    return (jint)nw_note_ticket(seat_of(engine, seat));
}

static void seat_wait(STATIC_ARGS, jlong engine, jint seat, jint ticket, jlong deadline) {
    nw_pacer_wait(&((nw_engine *)pointer(engine))->pacer, seat_of(engine, seat), (uint32_t)ticket, deadline);
}

static void seat_wake(STATIC_ARGS, jlong engine, jint seat) {
    nw_notewakeup(seat_of(engine, seat));
}

static jint thread_pin(STATIC_ARGS, jint cpu) {
    return nw_thread_pin(cpu);
}

static jint thread_unpin(STATIC_ARGS) {
    return nw_thread_unpin();
}

static jint thread_realtime(STATIC_ARGS, jint priority) {
    return nw_thread_realtime(priority);
}

static const JNINativeMethod methods[] = {
    {"engineCreate", "(III)J", engine_create},
    {"engineClose", "(J)V", engine_close},
    {"engineDestroy", "(J)V", engine_destroy},
    {"engineReserve", "(JJI)I", engine_reserve},
    {"engineLookAhead", "(JI)V", engine_look_ahead},
    {"engineLend", "(JI[J)I", engine_lend},
    {"engineApply", "(JI[JI[JI)V", engine_apply},
    {"engineWait", "(JJ[J)I", engine_wait},
    {"engineWake", "(J)V", engine_wake},
    {"engineNextDue", "(J)J", engine_next_due},
    {"engineStats", "(J[J)V", engine_stats},
    {"seatTicket", "(JI)I", seat_ticket},
    {"seatWait", "(JIIJ)V", seat_wait},
    {"seatWake", "(JI)V", seat_wake},
    {"threadPin", "(I)I", thread_pin},
    {"threadUnpin", "()I", thread_unpin},
    {"threadRealtime", "(I)I", thread_realtime},
};

jint nw_bind_engine(JNIEnv *env, jclass type) {
    return (*env)->RegisterNatives(env, type, methods, sizeof methods / sizeof *methods);
}
