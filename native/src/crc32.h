/* The CRC-32 of zlib and java.util.zip. The library depends on libc alone, which has none. */
#ifndef NW_CRC32_H
#define NW_CRC32_H

#include <stddef.h>
#include <stdint.h>

/* The size is a multiple of four. */
uint32_t nw_crc32(const uint8_t *bytes, size_t size);

#endif
