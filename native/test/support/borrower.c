#include "borrower.h"

#include "check.h"

int32_t read_loan_size(borrower *self) {
    return self->spare_count + MAX_LOAN > MAX_SPARES ? 0 : (int32_t)read_distance(self->input, 6) + 1;
}

static bool share_a_record(int64_t id, int64_t other_id) {
    return id % NEXT_USE == other_id % NEXT_USE;
}

void accept_loan(borrower *self, const int64_t *ids, int32_t count, int32_t capacity) {
    CHECK_LE(1, count);
    CHECK_LE(count, capacity);
    for (const int64_t *id = ids; id < ids + count; id++) {
        CHECK_LE(0, *id);
        CHECK_LT(*id % NEXT_USE, NW_MAX_TIMERS);
        for (int32_t i = 0; i < self->spare_count; i++) {
            CHECK(!share_a_record(*id, self->spares[i]));
        }
        for (int32_t i = 0; i < self->list->size; i++) {
            CHECK(!share_a_record(*id, self->list->timers[i].event.id));
        }
        self->spares[self->spare_count++] = *id;
    }
}

static bool take_spare(borrower *self, int64_t *id) {
    if (self->spare_count == 0) {
        return false;
    }
    *id = self->spares[0];
    self->spares[0] = self->spares[--self->spare_count];
    return true;
}

/* Null if there is no timer on a borrowed record. */
static model_timer *read_timer(borrower *self) {
    int32_t size = self->list->size;
    int32_t from = (int32_t)read_below(self->input, (uint32_t)size + 1);
    for (int32_t i = 0; i < size; i++) {
        model_timer *timer = &self->list->timers[(from + i) % size];
        if (timer->borrowed) {
            return timer;
        }
    }
    return NULL;
}

static void model_arming(model *list, nw_event arming) {
    model_schedule(list, arming, NW_KEEP);
    model_find(list, arming.id)->borrowed = true;
}

/* Moves a timer or gives its record the next id, with a new token or the same. Returns the id to send. */
static int64_t rearm(model *list, model_timer *timer, nw_event arming, bool next_id, bool same_token) {
    arming.id = timer->event.id + (next_id ? NEXT_USE : 0);
    arming.token = same_token ? timer->event.token : arming.token;
    if (next_id) {
        model_cancel(list, timer->event.id);
        model_arming(list, arming);
    } else {
        timer->event.token = arming.token;
        model_reschedule(list, arming.id, arming.deadline_ns);
    }
    return arming.id | (same_token ? NW_SAME_TOKEN : 0);
}

static void read_arming(borrower *self, nw_batch *batch) {
    uint32_t kind = read_below(self->input, 8);
    nw_event arming = {.token = self->read_token(self->player)};
    arming.deadline_ns = self->read_deadline(self->player);
    model_timer *timer = kind < 4 ? read_timer(self) : NULL;
    if (timer) {
        arming.id = rearm(self->list, timer, arming, kind < 2, kind % 2 == 1);
    } else if (self->list->size < self->max_size && take_spare(self, &arming.id)) {
        arming.id += NEXT_USE;
        model_arming(self->list, arming);
    } else {
        return;
    }
    batch->armings[batch->arming_count++] = arming;
}

static void read_return(borrower *self, nw_batch *batch) {
    int64_t id = 0;
    const model_timer *timer = read_below(self->input, 4) > 0 ? read_timer(self) : NULL;
    if (timer) {
        id = timer->event.id;
        model_cancel(self->list, id);
    } else if (!take_spare(self, &id)) {
        return;
    }
    batch->returned[batch->returned_count++] = id;
}

void read_batch(borrower *self, nw_batch *batch) {
    _Static_assert(NW_BATCH == 1 << 7, "the counts below reach a full batch");
    batch->arming_count = batch->returned_count = 0;
    for (int64_t left = read_distance(self->input, 7); left >= 0; left--) {
        read_arming(self, batch);
    }
    for (int64_t left = read_distance(self->input, 7); left > 0; left--) {
        read_return(self, batch);
    }
}
