#include "wheel.h"

enum { BLOCK_SHIFT = 8 };

_Static_assert(NW_BLOCK_CELLS * sizeof(uint32_t) == 1 << BLOCK_SHIFT, "a block is one item of its slab");
_Static_assert(NW_TICK_SHIFT + (NW_LEVELS - 1) * NW_LEVEL_SHIFT + 6 >= 64, "the top ring spans all time");

void nw_wheel_init(nw_wheel *wheel, int64_t now_ns) {
    *wheel = (nw_wheel){.cursor = nw_wheel_tick(now_ns)};
    nw_slab_init(&wheel->blocks, BLOCK_SHIFT);
}

uint32_t nw_wheel_blocks_for(uint32_t timers) {
    uint32_t with_every_slot_used = timers / (NW_BLOCK_CELLS - 1) + NW_SLOTS;
    return timers < with_every_slot_used ? timers : with_every_slot_used;
}

/* The first of a level's marked slots from the cursor on, and the time `widths` slots before its start. */
static nw_slot_time first_marked(const nw_wheel *wheel, uint32_t level, uint64_t marks, uint32_t widths) {
    if (marks == 0) {
        return (nw_slot_time){NW_SLOTS, INT64_MAX};
    }
    uint32_t shift = level * NW_LEVEL_SHIFT;
    uint64_t number = wheel->cursor >> shift;
    number += (uint64_t)__builtin_ctzll(marks >> number % NW_RING | marks << -number % NW_RING);
    uint64_t time = (number - widths) << (shift + NW_TICK_SHIFT);
    return (nw_slot_time){level * NW_RING + (uint32_t)(number % NW_RING), (int64_t)(time ^ 1ULL << 63)};
}

nw_slot_time nw_wheel_earliest(const nw_wheel *wheel) {
    nw_slot_time earliest = {NW_SLOTS, INT64_MAX};
    for (uint32_t level = 0; level < NW_LEVELS; level++) {
        nw_slot_time first = first_marked(wheel, level, wheel->occupied[level], 0);
        earliest = first.time_ns < earliest.time_ns ? first : earliest;
    }
    return earliest;
}

nw_slot_time nw_wheel_ripest(const nw_wheel *wheel, int64_t now_ns) {
    nw_slot_time ripest = {NW_SLOTS, INT64_MAX};
    for (uint32_t level = 0; level < NW_LEVELS; level++) {
        nw_slot_time first = first_marked(wheel, level, wheel->crowded[level], 1);
        ripest = first.time_ns < ripest.time_ns ? first : ripest;
        if (ripest.slot != NW_SLOTS && ripest.time_ns <= now_ns) {
            break;
        }
    }
    return ripest;
}
