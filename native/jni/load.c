/* Binds the natives when the library is loaded. */
#include "glue.h"

/* The loader leaves the class's name in a system property, since shading may have changed it. */
static jclass find_native_class(JNIEnv *env) {
    jclass system = (*env)->FindClass(env, "java/lang/System");
    jmethodID get = system ? (*env)->GetStaticMethodID(env, system, "getProperty",
                                                       "(Ljava/lang/String;)Ljava/lang/String;")
                           : NULL;
    jstring key = get ? (*env)->NewStringUTF(env, "nanowheel.internal.binding") : NULL;
    jstring name = key ? (*env)->CallStaticObjectMethod(env, system, get, key) : NULL;
    const char *text =
        !(*env)->ExceptionCheck(env) && name ? (*env)->GetStringUTFChars(env, name, NULL) : NULL;
    if (!text) {
        return NULL;
    }
    jclass found = (*env)->FindClass(env, text);
    (*env)->ReleaseStringUTFChars(env, name, text);
    return found;
}

JNIEXPORT jint JNI_OnLoad(JavaVM *vm, void *reserved __attribute__((unused))) {
    JNIEnv *env = NULL;
    if ((*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) != JNI_OK) {
        return JNI_ERR;
    }
    jclass type = find_native_class(env);
    if (!type || nw_bind_queue(env, type) != JNI_OK || nw_bind_engine(env, type) != JNI_OK) {
        return JNI_ERR;
    }
    return JNI_VERSION_1_8;
}
