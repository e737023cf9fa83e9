/* The engine on real threads and the real clock. A lost wake-up shows as ctest's time-out. */
#include "check.h"
#include "dice.h"
#include "fake_pages.h"
#include "fixtures.h"
#include "invariants.h"

#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/time.h>

enum { THREADS = 4, EACH = 2000 };

static nw_engine *engine;
static nw_event event;

typedef struct waiter {
    pthread_t thread;
    int32_t result;
} waiter;

static void *wait_for_one(void *self) {
    ((waiter *)self)->result = nw_engine_wait(engine, NW_NEVER, &event, 1);
    return NULL;
}

static void start_sleeping(waiter *sleeper) {
    sleeper->thread = start_thread(wait_for_one, sleeper);
    await_sleeping_waiter(engine);
}

static void finish(waiter *sleeper, int32_t result) {
    join_thread(sleeper->thread);
    CHECK_EQ(sleeper->result, result);
    nw_engine_destroy(engine);
}

static void on_threads(void *(*body)(void *), void (*meanwhile)(void)) {
    pthread_t threads[THREADS];
    uint64_t seeds[THREADS];
    for (uint64_t i = 0; i < THREADS; i++) {
        seeds[i] = i;
        threads[i] = start_thread(body, &seeds[i]);
    }
    meanwhile();
    for (int i = 0; i < THREADS; i++) {
        join_thread(threads[i]);
    }
}

static void *arm_within_20_ms(void *dice) {
    int64_t now_ns = nw_nanotime();
    for (int i = 0; i < EACH; i++) {
        arm_in_engine(engine, now_ns + roll_below(dice, 20 * MS), i);
    }
    return NULL;
}

static void arm_here_too(void) {
    arm_within_20_ms(&(uint64_t){THREADS});
}

TEST(timers_of_many_threads_fire_in_one_order_and_never_early) {
    for (uint32_t precision = 0; precision <= NW_SPIN; precision++) {
        engine = new_engine(precision);
        on_threads(arm_within_20_ms, arm_here_too);
        drain_engine(engine, (int64_t)(THREADS + 1) * EACH);
        CHECK_EQ(stats_of(engine).pending, 0);
        nw_engine_destroy(engine);
    }
}

TEST(a_first_timer_wakes_an_idle_waiter) {
    for (uint32_t precision = 0; precision <= NW_SPIN; precision++) {
        waiter sleeper;
        engine = new_engine(precision);
        start_sleeping(&sleeper);
        int64_t id = arm_in_engine(engine, nw_nanotime() + MS, 0);
        finish(&sleeper, 1);
        CHECK_EQ(event.id, id);
    }
}

TEST(a_timer_in_a_bucket_that_was_unused_wakes_the_waiter) {
    waiter sleeper;
    engine = new_engine(NW_PRECISE);
    start_sleeping(&sleeper);
    choose_bucket(engine, 5);
    int64_t id = arm_in_engine(engine, nw_nanotime() + MS, 0);
    finish(&sleeper, 1);
    CHECK_EQ(event.id, id);
}

TEST(an_event_from_any_bucket_has_the_id_that_was_made_for_it) {
    int64_t ids[NW_MAX_BUCKETS];
    nw_engine_config config = {.size = sizeof config, .buckets = NW_MAX_BUCKETS};
    CHECK_EQ(nw_engine_create(&config, &engine), 0);
    for (uint32_t i = 0; i < NW_MAX_BUCKETS; i++) {
        choose_bucket(engine, i);
        ids[i] = nw_engine_schedule(engine, NW_NEVER, i, NW_KEEP);
        CHECK_EQ(nw_engine_reschedule(engine, ids[i], -(int64_t)i), 0);
    }
    for (int i = NW_MAX_BUCKETS; i-- > 0;) {
        CHECK_EQ(nw_engine_wait(engine, 0, &event, 1), 1);
        CHECK_EQ(event.id, ids[i]);
        CHECK_EQ(nw_engine_cancel(engine, event.id), 0);
    }
    nw_engine_destroy(engine);
}

TEST(a_timer_moved_earlier_wakes_the_waiter) {
    waiter sleeper;
    engine = new_engine(NW_PRECISE);
    int64_t id = arm_in_engine(engine, NW_NEVER - 1, 0);
    start_sleeping(&sleeper);
    CHECK_EQ(nw_engine_reschedule(engine, id, INT64_MIN), 0);
    finish(&sleeper, 1);
}

TEST(a_second_waiter_is_refused_and_a_wake_ends_the_first) {
    waiter sleeper;
    engine = new_engine(NW_PRECISE);
    start_sleeping(&sleeper);
    CHECK_EQ(nw_engine_wait(engine, 0, &(nw_event){0}, 1), -EBUSY);
    CHECK_EQ(nw_engine_wait(engine, NW_NEVER, &(nw_event){0}, 1), -EBUSY);
    CHECK_EQ(nw_engine_wake(engine), 0);
    finish(&sleeper, 0);
}

TEST(wakes_with_no_waiter_end_the_next_wait_that_finds_nothing_due_and_no_other) {
    engine = new_engine(NW_PRECISE);
    arm_in_engine(engine, 0, 0);
    CHECK_EQ(nw_engine_wake(engine), 0);
    CHECK_EQ(nw_engine_wake(engine), 0);
    CHECK_EQ(nw_engine_wait(engine, NW_NEVER, &event, 1), 1);
    CHECK_EQ(nw_engine_wait(engine, NW_NEVER, &event, 1), 0);
    arm_in_engine(engine, nw_nanotime() + MS, 0);
    drain_engine(engine, 1);
    nw_engine_destroy(engine);
}

TEST(closing_twice_ends_a_wait) {
    waiter sleeper;
    engine = new_engine(NW_PRECISE);
    start_sleeping(&sleeper);
    nw_engine_close(engine);
    nw_engine_close(engine);
    finish(&sleeper, -ESHUTDOWN);
}

static _Atomic int calls;

static void *call_until_closed(void *dice) {
    int64_t id = 0;
    for (int64_t result = 0; result != -ESHUTDOWN; calls++) {
        int64_t deadline_ns = nw_nanotime() + roll_below(dice, MS);
        switch (roll_below(dice, 8)) {
        case 0:
            result = nw_engine_reschedule(engine, id, deadline_ns);
            break;
        case 1:
            result = nw_engine_cancel(engine, id);
            break;
        case 2:
            result = nw_engine_wait(engine, deadline_ns, &(nw_event){0}, 1);
            break;
        case 3:
            result = nw_engine_reserve(engine, stats_of(engine).pending, 2);
            break;
        case 4:
            result = nw_engine_wake(engine);
            break;
        case 5:
            choose_bucket(engine, (uint32_t)roll(dice));
            result = id = nw_engine_schedule(engine, deadline_ns, 0, NW_KEEP);
            break;
        default:
            result = id = nw_engine_schedule(engine, deadline_ns, 0, 0);
        }
        CHECK(result >= 0 || result == -ENOENT || result == -EBUSY || result == -ESHUTDOWN);
    }
    return NULL;
}

static void close_amid_calls(void) {
    static int round;
    for (int awaited = round++ % 10 * 20; calls < awaited;) {
        sched_yield();
    }
    nw_engine_close(engine);
    CHECK_EQ(nw_engine_schedule(engine, 0, 0, 0), -ESHUTDOWN);
}

TEST(calls_that_race_with_close_end_cleanly_and_leave_no_memory) {
    for (int round = 0; round < 40; round++) {
        engine = new_engine(NW_PRECISE);
        int64_t mappings = pages_counted().mappings;
        calls = 0;
        on_threads(call_until_closed, close_amid_calls);
        CHECK_EQ(pages_counted().mappings, mappings);
        nw_engine_destroy(engine);
    }
}

/* Waits in each of the library's ways, and checks that none ends early. */
static void wait_in_every_way(void) {
    engine = new_engine(NW_PRECISE);
    int64_t until_ns = nw_nanotime() + 5 * MS;
    CHECK_EQ(nw_engine_wait(engine, until_ns, &event, 1), 0);
    CHECK_LE(until_ns, nw_nanotime());
    arm_in_engine(engine, nw_nanotime() + 5 * MS, 0);
    drain_engine(engine, 1);
    nw_engine_destroy(engine);
    for (int64_t delay_ns = 1; delay_ns < 10 * MS; delay_ns *= 3) {
        until_ns = nw_nanotime() + delay_ns;
        nw_sleep_until(until_ns);
        CHECK_LE(until_ns, nw_nanotime());
    }
    nw_sleep_until(INT64_MIN);
}

TEST(timer_slack_is_left_as_it_was_found) {
    static const long slacks_ns[] = {1, 123456, 50000};
    for (size_t i = 0; i < COUNT(slacks_ns); i++) {
        CHECK_EQ(prctl(PR_SET_TIMERSLACK, slacks_ns[i]), 0);
        wait_in_every_way();
        CHECK_EQ(prctl(PR_GET_TIMERSLACK), slacks_ns[i]);
    }
}

static volatile sig_atomic_t signals;

static void count_signal(int number) {
    signals += number == SIGALRM;
}

TEST(signals_end_no_wait_early) {
    CHECK_EQ(sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_signal}, NULL), 0);
    CHECK_EQ(setitimer(ITIMER_REAL, &(struct itimerval){{0, 700}, {0, 700}}, NULL), 0);
    while (signals < 20) {
        wait_in_every_way();
    }
    CHECK_EQ(setitimer(ITIMER_REAL, &(struct itimerval){{0, 0}, {0, 0}}, NULL), 0);
}
