/*
 * A simulated clock and kernel, for a test with one thread. Time passes only when the library reads the
 * clock or sleeps, so what a test asserts about time is exact on any machine.
 */
#ifndef NW_TEST_FAKE_TIME_H
#define NW_TEST_FAKE_TIME_H

#include <stdint.h>

/* What one reading of the clock takes. */
enum { CLOCK_READ_NS = 100 };

/* From now on, every sleep ends this long after its deadline. */
void oversleep_by(int64_t late_ns);

/* From now on, a sleep of length_ns ends as late as `kernel` says. */
void oversleep_as(int64_t (*kernel)(int64_t length_ns));

/* Runs `action` once, as another thread would, when the clock reaches time_ns. */
void happen_at(int64_t time_ns, void (*action)(void *), void *argument);

#endif
