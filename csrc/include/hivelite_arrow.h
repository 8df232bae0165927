/* Columns to and from Arrow's C data interface, for hosts and UDF adapters. */
#pragma once

#include "hivelite.h"

/* ---- The layouts that Arrow's specification fixes ---- */

#ifndef ARROW_C_DATA_INTERFACE
#define ARROW_C_DATA_INTERFACE

#define ARROW_FLAG_NULLABLE 2

struct ArrowSchema {
    const char *format;
    const char *name;
    const char *metadata;
    int64_t flags;
    int64_t n_children;
    struct ArrowSchema **children;
    struct ArrowSchema *dictionary;
    void (*release)(struct ArrowSchema *);
    void *private_data;
};

struct ArrowArray {
    int64_t length;
    int64_t null_count;
    int64_t offset;
    int64_t n_buffers;
    int64_t n_children;
    const void **buffers;
    struct ArrowArray **children;
    struct ArrowArray *dictionary;
    void (*release)(struct ArrowArray *);
    void *private_data;
};

#endif

#ifndef ARROW_C_STREAM_INTERFACE
#define ARROW_C_STREAM_INTERFACE

struct ArrowArrayStream {
    int (*get_schema)(struct ArrowArrayStream *, struct ArrowSchema *out);
    int (*get_next)(struct ArrowArrayStream *, struct ArrowArray *out);
    const char *(*get_last_error)(struct ArrowArrayStream *);
    void (*release)(struct ArrowArrayStream *);
    void *private_data;
};

#endif

/* An array and its type. Whoever holds it releases it, or moves it on. All zeros is empty. */
typedef struct HlArrowData {
    struct ArrowSchema schema;
    struct ArrowArray array;
} HlArrowData;

/* Leaves it empty. It takes an HlArrowData, and can be given to `defer`. */
void hl_arrow_release(void *data);

/* ---- Export ---- */

typedef enum HlArrowTimestamps {
    HL_ARROW_MICROSECONDS, /* Drops the last three digits. */
    HL_ARROW_NANOSECONDS,  /* Outside the years 1677 to 2262 it fails, or in a file gives NULL. */
    HL_ARROW_MILLISECONDS,
    HL_ARROW_INT96, /* These two are binary, and hold every timestamp: Parquet's 12 bytes, */
    HL_ARROW_ORC,   /* and the two 64-bit numbers that ORC keeps, nanoseconds first. */
} HlArrowTimestamps;

typedef struct HlArrowOptions {
    HlArrowTimestamps timestamps;
    bool unions_as_structs; /* Of `tag`, `field0`, `field1`... Otherwise sparse unions. */
    bool is_for_file; /* Intervals are months and decimal seconds, and no union may be ambiguous. */
} HlArrowOptions;

/* Gathers batches into one record batch, which borrows nothing and may outlive the connection. */
typedef struct HlArrowBuilder HlArrowBuilder;

/* The types must last until it is finished. `names` may be null. */
HlArrowBuilder *hl_arrow_builder_new(const HlType *const *types, const char *const *names,
                                     size_t column_count, HlArrowOptions options);
/* One for a result's batches. */
HlArrowBuilder *hl_result_new_arrow_builder(HlResult *result);
/* Takes one of the engine's columns for each type: a call's arguments, or a result's batch. */
HlStatus hl_arrow_builder_append(HlArrowBuilder *builder, const HlColumn *columns, size_t row_count,
                                 HlError *err);
/* The bytes that it holds. Finish it well before a column has 2 GB. */
size_t hl_arrow_builder_size(const HlArrowBuilder *builder);
/* Each of these is the builder's end. */
void hl_arrow_builder_finish(HlArrowBuilder *builder, HlArrowData *batch);
void hl_arrow_builder_discard(HlArrowBuilder *builder);

/* ---- Import ---- */

/* Fills a new table with all of a stream's record batches, which it keeps and does not copy. */
HlStatus hl_memory_table_import(HlMemoryTable *table, struct ArrowArrayStream *stream,
                                HlError *err);

/* The rest fail as an HlUdfHost's functions do. */

/* The Hive type that holds an Arrow type's values. Null, with the error set, if none does. */
const HlType *hl_udf_arrow_type(HlUdfCall *call, const struct ArrowSchema *schema);
/* Makes `data`, which must have `row_count` rows, the call's result; rows that are already NULL
 * stay so. Values are converted to the result's type, and one that does not fit is an error. It
 * takes `data` even if it fails, and borrows from it where the layouts agree. */
int hl_udf_set_arrow_result(HlUdfCall *call, HlArrowData *data);
