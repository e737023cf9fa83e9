/* A binding's side of lend and apply, played from a script. */
#ifndef NW_TEST_BORROWER_H
#define NW_TEST_BORROWER_H

#include "queue_binding.h"
#include "script.h"

enum { MAX_LOAN = 64, MAX_SPARES = 4 * MAX_LOAN };

#define NEXT_USE ((int64_t)1 << NW_ID_SHIFT)

struct player;

/* A borrowed record is a spare until it is armed, and from then on a timer in the model. */
typedef struct borrower {
    script *input;
    model *list;
    struct player *player;
    int64_t (*read_deadline)(struct player *p);
    int64_t (*read_token)(struct player *p);
    int32_t max_size; /* of the list */
    int32_t spare_count;
    int64_t spares[MAX_SPARES]; /* last ids */
} borrower;

/* How many records to ask for, or 0 if it has spares enough. */
int32_t read_loan_size(borrower *self);

/* Checks what lend gave, and keeps it. */
void accept_loan(borrower *self, const int64_t *ids, int32_t count, int32_t capacity);

/* Fills a batch with changes, and makes them on the model. */
void read_batch(borrower *self, nw_batch *batch);

#endif
