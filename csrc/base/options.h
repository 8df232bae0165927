/* hivelite's own settings, which change how a statement runs but never its answer. */
#pragma once

#include "base/properties.h"

enum { HL_BATCH_ROWS = 2048 };

typedef struct HlOptions {
    size_t thread_count; /* hivelite.threads */
    size_t memory_limit; /* hivelite.memory.limit */
    size_t spill_size;   /* hivelite.spill.size: what an operator may hold on a thread, at most. */
    size_t batch_rows;   /* hivelite.batch.rows */
    size_t morsel_size; /* hivelite.morsel.size: the bytes of a file that a thread takes at once. */
    int64_t timeout;    /* hive.query.timeout.seconds, in milliseconds; or zero. */
    bool optimize;      /* hivelite.optimize */
    bool simd;          /* hivelite.simd */

    size_t min_distributed_size; /* hivelite.spark.min.size: a smaller scan stays on the driver. */
    size_t split_size;           /* hivelite.spark.split.size: the bytes that one task scans. */
    size_t broadcast_size; /* hivelite.spark.broadcast.size: a smaller result is not shuffled. */
} HlOptions;

/* Fails, naming the setting, if one has a value that it cannot have. */
HlStatus hl_options_read(const HlProperties *settings, HlOptions *options, HlError *err);
