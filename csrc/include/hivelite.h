/* The engine as a host language sees it. A connection, with its results, is used by one thread at
 * a time. To cancel a statement, the host fails its `poll`. */
#pragma once

#include "hivelite_udf.h"

/* ---- Errors ---- */

typedef enum [[nodiscard]] HlStatus { HL_OK, HL_FAILED } HlStatus;

typedef enum HlErrorKind {
    HL_ERROR_SYNTAX,
    HL_ERROR_SEMANTIC,
    HL_ERROR_NO_TABLE,
    HL_ERROR_NO_COLUMN,
    HL_ERROR_NO_FUNCTION,
    HL_ERROR_NO_DATABASE,
    HL_ERROR_UNSUPPORTED, /* Valid HiveQL that hivelite lacks. */
    HL_ERROR_RUNTIME,
    HL_ERROR_IO,
    HL_ERROR_MEMORY,
    HL_ERROR_CANCELLED,
    HL_ERROR_REBIND, /* Never leaves the engine: see HL_UDF_REBIND. */
} HlErrorKind;

/* Bytes of a statement's text. An empty span is no position at all. */
typedef struct HlSpan {
    uint32_t offset;
    uint32_t length;
} HlSpan;

enum { HL_ERROR_MESSAGE_SIZE = 4096 };

typedef struct HlError {
    HlErrorKind kind;
    HlSpan span;
    char message[HL_ERROR_MESSAGE_SIZE];
} HlError;

/* Fills in `err` and returns HL_FAILED. */
__attribute__((format(printf, 3, 4), cold)) HlStatus hl_fail(HlError *err, HlErrorKind kind,
                                                             const char *format, ...);

/* ---- The host ---- */

/* A function, and the duty to release it. */
typedef struct HlUdfHandle {
    const HlUdf *udf;
    void (*release)(void *owner);
    void *owner;
    const char *language;
    const char *resource; /* The one of the request's that it was found in, or null. */
} HlUdfHandle;

typedef struct HlFunctionRequest {
    const char *name;             /* As SQL calls it. */
    const char *class_name;       /* What follows AS. Null for one of the installed functions. */
    const char *const *resources; /* Local paths, the latest first. */
    size_t resource_count;
    const char *java_classpath; /* The value of HL_JAVA_CLASSPATH_SETTING, or null. */
} HlFunctionRequest;

#define HL_JAVA_CLASSPATH_SETTING "hivelite.java.classpath"

struct HlRemoteRequest; /* See hivelite_remote.h. */

/* How the engine calls upward. Each callback runs on the thread that called the engine. */
typedef struct HlHost {
    void *context;
    /* Called between batches, and with `idle` set before a wait. Failing stops the statement. */
    HlStatus (*poll)(void *context, bool idle, HlError *err);
    void (*yield)(void *context); /* Before a wait that cannot be interrupted. */
    HlStatus (*load_function)(void *context, const HlFunctionRequest *request, HlUdfHandle *loaded,
                              HlError *err);
    /* The text that these two give is borrowed until the next callback. */
    HlStatus (*list_installed)(void *context, const char **names_on_lines, HlError *err);
    HlStatus (*unpack_archive)(void *context, const char *path, const char **folder, HlError *err);
    void (*warn)(void *context, const char *message);
    /* Optional. */
    const char *program_folder; /* Where a script's program is looked for, after the PATH. */
    HlStatus (*reach_remote)(void *context, const struct HlRemoteRequest *request, HlError *err);
    const struct HlFormatHost *formats;  /* See hivelite_formats.h, whose rules differ. */
    const struct HlClusterHost *cluster; /* See hivelite_cluster.h. */
    void (*note_progress)(void *context, double fraction); /* Of a stage; from any thread. */
} HlHost;

/* ---- Connections ---- */

typedef struct HlConnection HlConnection;
typedef struct HlResult HlResult;

/* A null `warehouse` is a private one, removed on close. `host` is copied. */
HlStatus hl_connection_open(const char *warehouse, const HlHost *host, HlConnection **connection,
                            HlError *err);
/* Close its results first. */
void hl_connection_close(HlConnection *connection);
const char *hl_connection_warehouse(const HlConnection *connection);
/* As SET does, so "hivevar:day" is a variable, but "env:" ones can be set too. The value is taken
 * as it is. */
HlStatus hl_connection_set(HlConnection *connection, const char *key, const char *value,
                           HlError *err);
/* Replaces the ${...} in a text. The result is borrowed from it, or until the next call. */
HlStatus hl_connection_substitute(HlConnection *connection, HlString *text, HlError *err);
/* The path that a statement's URI leads to, borrowed until the next call. */
HlStatus hl_connection_resolve(HlConnection *connection, const char *uri, const char **path,
                               HlError *err);
/* Makes a temporary function. The connection takes the handle, even if this fails. */
HlStatus hl_connection_add_function(HlConnection *connection, const char *name, HlUdfHandle handle,
                                    HlError *err);
/* Runs one statement. `*result` is null if it has no rows to show. Variables are substituted even
 * inside strings, so a host that quotes a value writes its "${" as "$\{". */
HlStatus hl_connection_execute(HlConnection *connection, HlString sql, HlResult **result,
                               HlError *err);

/* The next statement at or after `*position`, which starts as 0, with no semicolon and no comment
 * before it. It is a slice of the script. False if there are no more. */
bool hl_script_next(HlString script, size_t *position, HlString *statement);

/* ---- Tables in the host's memory ---- */

typedef struct HlMemoryTable HlMemoryTable;

/* Then `define` and `extend` it, or `import` its rows as hivelite_arrow.h says. */
HlMemoryTable *hl_memory_table_new(void);
/* `row_type` names a STRUCT, whose fields are the columns. */
HlStatus hl_memory_table_define(HlMemoryTable *table, const char *row_type, HlError *err);
/* Adds up to `wanted` rows, to be written as the call's result. */
HlUdfCall *hl_memory_table_extend(HlMemoryTable *table, size_t wanted, HlError *err);
void hl_memory_table_release(void *table);
/* Takes the table, which queries then read by `name`. A null one frees the name. */
void hl_connection_register(HlConnection *connection, const char *name, HlMemoryTable *table);

/* ---- Results ---- */

/* Borrowed from the result. */
typedef struct HlResultColumn {
    const char *label; /* As HiveServer2 names it: with its table, if a star brought it in. */
    const char *name;
    const HlType *type;
    const char *type_name;
} HlResultColumn;

size_t hl_result_column_count(const HlResult *result);
HlResultColumn hl_result_column(HlResult *result, size_t column);
/* The next batch as a call's `arguments`, borrowed until the next one. No rows means the end. */
HlStatus hl_result_next(HlResult *result, HlUdfCall **batch, HlError *err);
/* That batch as Hive's command line prints it, and borrowed for as long. */
HlStatus hl_result_batch_text(HlResult *result, HlString *text, HlError *err);
void hl_result_close(HlResult *result);

/* ---- The calendar, for adapters that build their language's dates ---- */

/* A day of the proleptic Gregorian calendar. */
typedef struct HlCivilDate {
    int year;
    int month;
    int day;
} HlCivilDate;

int64_t hl_days_from_civil(HlCivilDate date);
HlCivilDate hl_civil_from_days(int64_t days);
