/* Calls that a test expects to succeed. */
#ifndef NW_TEST_FIXTURES_H
#define NW_TEST_FIXTURES_H

#include "nanowheel.h"

#include <pthread.h>

nw_queue *new_queue(int64_t now_ns);
nw_engine *new_engine(uint32_t precision);
nw_engine_stats stats_of(nw_engine *engine);

/* These return the id. */
int64_t arm_in_queue(nw_queue *queue, int64_t deadline_ns, int64_t token);
int64_t arm_in_engine(nw_engine *engine, int64_t deadline_ns, int64_t token);

/* Makes the calling thread's next timers go to this bucket. */
void choose_bucket(nw_engine *engine, uint32_t bucket);

/* Takes all that is due, checks that it comes in deadline order and not early, and returns how many. */
int64_t drain_queue(nw_queue *queue, int64_t now_ns);

/* As drain_queue, but waits for exactly `timers`. Returns the greatest lateness. */
int64_t drain_engine(nw_engine *engine, int64_t timers);

pthread_t start_thread(void *(*body)(void *), void *argument);
void join_thread(pthread_t thread);

#endif
