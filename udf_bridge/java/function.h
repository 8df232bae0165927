/* Hive's own kinds of function, run in a JVM that the host has started. */
#pragma once

#include "hivelite.h"

typedef enum HlJavaKind { HL_JAVA_SCALAR, HL_JAVA_AGGREGATE, HL_JAVA_TABLE } HlJavaKind;

/* What it points to must outlive the handle. */
typedef struct HlJavaFunction {
    HlJavaKind kind;
    unsigned flags;
    const char *summary;
    HlString identity;   /* Its class and jars, as the JVM reads them. */
    const char *address; /* The JVM's socket. */
    /* Starts the JVM again if it has ended. It is called in `bind`, and fails as that does. */
    int (*revive)(HlUdfCall *call, const struct HlJavaFunction *function);
    void *host;
    void *jvm;
} HlJavaFunction;

HlStatus hl_java_function(HlJavaFunction function, HlUdfHandle *handle, HlError *err);
