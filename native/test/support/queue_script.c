#include "borrower.h"
#include "check.h"
#include "dice.h"
#include "fake_pages.h"
#include "invariants.h"
#include "script.h"

#include <errno.h>

enum { MAX_EVENTS = 256 };

typedef struct player {
    script input;
    nw_queue *queue;
    int64_t now_ns;
    int64_t latest_ns; /* that the clock has shown */
    int64_t last_ns;   /* the deadline last chosen */
    int64_t tokens;
    int32_t max_size;
    uint32_t arm_bits;   /* how far off deadlines are */
    uint32_t clock_bits; /* how far the clock moves at once */
    bool wild_clock;     /* it also steps back and jumps to the ends of time */
    borrower binding;
    model list;
} player;

static int64_t read_deadline(player *p) {
    if (read_below(&p->input, 4) > 0) {
        p->last_ns = read_time(&p->input, p->now_ns, p->arm_bits);
    }
    return p->last_ns;
}

/* The clock stands still during a round. */
static void move_clock(player *p) {
    if (p->list.holding) {
        return;
    }
    p->now_ns = p->wild_clock ? read_time(&p->input, p->now_ns, p->clock_bits)
                              : add_saturating(p->now_ns, read_distance(&p->input, p->clock_bits));
}

static void schedule_at(player *p, int64_t deadline_ns, uint32_t flags) {
    if (p->list.size < p->max_size) {
        int64_t failures = pages_counted().failures;
        int64_t id = nw_queue_schedule(p->queue, deadline_ns, ++p->tokens, flags);
        if (pages_counted().failures > failures) {
            CHECK_EQ(id, -ENOMEM);
        } else {
            model_schedule(&p->list, (nw_event){id, p->tokens, deadline_ns}, flags);
        }
    }
}

static void schedule(player *p) {
    uint32_t flags = read_below(&p->input, 8) == 0 ? NW_KEEP : 0;
    schedule_at(p, read_deadline(p), flags);
}

static void schedule_crowd(player *p) {
    int64_t deadline_ns = read_deadline(p);
    int64_t spread_ns = read_distance(&p->input, 40) + 1;
    uint64_t dice = (uint64_t)p->tokens;
    for (uint32_t left = read_below(&p->input, 200); left > 0; left--) {
        schedule_at(p, add_saturating(deadline_ns, roll_below(&dice, spread_ns)), 0);
    }
}

static void reschedule(player *p) {
    int64_t id = read_id(&p->input, &p->list);
    int64_t deadline_ns = read_deadline(p);
    CHECK_EQ(nw_queue_reschedule(p->queue, id, deadline_ns), model_reschedule(&p->list, id, deadline_ns));
}

static void cancel(player *p) {
    int64_t id = read_id(&p->input, &p->list);
    CHECK_EQ(nw_queue_cancel(p->queue, id), model_cancel(&p->list, id));
}

static void cancel_crowd(player *p) {
    int32_t at = (int32_t)read_below(&p->input, (uint32_t)p->list.size + 1);
    for (uint32_t left = read_below(&p->input, 200); left > 0 && at < p->list.size; left--) {
        int64_t id = p->list.timers[at].event.id;
        CHECK_EQ(nw_queue_cancel(p->queue, id), model_cancel(&p->list, id));
    }
}

static void ask_deadline(player *p) {
    int64_t id = read_id(&p->input, &p->list);
    const model_timer *timer = model_find(&p->list, id);
    int64_t deadline_ns = 7;
    CHECK_EQ(nw_queue_deadline(p->queue, id, &deadline_ns), timer ? 0 : -ENOENT);
    CHECK_EQ(deadline_ns, timer ? timer->event.deadline_ns : 7);
}

static int32_t poll_now(player *p) {
    nw_event events[MAX_EVENTS];
    int32_t capacity = (int32_t)read_distance(&p->input, 8) + 1;
    int64_t allocations = pages_counted().allocations;
    int32_t count = nw_queue_poll(p->queue, p->now_ns, events, capacity);
    model_poll(&p->list, p->now_ns, events, count, capacity);
    CHECK_EQ(pages_counted().allocations, allocations);
    return count;
}

static void poll_later(player *p) {
    move_clock(p);
    poll_now(p);
}

/* An event loop must not spin: a poll at the next deadline fires, sorts, or moves that deadline on. */
static void poll_when_told(player *p) {
    int64_t next_ns = nw_queue_next_deadline(p->queue);
    if (next_ns != NW_NEVER && !p->list.holding && (p->wild_clock || next_ns < INT64_MAX / 2)) {
        uint64_t refiled = p->queue->refiled;
        p->now_ns = next_ns > p->now_ns ? next_ns : p->now_ns;
        if (poll_now(p) == 0 && p->queue->refiled == refiled && p->now_ns != NW_NEVER) {
            CHECK_LT(p->now_ns, nw_queue_next_deadline(p->queue));
        }
    }
}

static void next_in_round(player *p) {
    move_clock(p);
    int64_t done_id = read_id(&p->input, &p->list);
    nw_event event;
    bool taken = nw_queue_next_in_round(p->queue, p->now_ns, done_id, &event);
    model_cancel(&p->list, done_id);
    model_poll(&p->list, p->now_ns, &event, taken, 1);
    p->list.holding |= taken;
    p->list.hold_ns = p->now_ns;
}

static void end_round(player *p) {
    int64_t done_id = read_id(&p->input, &p->list);
    nw_queue_end_round(p->queue, done_id);
    model_cancel(&p->list, done_id);
    model_end_round(&p->list);
}

/* The steps that an engine takes one at a time. */
static void take_bounded_step(player *p) {
    move_clock(p);
    uint64_t refiled = p->queue->refiled;
    uint32_t kind = read_below(&p->input, 4);
    nw_event event;
    if (kind == 0) {
        nw_queue_chore(p->queue, p->now_ns);
    } else if (kind < 3) {
        nw_queue_sort(p->queue, p->now_ns, kind == 1 ? p->now_ns : NW_NEVER);
    } else if (nw_queue_pop(p->queue, p->now_ns, &event)) {
        model_poll(&p->list, p->now_ns, &event, 1, 1);
    }
    CHECK_LE(p->queue->refiled - refiled, NW_STEP);
}

static void scan(player *p) {
    int32_t unseen = 0;
    for (int32_t i = 0; i < p->list.size; i++) {
        unseen += p->list.timers[i].state != FIRED;
    }
    nw_event event;
    for (uint32_t from = 0, next = 0; (next = nw_queue_scan(p->queue, from, &event)) != 0; from = next) {
        const model_timer *timer = model_find(&p->list, event.id);
        CHECK(next > from && timer && timer->state != FIRED);
        check_same_event(event, timer->event);
        unseen--;
    }
    CHECK_EQ(unseen, 0);
}

static void reserve(player *p) {
    int64_t failures = pages_counted().failures;
    int32_t result = nw_queue_reserve(p->queue, read_distance(&p->input, 13));
    CHECK_EQ(result, pages_counted().failures > failures ? -ENOMEM : 0);
}

static void borrow(player *p) {
    int64_t ids[MAX_LOAN];
    int32_t capacity = read_loan_size(&p->binding);
    if (capacity > 0) {
        int64_t failures = pages_counted().failures;
        int32_t count = nw_queue_lend(p->queue, ids, capacity);
        if (pages_counted().failures > failures) {
            CHECK_EQ(count, -ENOMEM);
        } else {
            accept_loan(&p->binding, ids, count, capacity);
        }
    }
}

static int64_t next_token(player *p) {
    return ++p->tokens;
}

static void send_batch(player *p) {
    nw_batch batch;
    read_batch(&p->binding, &batch);
    int64_t allocations = pages_counted().allocations;
    nw_queue_apply(p->queue, &batch);
    CHECK_EQ(pages_counted().allocations, allocations);
}

static void ration_memory(player *p) {
    pages_fail_after(read_below(&p->input, 8));
}

static const struct {
    void (*play)(player *p);
    uint32_t weight;
} moves[] = {
    {schedule, 52},      {schedule_crowd, 4}, {reschedule, 44},        {cancel, 25},
    {cancel_crowd, 2},   {ask_deadline, 8},   {poll_later, 25},        {poll_when_told, 25},
    {next_in_round, 12}, {end_round, 16},     {take_bounded_step, 25}, {scan, 1},
    {reserve, 1},        {borrow, 6},         {send_batch, 8},         {ration_memory, 2},
};

static void check_agreement(player *p) {
    p->latest_ns = nw_max(p->latest_ns, p->now_ns);
    check_queue(p->queue, p->latest_ns);
    CHECK_EQ(nw_queue_size(p->queue), p->list.size + p->binding.spare_count);
    const model_timer *first = model_first(&p->list);
    if (first) {
        CHECK_LE(nw_queue_next_deadline(p->queue), first->event.deadline_ns);
    } else if (nw_queue_size(p->queue) == 0) {
        CHECK_EQ(nw_queue_next_deadline(p->queue), NW_NEVER);
    }
}

static void play_move(player *p, uint64_t left_out) {
    uint32_t pick = read_below(&p->input, 256);
    size_t move = 0;
    while (move + 1 < COUNT(moves) && pick >= moves[move].weight) {
        pick -= moves[move++].weight;
    }
    if ((left_out >> move & 1) == 0) {
        moves[move].play(p);
        check_agreement(p);
    }
}

/* A script begins by choosing its scales and moves to leave out, so that runs differ in kind. */
void play_on_queue(script input) {
    static const int32_t sizes[] = {3, 20, 20, 150, 150, 400, 400, MODEL_CAPACITY};
    static player p;
    p = (player){.input = input};
    p.max_size = sizes[read_below(&p.input, COUNT(sizes))];
    p.binding = (borrower){&p.input, &p.list, &p, read_deadline, next_token, .max_size = p.max_size};
    p.arm_bits = 16 + read_below(&p.input, 48);
    p.clock_bits = read_below(&p.input, p.arm_bits + 1);
    p.wild_clock = read_below(&p.input, 4) == 0;
    p.latest_ns = p.now_ns = read_time(&p.input, 0, 63);
    uint64_t left_out = read_bytes(&p.input, 2);
    left_out &= read_bytes(&p.input, 2);

    CHECK_EQ(nw_queue_create(p.now_ns, &p.queue), 0);
    while (p.input.left > 0) {
        play_move(&p, left_out);
    }
    end_round(&p);
    p.now_ns = INT64_MAX;
    while (poll_now(&p) > 0) {
    }
    check_agreement(&p);
    nw_queue_destroy(p.queue);
    pages_stop_failing();
    CHECK_EQ(pages_counted().mappings, 0);
}
