#include "check.h"
#include "crc32.h"
#include "fake_pages.h"
#include "fixtures.h"
#include "invariants.h"
#include "script.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_BYTES = 24, CHECKSUM_BYTES = 4 };

static void seal(uint8_t *bytes, size_t size) {
    uint32_t checksum = nw_crc32(bytes, size);
    memcpy(bytes + size, &checksum, sizeof checksum);
}

void seal_snapshot(uint8_t *bytes, size_t size) {
    size_t overhead = HEADER_BYTES + 2 * CHECKSUM_BYTES;
    if (size >= overhead && size % 4 == 0) {
        seal(bytes, HEADER_BYTES);
        seal(bytes + HEADER_BYTES + CHECKSUM_BYTES, size - overhead);
    }
}

bool play_forged_snapshot(script input) {
    uint8_t *bytes = malloc(input.left + 1);
    CHECK(bytes);
    memcpy(bytes, input.bytes, input.left);
    seal_snapshot(bytes, input.left);
    nw_queue *queue = NULL;
    int64_t result = nw_queue_restore(bytes, (int64_t)input.left, &queue);
    free(bytes);
    CHECK(queue ? result > 0 : result == -EBADMSG || result == -ENODATA || result == -ENOTSUP);
    if (queue) {
        arm_in_queue(queue, 0, 0);
        check_queue(queue, queue->now_ns);
        CHECK_LT(0, drain_queue(queue, NW_NEVER));
        nw_queue_destroy(queue);
    }
    CHECK_EQ(pages_counted().mappings, 0);
    return result > 0;
}
