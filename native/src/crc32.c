#include "crc32.h"

#define POLYNOMIAL 0xEDB88320U

/* It takes four bytes a step. tables[n][b] is what the byte b contributes when n more bytes follow it. */
uint32_t nw_crc32(const uint8_t *bytes, size_t size) {
    uint32_t tables[4][256];
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte;
        for (int bit = 0; bit < 32; bit++) {
            remainder = remainder >> 1 ^ (remainder & 1) * POLYNOMIAL;
            tables[bit / 8][byte] = remainder;
        }
    }
    uint32_t crc = UINT32_MAX;
    for (const uint8_t *at = bytes; at < bytes + size; at += 4) {
        crc = tables[3][(crc ^ at[0]) & 255] ^ tables[2][(crc >> 8 ^ at[1]) & 255] ^
              tables[1][(crc >> 16 ^ at[2]) & 255] ^ tables[0][crc >> 24 ^ at[3]];
    }
    return ~crc;
}
