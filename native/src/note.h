/*
 * A wake-up that cannot be lost. The sleeper takes a ticket, checks its condition, then sleeps with the
 * ticket; a wake-up at any time after the ticket was taken ends or prevents the sleep.
 */
#ifndef NW_NOTE_H
#define NW_NOTE_H

#include "os.h"

typedef struct nw_note {
    _Atomic uint32_t wakeups;
    _Atomic uint32_t sleepers;
    /* The owner sets this if every thread that sleeps here has called nw_thread_lower_slack. */
    bool lowered_slack;
} nw_note;

/* Pairs with the increment in nw_notewakeup: whoever sees that also sees the waker's condition. */
static inline uint32_t nw_note_ticket(nw_note *note) {
    return atomic_load(&note->wakeups);
}

/* Returns true if it slept to the deadline. It may return early for no reason. */
bool nw_notetsleep(nw_note *note, uint32_t ticket, int64_t deadline_ns);

/* Wakes every sleeper. With none, it makes no system call. */
void nw_notewakeup(nw_note *note);

#endif
