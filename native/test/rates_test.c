/* The pacer at every rate of timers, beside a plain sleep, on simulated time. */
#include "check.h"
#include "dice.h"
#include "fake_time.h"
#include "nanowheel.h"
#include "pacer.h"

#include <stdlib.h>

enum { MEASURED = 5000, DEFAULT_SLACK_NS = 50000 };

typedef struct outcome {
    int64_t p90_ns;
    int64_t p99_ns;
    int64_t spin_ppm;
} outcome;

static uint64_t dice;
static nw_pacer pacer;
static nw_note note;

/* Like a virtual machine, where a long sleep lets the processor go idle. */
static int64_t kernel(int64_t length_ns) {
    int64_t least_ns = length_ns < 200 * US ? 7 * US : nw_min(15 * US + length_ns / 100, 70 * US);
    return least_ns + roll_below(&dice, least_ns / 3);
}

static void paced_wait(int64_t deadline_ns) {
    nw_pacer_wait(&pacer, &note, 0, deadline_ns);
}

static void plain_sleep(int64_t deadline_ns) {
    nw_notetsleep(&note, 0, deadline_ns + DEFAULT_SLACK_NS);
}

static int by_value(const void *left, const void *right) {
    return (*(const int64_t *)left > *(const int64_t *)right) -
           (*(const int64_t *)left < *(const int64_t *)right);
}

/* Fires timers whose gaps are even or random. The measuring begins once the budget's first burst is spent. */
static outcome fire(void (*wait)(int64_t), int64_t rate, bool even) {
    static int64_t late_ns[MEASURED];
    dice = 1;
    pacer = (nw_pacer){0};
    nw_pacer_init(&pacer, NW_PPM / 10);
    oversleep_as(kernel);
    int64_t now_ns = nw_nanotime();
    int64_t deadline_ns = now_ns;
    int64_t start_ns = now_ns;
    for (int64_t i = -nw_max(MEASURED, rate / 2); i < MEASURED; i++) {
        if (i == 0) {
            pacer.spin_ns = 0;
            start_ns = now_ns;
        }
        deadline_ns += even ? SECONDS / rate : roll_below(&dice, 2 * SECONDS / rate);
        if (now_ns < deadline_ns) {
            wait(deadline_ns);
            now_ns = nw_nanotime();
        }
        CHECK_LE(deadline_ns, now_ns);
        late_ns[nw_max(i, 0)] = now_ns - deadline_ns;
    }
    qsort(late_ns, MEASURED, sizeof *late_ns, by_value);
    return (outcome){late_ns[MEASURED * 90 / 100], late_ns[MEASURED * 99 / 100],
                     pacer.spin_ns * NW_PPM / (now_ns - start_ns)};
}

TEST(nine_timers_in_ten_fire_within_a_microsecond_at_ordinary_rates) {
    CHECK_LT(fire(paced_wait, 1000, false).p90_ns, US);
    CHECK_LT(fire(paced_wait, 10000, false).p90_ns, US);
    CHECK_LT(fire(paced_wait, 30000, true).p90_ns, US);
}

TEST(a_timer_costs_a_few_microseconds_of_spinning) {
    CHECK_LE(fire(paced_wait, 1000, false).spin_ppm, 10 * 1000);
    CHECK_LE(fire(paced_wait, 10000, false).spin_ppm, 5 * 10000);
}

TEST(precision_fades_with_no_cliff_and_is_never_worse_than_a_plain_sleep) {
    for (int even = 0; even <= 1; even++) {
        int64_t last_p99_ns = 0;
        for (int64_t rate = 100; rate <= 1100000; rate = rate * 3 / 2) {
            check_context(even ? "even rate" : "random rate", rate);
            outcome paced = fire(paced_wait, rate, even);
            CHECK_LE(paced.p99_ns, fire(plain_sleep, rate, even).p99_ns);
            CHECK_LE(paced.p99_ns, last_p99_ns + 20 * US);
            CHECK_LE(paced.spin_ppm, NW_PPM / 10 * 11 / 10);
            last_p99_ns = paced.p99_ns;
        }
    }
}
