/* The pacer for a caller's own loop. It remembers the sleep that it last advised, to learn from how that
 * ends. */
#include "nanowheel.h"
#include "pacer.h"
#include "pages.h"

#include <errno.h>

struct nw_loop_pacer {
    nw_pacer pacer;
    int64_t gap_ns;  /* how far off the deadline was */
    int64_t wake_ns; /* NW_NEVER if there is no sleep to learn from */
};

int32_t nw_loop_pacer_create(int32_t spin_ppm, nw_loop_pacer **pacer) {
    if (!pacer || spin_ppm < -1 || spin_ppm > NW_PPM) {
        return -EINVAL;
    }
    nw_loop_pacer *created = nw_pages_grow(NULL, 0, sizeof *created);
    if (!created) {
        return -ENOMEM;
    }
    nw_pacer_init(&created->pacer, spin_ppm);
    created->wake_ns = NW_NEVER;
    *pacer = created;
    return 0;
}

void nw_loop_pacer_destroy(nw_loop_pacer *pacer) {
    nw_pages_free(pacer, sizeof *pacer);
}

int64_t nw_loop_pacer_before_sleep(nw_loop_pacer *pacer, int64_t deadline_ns) {
    if (!pacer) {
        return -EINVAL;
    }
    pacer->wake_ns = NW_NEVER;
    int64_t now_ns = nw_nanotime();
    if (deadline_ns <= now_ns) {
        return 0;
    }
    int64_t wake_ns = nw_pacer_wake_time(&pacer->pacer, now_ns, deadline_ns);
    if (wake_ns == now_ns) {
        while (nw_nanotime() < deadline_ns) {
            nw_cpu_relax();
        }
        return 0;
    }
    pacer->gap_ns = deadline_ns - now_ns;
    pacer->wake_ns = wake_ns;
    return wake_ns;
}

int32_t nw_loop_pacer_after_sleep(nw_loop_pacer *pacer) {
    if (!pacer) {
        return -EINVAL;
    }
    int64_t now_ns = nw_nanotime();
    if (now_ns >= pacer->wake_ns) {
        nw_pacer_report_wakeup(&pacer->pacer, pacer->gap_ns, pacer->wake_ns, now_ns);
    }
    pacer->wake_ns = NW_NEVER;
    return 0;
}
