/* The libFuzzer target. The first byte chooses a snapshot, or a script for the queue or the engine. */
#include "script.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    script input = {bytes, size};
    if (size > 0 && bytes[0] == 'N') {
        play_forged_snapshot(input);
    } else if (read_below(&input, 4) == 3) {
        play_on_engine(input);
    } else {
        play_on_queue(input);
    }
    return 0;
}
