/* File formats. Readers and writers keep their state in `state_size` zeroed bytes,
 * and one thread uses each. */
#pragma once

#include "catalog/table.h"
#include "functions/function.h"
#include "io/byte_stream.h"

/* The files' layout. It outlives the readers and writers that are given it. */
typedef struct HlFileSchema {
    const HlStorageFormat *storage;
    const HlProperties *properties; /* The table's. */
    HlColumnDefinitionList columns;
    const HlEnvironment *environment;
    bool writes_raw; /* Text values may hold delimiters, as under INSERT OVERWRITE DIRECTORY. */
    const struct HlScan *scan;    /* Optional: its conditions let a reader pass over row groups. */
    size_t threads_for_each_file; /* More than one if there are too few files to go round. */
} HlFileSchema;

/* The rows that start in bytes `start` to `end` of a file. */
typedef struct HlSplit {
    const HlFile *file;
    uint64_t file_size;
    uint64_t start;
    uint64_t end;
    const HlByteSource *source; /* Text formats can take all of this instead of a file. */
} HlSplit;

typedef struct HlReaderDef {
    size_t state_size;
    bool needs_calling_thread;
    bool is_dense; /* A byte of its files is many times the work of a byte of text. */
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
    /* Optional: where in its file a row of that batch starts. */
    uint64_t (*row_offset)(const void *state, size_t row);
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

typedef enum HlFileKind { HL_FILE_TEXT, HL_FILE_PARQUET, HL_FILE_ORC, HL_FILE_AVRO } HlFileKind;

const char *hl_file_kind_name(HlFileKind kind);

typedef struct HlFormat {
    HlFileKind kind;
    const HlReaderDef *reader;
    const HlWriterDef *writer;
    /* Optional: the SerDe's own part of hl_format_define. */
    HlStatus (*define)(const HlFileSchema *schema, HlArena *arena, HlColumnDefinitionList *columns,
                       HlError *err);
    /* SequenceFile, RCFile and the binary SerDes: the files are Parquet, whatever the classes say.
     */
    bool is_kept_as_parquet;
} HlFormat;

/* Fills in the class names that STORED AS `name` stands for. */
HlStatus hl_format_named(const char *name, HlStorageFormat *storage, HlError *err);
/* Fails if any of the three classes is unknown. */
HlStatus hl_format_find(const HlStorageFormat *storage, HlFormat *format, HlError *err);
/* For a writer that has an encoder. */
HlStatus hl_format_bind_encoder(const HlWriterDef *writer, const HlFileSchema *schema,
                                HlArena *arena, HlBinding *binding, HlError *err);
/* For a format that has been found. */
HlFileKind hl_format_kind(const HlStorageFormat *storage);
/* For CREATE and ALTER: fails if the format cannot have these columns and properties. Gives the
 * columns that the table really has, which an Avro schema or OpenCSVSerde decides. */
HlStatus hl_format_define(const HlFileSchema *schema, HlArena *arena,
                          HlColumnDefinitionList *columns, HlError *err);
/* Fails, saying what the file is, unless it is what the table holds. Reads only its two ends. */
HlStatus hl_format_check_file(const HlFileSchema *schema, const HlFile *file, uint64_t size,
                              HlError *err);
/* What ends the name of a new file: ".gz" for text under hive.exec.compress.output, or "". */
const char *hl_format_file_suffix(const HlFileSchema *schema);

/* The table property that keeps what avro.schema.url named when the table was last defined. */
#define HL_FETCHED_AVRO_SCHEMA "hivelite.avro.schema"

/* A property of the table or of its SerDe, which Hive reads as one set. */
const char *hl_schema_property(const HlFileSchema *schema, const char *key, const char *fallback);
bool hl_schema_flag(const HlFileSchema *schema, const char *key, bool fallback);
/* The same, or else the session's setting. */
const char *hl_schema_setting(const HlFileSchema *schema, const char *key, const char *fallback);
bool hl_schema_setting_flag(const HlFileSchema *schema, const char *key, bool fallback);

/* Puts "cannot read PATH as FORMAT: " or the like before the message, if `status` is a failure. */
HlStatus hl_format_explain_reading(const char *path, const char *format, HlStatus status,
                                   HlError *err);
