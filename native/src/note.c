#include "note.h"

#include <limits.h>

/* Each side writes its own counter and then reads the other's (the sleeper's read is the kernel's), all
 * sequentially consistent, so at least one of them sees the other. */

bool nw_notetsleep(nw_note *note, uint32_t ticket, int64_t deadline_ns) {
    atomic_fetch_add(&note->sleepers, 1);
    bool timed_out = note->lowered_slack ? nw_futex_wait_with_slack(&note->wakeups, ticket, deadline_ns)
                                         : nw_futex_wait(&note->wakeups, ticket, deadline_ns);
    atomic_fetch_sub(&note->sleepers, 1);
    return timed_out;
}

void nw_notewakeup(nw_note *note) {
    atomic_fetch_add(&note->wakeups, 1);
    if (atomic_load(&note->sleepers) != 0) {
        nw_futex_wake(&note->wakeups, INT_MAX);
    }
}
