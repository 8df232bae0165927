/* File formats. Readers and writers keep their state in `state_size` zeroed bytes,
 * and one thread uses each. */
#pragma once

#include "catalog/table.h"
#include "functions/function.h"
#include "io/file.h"

/* The files' layout. It outlives the readers and writers that are given it. */
typedef struct HlFileSchema {
    const HlStorageFormat *storage;
    const HlProperties *properties; /* The table's. */
    HlColumnDefinitionList columns;
    const HlEnvironment *environment;
} HlFileSchema;

/* The rows that start in bytes `start` to `end` of a file. */
typedef struct HlSplit {
    const HlFile *file;
    uint64_t file_size;
    uint64_t start;
    uint64_t end;
} HlSplit;

typedef struct HlReaderDef {
    size_t state_size;
    bool needs_calling_thread;
    /* Null if any file can be read in parts. */
    bool (*can_split)(const HlFileSchema *schema, const char *path);
    /* `wanted` lists the only columns that will be read. */
    HlStatus (*open)(void *state, const HlFileSchema *schema, HlSelection wanted, HlArena *arena,
                     HlError *err);
    HlStatus (*start)(void *state, HlSplit split, HlError *err);
    /* Moves to the split's next batch. No rows means its end. */
    HlStatus (*next)(void *state, HlArena *scratch, size_t *row_count, HlError *err);
    /* Converts a column of that batch, for only the rows that are still wanted. */
    HlStatus (*read_column)(void *state, size_t column, HlSelection rows, HlArena *scratch,
                            HlVector *values, HlError *err);
} HlReaderDef;

typedef struct HlWriterDef {
    size_t state_size;
    /* Optional: a function from a row's columns to its bytes, which runs on every thread. `write`
     * is then given that one BINARY column. The binding has all but `run` and `data` filled in. */
    HlStatus (*bind_encoder)(const HlFileSchema *schema, HlBinding *binding, HlError *err);
    HlStatus (*open)(void *state, const HlFileSchema *schema, const char *path, HlArena *arena,
                     HlError *err);
    HlStatus (*write)(void *state, const HlBatch *batch, HlArena *scratch, HlError *err);
    HlStatus (*finish)(void *state, HlError *err);
} HlWriterDef;

typedef struct HlFormat {
    const HlReaderDef *reader;
    const HlWriterDef *writer;
} HlFormat;

/* Fills in the class names that STORED AS `name` stands for. */
HlStatus hl_format_named(const char *name, HlStorageFormat *storage, HlError *err);
HlStatus hl_format_find(const HlStorageFormat *storage, HlFormat *format, HlError *err);

/* A property of the table or of its SerDe, which Hive reads as one set. */
const char *hl_schema_property(const HlFileSchema *schema, const char *key, const char *fallback);
