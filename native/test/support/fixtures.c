#include "fixtures.h"

#include "check.h"
#include "engine.h"

enum { BATCH = 256 };

nw_queue *new_queue(int64_t now_ns) {
    nw_queue *queue = NULL;
    CHECK_EQ(nw_queue_create(now_ns, &queue), 0);
    return queue;
}

nw_engine *new_engine(uint32_t precision) {
    nw_engine_config config = {.size = sizeof config, .precision = precision, .spin_ppm = NW_PPM / 10};
    nw_engine *engine = NULL;
    CHECK_EQ(nw_engine_create(&config, &engine), 0);
    return engine;
}

nw_engine_stats stats_of(nw_engine *engine) {
    nw_engine_stats stats = {.size = sizeof stats};
    CHECK_EQ(nw_engine_read_stats(engine, &stats), 0);
    return stats;
}

int64_t arm_in_queue(nw_queue *queue, int64_t deadline_ns, int64_t token) {
    int64_t id = nw_queue_schedule(queue, deadline_ns, token, 0);
    CHECK_LT(0, id);
    return id;
}

int64_t arm_in_engine(nw_engine *engine, int64_t deadline_ns, int64_t token) {
    int64_t id = nw_engine_schedule(engine, deadline_ns, token, 0);
    CHECK_LT(0, id);
    return id;
}

void choose_bucket(nw_engine *engine, uint32_t bucket) {
    engine->bucket_of_thread[(uintptr_t)pthread_self() % NW_THREAD_HASHES] =
        (uint8_t)(bucket % engine->bucket_count + 1);
}

static void check_batch(const nw_event *events, int32_t count, int64_t *last_ns, int64_t now_ns) {
    CHECK_LE(0, count);
    for (int32_t i = 0; i < count; i++) {
        CHECK_LE(*last_ns, events[i].deadline_ns);
        *last_ns = events[i].deadline_ns;
    }
    CHECK_LE(*last_ns, now_ns);
}

int64_t drain_queue(nw_queue *queue, int64_t now_ns) {
    nw_event events[BATCH];
    int64_t last_ns = INT64_MIN;
    int64_t taken = 0;
    for (int32_t count = BATCH; count == BATCH; taken += count) {
        count = nw_queue_poll(queue, now_ns, events, BATCH);
        check_batch(events, count, &last_ns, now_ns);
    }
    return taken;
}

int64_t drain_engine(nw_engine *engine, int64_t timers) {
    nw_event events[BATCH];
    int64_t last_ns = INT64_MIN;
    int64_t worst_ns = 0;
    while (timers > 0) {
        int32_t count = nw_engine_wait(engine, NW_NEVER, events, (int32_t)nw_min(timers, BATCH));
        int64_t now_ns = nw_nanotime();
        CHECK_LT(0, count);
        check_batch(events, count, &last_ns, now_ns);
        worst_ns = nw_max(worst_ns, now_ns - events[0].deadline_ns);
        timers -= count;
    }
    return worst_ns;
}

pthread_t start_thread(void *(*body)(void *), void *argument) {
    pthread_t thread;
    CHECK_EQ(pthread_create(&thread, NULL, body, argument), 0);
    return thread;
}

void join_thread(pthread_t thread) {
    CHECK_EQ(pthread_join(thread, NULL), 0);
}
