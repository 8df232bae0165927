/* Remote file stores, which the host reaches on the engine's behalf: see HlHost's `reach_remote`.
 */
#pragma once

#include "hivelite.h"

typedef struct HlRemoteEntry {
    const char *uri;
    bool is_folder;
    uint64_t size;
    int64_t modified; /* In seconds since 1970, or 0. */
} HlRemoteEntry;

typedef enum HlRemoteOperation {
    HL_REMOTE_INSPECT, /* Reports `path` itself, if it exists. */
    HL_REMOTE_LIST,    /* Reports what the folder `path` holds. */
    HL_REMOTE_GLOB,    /* Reports what the pattern `path` matches. */
    HL_REMOTE_COPY,    /* `path`, with all under it, to `target`. One of them may be local. */
    HL_REMOTE_REMOVE,  /* `path`, with all under it, if it exists. */
} HlRemoteOperation;

typedef struct HlRemoteRequest {
    HlRemoteOperation operation;
    const char *path;
    const char *target;
    const char *const *settings; /* Keys and values in turn: those that start with "fs.". */
    size_t setting_count;        /* Of keys and values together. */
    void (*report)(void *receiver, const HlRemoteEntry *entry); /* It copies the entry. */
    void *receiver;
} HlRemoteRequest;
