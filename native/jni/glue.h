/* What the JNI files share. They convert, call and return: Java owns the handles and maps the errors. */
#ifndef NW_GLUE_H
#define NW_GLUE_H

#include "queue_binding.h"

#include "os.h"

#include <jni.h>

#define STATIC_ARGS JNIEnv *env __attribute__((unused)), jclass type __attribute__((unused))

/* Backend.BATCH and Batch.LOAN */
enum { BATCH = 256, LOAN = 64, EVENT_LONGS = sizeof(nw_event) / sizeof(jlong) };

static inline void *pointer(jlong handle) {
    return (void *)(intptr_t)handle; // NOLINT(performance-no-int-to-ptr)
}

static inline void copy_events(JNIEnv *env, jlongArray to, const nw_event *events, int32_t count) {
    if (count > 0) {
        (*env)->SetLongArrayRegion(env, to, 0, count * EVENT_LONGS, (const jlong *)events);
    }
}

static inline void read_batch(JNIEnv *env, nw_batch *batch, jlongArray armings, jint arming_count,
                              jlongArray returned, jint returned_count) {
    batch->arming_count = (int32_t)nw_min(arming_count, NW_BATCH);
    batch->returned_count = (int32_t)nw_min(returned_count, NW_BATCH);
    if (arming_count > 0) {
        (*env)->GetLongArrayRegion(env, armings, 0, batch->arming_count * EVENT_LONGS,
                                   (jlong *)batch->armings);
    }
    if (returned_count > 0) {
        (*env)->GetLongArrayRegion(env, returned, 0, batch->returned_count, batch->returned);
    }
}

static inline jint copy_ids(JNIEnv *env, jlongArray to, const int64_t *ids, int32_t count) {
    if (count > 0) {
        (*env)->SetLongArrayRegion(env, to, 0, count, ids);
    }
    return count;
}

/* These each bind a part of the class Native, and return JNI_OK or an error. */
jint nw_bind_queue(JNIEnv *env, jclass type);
jint nw_bind_engine(JNIEnv *env, jclass type);

#endif
