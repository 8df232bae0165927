/* Write a hivelite function in C. This header is self-contained, and there is nothing to link.
 *
 *     #include <hivelite_udf.h>
 *
 *     static int twice(HlUdfCall *call, size_t row) {
 *         int64_t n = hl_udf_integer(&call->arguments[0], row);
 *         return hl_udf_set_integer(call->result, row, 2 * n);
 *     }
 *
 *     HL_UDF(twice, .signature = "(n bigint) -> bigint", .row = twice);
 *
 * Built as maths.so, that is `CREATE TEMPORARY FUNCTION twice AS 'maths.twice'`. It runs on every
 * engine thread at once, without the GIL. All pointers that the engine passes in are borrowed
 * until the callback returns, unless a comment says otherwise. */
#ifndef HIVELITE_UDF_H
#define HIVELITE_UDF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A library built for another version is refused when it is loaded. */
#define HL_UDF_ABI_VERSION 1

/* ---- Types and values ---- */

typedef enum HlTypeKind {
    HL_VOID,
    HL_BOOLEAN,
    HL_TINYINT,
    HL_SMALLINT,
    HL_INT,
    HL_BIGINT,
    HL_DECIMAL,
    HL_FLOAT,
    HL_DOUBLE,
    HL_STRING,
    HL_VARCHAR,
    HL_CHAR, /* Held without its padding. */
    HL_BINARY,
    HL_DATE,            /* Days since 1970-01-01. */
    HL_TIMESTAMP,       /* A wall-clock reading, counted as if in UTC. */
    HL_TIMESTAMP_LOCAL, /* An instant. */
    HL_INTERVAL_MONTHS,
    HL_INTERVAL_TIME,
    HL_ARRAY,
    HL_MAP,
    HL_STRUCT,
    HL_UNION,
} HlTypeKind;

/* What a column's `values` points to. */
typedef enum HlLayout {
    HL_LAYOUT_BOOL,   /* bool: BOOLEAN and VOID. */
    HL_LAYOUT_INT64,  /* int64_t: all integers, DATE, months, and DECIMAL up to 18 digits. */
    HL_LAYOUT_INT128, /* __int128 for a wider DECIMAL; HlTime for timestamps and time intervals. */
    HL_LAYOUT_DOUBLE, /* double: FLOAT too. */
    HL_LAYOUT_STRING, /* HlString. */
    HL_LAYOUT_LIST,   /* HlRange into the children: an array's elements; a map's keys and values. */
    HL_LAYOUT_STRUCT, /* Nothing. Row i of each child is a field of row i. */
    HL_LAYOUT_UNION,  /* int64_t: which child's row i holds the value of row i. */
} HlLayout;

typedef struct HlType {
    HlTypeKind kind;
    HlLayout layout;
    int precision; /* DECIMAL's digits; the length of CHAR and VARCHAR. */
    int scale;     /* A DECIMAL is stored multiplied by ten to this power. */
    size_t child_count;
    const struct HlType *const *children;
    const char *const *names;      /* A STRUCT's field names. */
    const struct HlTimeZone *zone; /* Where a TIMESTAMP WITH LOCAL TIME ZONE is shown. */
} HlType;

/* Bytes with no terminator. Text is normally UTF-8, but a file may hold anything. */
typedef struct HlString {
    const char *data;
    size_t length;
} HlString;

/* Whole seconds rounded down, plus 0 to 999,999,999 nanoseconds. */
typedef struct HlTime {
    int64_t nanoseconds;
    int64_t seconds;
} HlTime;

typedef struct HlRange {
    uint32_t offset;
    uint32_t length;
} HlRange;

typedef struct HlColumn {
    const HlType *type;
    void *values;
    uint64_t *validity;        /* Bit i is clear where row i is NULL. */
    struct HlColumn *children; /* One for each of the type's children. */
    void *engine;              /* Private. */
} HlColumn;

/* ---- Functions ---- */

enum {
    HL_UDF_OK,
    HL_UDF_ERROR,  /* Return this through the host's `fail`, or after a host function failed. */
    HL_UDF_DONE,   /* A table function has no more rows for these arguments. */
    HL_UDF_REBIND, /* Start the statement again, because `bind` would now answer differently. */
};

enum {
    HL_UDF_DETERMINISTIC = 1 << 0,  /* Equal arguments give equal results, with no side effects. */
    HL_UDF_SEES_NULLS = 1 << 1,     /* Otherwise a NULL argument gives NULL without a call. */
    HL_UDF_CALLING_THREAD = 1 << 2, /* Run in row order, on the thread that runs the statement. */
    HL_UDF_COSTLY = 1 << 3,         /* If deterministic: remember results, while that pays. */
};

typedef struct HlUdfCall HlUdfCall;

typedef struct HlUdfHost {
    /* Sets the statement's error, as printf would write it, and returns HL_UDF_ERROR. */
    int (*fail)(HlUdfCall *call, const char *format, ...);
    /* Memory that lasts as long as the result. NULL, with the error set, if there is none. */
    void *(*allocate)(HlUdfCall *call, size_t size);
    /* The same, but it lasts as long as the groups do, or else as the statement. */
    void *(*allocate_lasting)(HlUdfCall *call, size_t size);
    /* Makes `row` of a result ARRAY or MAP hold `length` entries, and gives the first one's row in
     * the children. The children's `values` and `validity` may move. */
    int (*start_list)(HlUdfCall *call, HlColumn *list, size_t row, size_t length, size_t *first);
    /* A value as Hive prints it. The text lasts as long as the result. */
    int (*to_text)(HlUdfCall *call, const HlColumn *column, size_t row, HlString *text);
    /* Stores what CAST makes of `text` in a primitive column: NULL if it is malformed. */
    int (*from_text)(HlUdfCall *call, HlColumn *column, size_t row, HlString text);
    /* Parses a name such as "array<int>". NULL, with the error set, if it is not a type. */
    const HlType *(*parse_type)(HlUdfCall *call, const char *name);
    const char *(*type_name)(HlUdfCall *call, const HlType *type);
    /* In `bind`: calls `release(pointer)` when the statement is over. */
    void (*defer)(HlUdfCall *call, void (*release)(void *), void *pointer);
    /* Call it often during a long wait, but not in `close`. Fails if the statement must stop. */
    int (*poll)(HlUdfCall *call);
    /* The session's settings, from index 0. False after the last. */
    bool (*setting)(HlUdfCall *call, size_t index, const char **key, const char **value);
} HlUdfHost;

struct HlUdfCall {
    const HlUdfHost *host;
    const struct HlUdf *udf;
    size_t row_count;
    size_t argument_count;
    const HlColumn *arguments; /* In `bind`, only constants have `values`: one row of them. */
    HlColumn *result;          /* In `bind`, only a `type`, which `bind` may replace. */
    void *bound;               /* Whatever `bind` left here. Threads share it. */
    void *state;               /* Whatever this thread's `open` left here. */

    size_t position;      /* For `next` and `finish`: 0 at each new row, and then yours. */
    size_t alias_count;   /* For a table function's `bind`: the names after AS, if any. */
    const uint64_t *live; /* For `batch`: bit i is clear where row i is to be skipped. */
    void *const *groups;  /* For an aggregate's `batch`: each row's group. */
    bool is_windowed;     /* For an aggregate's `bind`: it stands before OVER. */
};

/* Give a signature and the callbacks of one kind. Those that return an int return HL_UDF_OK. */
typedef struct HlUdf {
    int abi_version;
    unsigned flags;
    const char *signature; /* "(text string, widths int...) -> string"; `-> ?` asks `bind`. */
    const char *summary;   /* Only DESCRIBE FUNCTION EXTENDED shows what follows a '\f'. */

    /* A scalar function sets `row` of the result. */
    int (*row)(HlUdfCall *call, size_t row);

    /* An aggregate keeps `group_size` bytes for each group, which start as zeros and never move. */
    size_t group_size;
    int (*init)(HlUdfCall *call, void *group); /* Optional. */
    int (*iterate)(HlUdfCall *call, void *group, size_t row);
    /* Optional: a group as bytes that hold no pointer. Without it, they are the group's own. */
    int (*terminate_partial)(HlUdfCall *call, void *group, HlString *partial);
    /* Optional: without it, one thread sees all rows in order. */
    int (*merge)(HlUdfCall *call, void *group, const void *partial, size_t size);
    int (*terminate)(HlUdfCall *call, void *group, size_t row); /* A window may iterate on. */
    void (*destroy)(const struct HlUdf *udf, void *group);      /* Optional. */

    /* A table function sets row `out` of the result, whose fields are the columns if it is a
     * struct. It is asked again about the same `row` of arguments until it returns HL_UDF_DONE. */
    int (*next)(HlUdfCall *call, size_t row, size_t out);
    int (*finish)(HlUdfCall *call, size_t out); /* Optional: the same, after a thread's last row. */

    /* The rest are optional. */
    int (*batch)(HlUdfCall *call);  /* In place of `row` or `iterate`: takes all the rows. */
    int (*bind)(HlUdfCall *call);   /* Once for each mention in a statement. */
    int (*open)(HlUdfCall *call);   /* Before a thread's first row. */
    void (*close)(HlUdfCall *call); /* After an `open` that succeeded. */
    /* For an interpreter's deterministic functions: as fork(), to make a worker. -1 refuses. */
    int (*fork)(HlUdfCall *call);
    const struct HlUdf *overload; /* The next signature under the same name. */
    void *data;                   /* Yours. */
} HlUdf;

#ifdef __cplusplus
#define HL_UDF_LINKAGE extern "C" __attribute__((visibility("default")))
#else
#define HL_UDF_LINKAGE __attribute__((visibility("default")))
#endif

/* Exports a function under `name`. The other arguments initialise its HlUdf. */
#define HL_UDF(name, ...)                                                                 \
    HL_UDF_LINKAGE const HlUdf hl_udf_export_##name = {.abi_version = HL_UDF_ABI_VERSION, \
                                                       __VA_ARGS__}

/* ---- Reading and writing columns. The setters return HL_UDF_OK. ---- */

static inline bool hl_udf_is_null(const HlColumn *column, size_t row) {
    return !((column->validity[row / 64] >> (row % 64)) & 1);
}

static inline bool hl_udf_boolean(const HlColumn *column, size_t row) {
    return ((const bool *)column->values)[row];
}

static inline int64_t hl_udf_integer(const HlColumn *column, size_t row) {
    return ((const int64_t *)column->values)[row];
}

static inline double hl_udf_double(const HlColumn *column, size_t row) {
    return ((const double *)column->values)[row];
}

static inline HlString hl_udf_string(const HlColumn *column, size_t row) {
    return ((const HlString *)column->values)[row];
}

static inline HlTime hl_udf_time(const HlColumn *column, size_t row) {
    return ((const HlTime *)column->values)[row];
}

static inline HlRange hl_udf_range(const HlColumn *column, size_t row) {
    return ((const HlRange *)column->values)[row];
}

static inline int hl_udf_set_null(HlColumn *column, size_t row) {
    column->validity[row / 64] &= ~((uint64_t)1 << (row % 64));
    return HL_UDF_OK;
}

static inline int hl_udf_set_boolean(HlColumn *column, size_t row, bool value) {
    ((bool *)column->values)[row] = value;
    return HL_UDF_OK;
}

static inline int hl_udf_set_integer(HlColumn *column, size_t row, int64_t value) {
    ((int64_t *)column->values)[row] = value;
    return HL_UDF_OK;
}

static inline int hl_udf_set_double(HlColumn *column, size_t row, double value) {
    ((double *)column->values)[row] = column->type->kind == HL_FLOAT ? (float)value : value;
    return HL_UDF_OK;
}

static inline int hl_udf_set_time(HlColumn *column, size_t row, HlTime value) {
    ((HlTime *)column->values)[row] = value;
    return HL_UDF_OK;
}

/* The bytes are not copied: pass a literal, part of an argument, or the host's memory. */
static inline int hl_udf_set_string(HlColumn *column, size_t row, HlString value) {
    ((HlString *)column->values)[row] = value;
    return HL_UDF_OK;
}

/* Makes `row` a string of `length` bytes for you to fill in. On NULL, return HL_UDF_ERROR. */
static inline char *hl_udf_new_string(HlUdfCall *call, HlColumn *column, size_t row,
                                      size_t length) {
    char *data = (char *)call->host->allocate(call, length);
    HlString value = {data, length};
    hl_udf_set_string(column, row, value);
    return data;
}

#ifdef __cplusplus
}
#endif

#endif
