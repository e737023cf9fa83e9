#include "fake_time.h"

#include "check.h"
#include "nanowheel.h"
#include "os.h"

int64_t fake_nanotime(void) REPLACES(nw_nanotime);
bool fake_futex_wait(_Atomic uint32_t *word, uint32_t expected, int64_t deadline_ns) REPLACES(nw_futex_wait);

static int64_t now_ns = 1000 * SECONDS;
static int64_t oversleep_ns;
static int64_t (*oversleep_for)(int64_t length_ns);
static int64_t action_ns = NW_NEVER;
static void (*planned_action)(void *);
static void *planned_argument;

void oversleep_by(int64_t late_ns) {
    oversleep_ns = late_ns;
    oversleep_for = NULL;
}

void oversleep_as(int64_t (*kernel)(int64_t length_ns)) {
    oversleep_for = kernel;
}

void happen_at(int64_t time_ns, void (*action)(void *), void *argument) {
    action_ns = time_ns;
    planned_action = action;
    planned_argument = argument;
}

static void move_to(int64_t time_ns) {
    now_ns = nw_max(now_ns, time_ns);
    if (action_ns <= now_ns) {
        action_ns = NW_NEVER;
        planned_action(planned_argument);
    }
}

int64_t fake_nanotime(void) {
    move_to(now_ns + CLOCK_READ_NS);
    return now_ns;
}

bool fake_futex_wait(_Atomic uint32_t *word, uint32_t expected, int64_t deadline_ns) {
    while (*word == expected && action_ns < deadline_ns) {
        move_to(action_ns);
    }
    if (*word != expected) {
        return false;
    }
    CHECK(deadline_ns != NW_NEVER); /* nothing could end this sleep */
    move_to(deadline_ns + (oversleep_for ? oversleep_for(deadline_ns - now_ns) : oversleep_ns));
    return true;
}
