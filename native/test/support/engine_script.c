/*
 * The engine reads the real clock, so a script's deadlines are all either long past or years away. Equal
 * deadlines in different buckets have no set order, so a deadline's lowest bits are its bucket.
 */
#include "check.h"
#include "fake_pages.h"
#include "fixtures.h"
#include "invariants.h"
#include "script.h"

#include <errno.h>

enum { MAX_EVENTS = 256, MAX_SIZE = 400, BUCKETS_IN_USE = 4 };

typedef struct player {
    script input;
    nw_engine *engine;
    bool closed;
    int64_t tokens;
    model list;
} player;

static uint32_t bucket_of(int64_t id) {
    return (uint32_t)((uint64_t)id >> NW_INDEX_BITS) % NW_MAX_BUCKETS;
}

static int64_t read_deadline(player *p, uint32_t bucket) {
    int64_t time_ns = read_time(&p->input, 0, 63);
    if (time_ns > 0 && time_ns < (int64_t)1 << 60) {
        time_ns = read_below(&p->input, 2) == 0 ? -time_ns : time_ns + ((int64_t)1 << 60);
    }
    return time_ns == NW_NEVER ? NW_NEVER : (time_ns & -BUCKETS_IN_USE) | bucket % BUCKETS_IN_USE;
}

static void schedule(player *p) {
    uint32_t bucket = read_below(&p->input, BUCKETS_IN_USE) % p->engine->bucket_count;
    choose_bucket(p->engine, bucket);
    int64_t deadline_ns = read_deadline(p, bucket);
    uint32_t flags = read_below(&p->input, 8) == 0 ? NW_KEEP : 0;
    for (int64_t left = read_distance(&p->input, 7); left >= 0 && p->list.size < MAX_SIZE; left--) {
        int64_t id = nw_engine_schedule(p->engine, deadline_ns, ++p->tokens, flags);
        if (p->closed) {
            CHECK_EQ(id, -ESHUTDOWN);
        } else {
            model_schedule(&p->list, (nw_event){id, p->tokens, deadline_ns}, flags);
        }
    }
}

static void reschedule(player *p) {
    int64_t id = read_id(&p->input, &p->list);
    int64_t deadline_ns = read_deadline(p, bucket_of(id));
    CHECK_EQ(nw_engine_reschedule(p->engine, id, deadline_ns),
             p->closed ? -ESHUTDOWN : model_reschedule(&p->list, id, deadline_ns));
}

static void cancel(player *p) {
    int64_t id = read_id(&p->input, &p->list);
    CHECK_EQ(nw_engine_cancel(p->engine, id), p->closed ? -ESHUTDOWN : model_cancel(&p->list, id));
}

static void take_due(player *p) {
    nw_event events[MAX_EVENTS];
    int32_t capacity = (int32_t)read_distance(&p->input, 8) + 1;
    int32_t count = nw_engine_wait(p->engine, -read_distance(&p->input, 63), events, capacity);
    if (p->closed) {
        CHECK_EQ(count, -ESHUTDOWN);
        return;
    }
    CHECK_LE(count, capacity);
    model_poll(&p->list, BUCKETS_IN_USE, events, count, capacity);
}

static void wake_reserve_or_close(player *p) {
    uint32_t kind = read_below(&p->input, 128);
    int32_t expected = p->closed ? -ESHUTDOWN : 0;
    if (kind == 127) {
        nw_engine_close(p->engine);
        p->closed = true;
        p->list.size = 0;
    } else if (kind % 2 == 0) {
        CHECK_EQ(nw_engine_wake(p->engine), expected);
    } else {
        CHECK_EQ(nw_engine_reserve(p->engine, read_distance(&p->input, 12), (int32_t)kind % 3 + 1), expected);
    }
}

void play_on_engine(script input) {
    static void (*const moves[])(player * p) = {schedule, schedule, reschedule, reschedule,           cancel,
                                                cancel,   take_due, take_due,   wake_reserve_or_close};
    static player p;
    p = (player){.input = input};
    nw_engine_config config = {.size = sizeof config, .spin_ppm = -1};
    config.precision = read_below(&p.input, NW_SPIN + 1);
    config.buckets = read_below(&p.input, NW_MAX_BUCKETS + 1);
    CHECK_EQ(nw_engine_create(&config, &p.engine), 0);
    while (p.input.left > 0) {
        moves[read_below(&p.input, COUNT(moves))](&p);
        check_engine(p.engine);
        CHECK_EQ(stats_of(p.engine).pending, p.list.size);
    }
    nw_engine_destroy(p.engine);
    CHECK_EQ(pages_counted().mappings, 0);
}
