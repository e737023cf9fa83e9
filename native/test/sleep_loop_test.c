/* When the engine sleeps, spins and wakes, on simulated time. */
#include "check.h"
#include "engine.h"
#include "fake_time.h"
#include "fixtures.h"

#define OVERSLEEP_NS (30 * US)

static nw_event event;

static nw_engine *engine_with_timers(uint32_t precision, int64_t timers, int64_t gap_ns) {
    nw_engine *engine = new_engine(precision);
    oversleep_by(OVERSLEEP_NS);
    int64_t start_ns = nw_nanotime();
    for (int64_t i = 1; i <= timers; i++) {
        arm_in_engine(engine, start_ns + i * gap_ns, i);
    }
    return engine;
}

static nw_engine_stats last_stats(nw_engine *engine) {
    nw_engine_stats stats = stats_of(engine);
    nw_engine_destroy(engine);
    return stats;
}

TEST(an_idle_engine_sleeps_once_in_every_precision) {
    for (uint32_t precision = 0; precision <= NW_SPIN; precision++) {
        nw_engine *engine = engine_with_timers(precision, 0, 0);
        CHECK_EQ(nw_engine_cancel(engine, arm_in_engine(engine, nw_nanotime() + MS, 0)), 0);
        CHECK_EQ(nw_engine_wait(engine, nw_nanotime() + 3600 * SECONDS, &event, 1), 0);
        nw_engine_stats stats = last_stats(engine);
        CHECK_EQ(stats.wakeups, 1);
        CHECK_EQ(stats.spin_ns, 0);
    }
}

TEST(sparse_timers_fire_within_a_microsecond_for_one_wake_up_each) {
    for (int64_t gap_ns = MS; gap_ns < 100000 * SECONDS; gap_ns *= 7) {
        check_context("gap_ns", gap_ns);
        nw_engine *engine = engine_with_timers(NW_PRECISE, 20, gap_ns);
        CHECK_LT(drain_engine(engine, 20), US);
        CHECK_EQ(last_stats(engine).wakeups, 20);
    }
}

TEST(a_precise_engine_keeps_to_its_spin_budget) {
    nw_engine *engine = engine_with_timers(NW_PRECISE, 20000, 50 * US);
    CHECK_LT(drain_engine(engine, 20000), 2 * OVERSLEEP_NS);
    CHECK_LE(last_stats(engine).spin_ns, SECONDS / 10 * 12 / 10);
}

TEST(timers_that_come_faster_than_wake_ups_share_them) {
    nw_engine *engine = engine_with_timers(NW_PRECISE, 50000, 2 * US);
    CHECK_LT(drain_engine(engine, 50000), 50 * US + OVERSLEEP_NS + 5 * US);
    CHECK_LT(last_stats(engine).wakeups, 1200);
}

TEST(an_efficient_engine_never_spins_and_batches_within_a_millisecond) {
    nw_engine *engine = engine_with_timers(NW_EFFICIENT, 1000, 100 * US);
    CHECK_LT(drain_engine(engine, 1000), MS);
    nw_engine_stats stats = last_stats(engine);
    CHECK_EQ(stats.spin_ns, 0);
    CHECK_LT(stats.wakeups, 200);
}

TEST(a_spinning_engine_never_sleeps_while_a_timer_is_pending) {
    nw_engine *engine = engine_with_timers(NW_SPIN, 3, 25 * MS);
    CHECK_LT(drain_engine(engine, 3), US);
    CHECK_EQ(last_stats(engine).wakeups, 0);
}

static void arm_soon(void *engine) {
    arm_in_engine(engine, nw_nanotime() + 10 * US, -1);
}

TEST(an_earlier_timer_cuts_short_a_sleep_or_a_spin) {
    for (uint32_t precision = 0; precision <= NW_SPIN; precision++) {
        for (int64_t at_ns = 0; at_ns < 180 * US; at_ns += 1700) {
            nw_engine *engine = engine_with_timers(precision, 1, 200 * US);
            happen_at(nw_nanotime() + at_ns, arm_soon, engine);
            CHECK_EQ(nw_engine_wait(engine, NW_NEVER, &event, 1), 1);
            CHECK_EQ(event.token, -1);
            CHECK_LT(nw_nanotime() - event.deadline_ns,
                     precision == NW_EFFICIENT ? OVERSLEEP_NS + US : OVERSLEEP_NS);
            nw_engine_destroy(engine);
        }
    }
}

static void arm_next_year(void *engine) {
    arm_in_engine(engine, nw_nanotime() + SECONDS * 3600 * 24 * 365, -1);
}

TEST(a_later_timer_wakes_nobody) {
    nw_engine *engine = engine_with_timers(NW_PRECISE, 1, SECONDS);
    happen_at(nw_nanotime() + MS, arm_next_year, engine);
    drain_engine(engine, 1);
    CHECK_EQ(last_stats(engine).wakeups, 1);
}

TEST(a_wait_ends_at_its_limit_and_leaves_a_later_timer) {
    for (uint32_t precision = 0; precision <= NW_SPIN; precision++) {
        nw_engine *engine = engine_with_timers(precision, 1, 5 * MS);
        int64_t until_ns = nw_nanotime() + MS;
        CHECK_EQ(nw_engine_wait(engine, until_ns, &event, 1), 0);
        CHECK_LE(until_ns, nw_nanotime());
        CHECK_LT(nw_nanotime(), until_ns + OVERSLEEP_NS + US);
        CHECK_EQ(last_stats(engine).pending, 1);
    }
}
