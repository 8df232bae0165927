/* The one function model: built-ins, operators and users' functions in any language.
 *
 * A signature reads `name(parameter type, ...) -> type`. Besides Hive's types it may use
 *
 *     any, primitive         as given
 *     numeric, integral, text   as given; `number` is `numeric`, or a string as a DOUBLE
 *     datetime, temporal     DATE or either timestamp; those or an interval
 *     decimal, char, varchar, struct, uniontype     with any parameters; `decimal` takes integers
 *     T, K, V                the common type of all that stand for that letter: array<T>, map<K,V>
 *     ~string, ~int, ...     any primitive that CAST can convert, as GenericUDFs accept
 *     const int              the argument must be a constant
 *     int?, int...           it may be left out; any number of them
 *     -> ?                   `bind` sets the result type
 *
 * Entries with one name are overloads. The cheapest conversions win, then the first entry. */
#pragma once

#include "base/meter.h"

#include <stdatomic.h>

#include "base/buffer.h"
#include "base/deadline.h"
#include "base/options.h"
#include "functions/resource.h"
#include "vector/vector.h"

typedef struct HlFunction HlFunction;
typedef struct HlBinding HlBinding;
typedef struct HlCall HlCall;
typedef HlStatus (*HlKernel)(HlCall *call);

/* What a statement's functions can see of their surroundings. It does not change while it runs. */
typedef struct HlEnvironment {
    const HlHost *host;
    atomic_bool *is_cancelled;
    HlDeadline *deadline;
    const HlProperties *settings;
    HlOptions options;
    struct HlCatalog *catalog; /* Only for `bind`, and null where there is no warehouse. */
    const char *database;
    HlResourceList resources;
    const HlTimeZone *zone;       /* The session's; see types/zone.h. */
    HlTime now;                   /* An instant. */
    struct HlMisreads *misreads;  /* Where its scans note text that they read as NULL. */
    HlMeterList *function_meters; /* Under EXPLAIN ANALYZE: one for each user's function. */
} HlEnvironment;

/* Fails if the statement has been cancelled. On the calling thread, it lets the host have a turn.
 * Set `idle` before waiting for anything. */
HlStatus hl_environment_poll(const HlEnvironment *environment, bool idle, HlError *err);
/* Whether one of the hive.strict.checks settings is on. hive.mapred.mode overrides them all. */
bool hl_environment_is_strict(const HlEnvironment *environment, const char *check, bool by_default);

enum {
    /* Is called for rows with NULL arguments. Otherwise their result is NULL; aggregates skip them.
     */
    HL_FUNCTION_SEES_NULLS = 1 << 0,
    /* Equal arguments may give different results. It is never folded, moved or repeated. */
    HL_FUNCTION_VOLATILE = 1 << 1,
    /* Is a user's code, or exists to fail. It never sees a row that the query as written excludes.
     */
    HL_FUNCTION_GUARDED = 1 << 2,
    /* Runs in row order, on the thread that called the engine. */
    HL_FUNCTION_CALLING_THREAD = 1 << 3,
    /* Gives rows. Its kernel returns them as an array of structs; see HlCall's `rows_done`. */
    HL_FUNCTION_TABLE = 1 << 4,
    /* Stands behind some syntax, and is not listed or documented. */
    HL_FUNCTION_INTERNAL = 1 << 5,
    /* A lone star among its arguments means no arguments, as in count(*). */
    HL_FUNCTION_STAR_IS_EMPTY = 1 << 6,
    /* Is true only where its two arguments are equal, so that a join can hash them. */
    HL_FUNCTION_EQUALITY = 1 << 7,
    /* Its arguments are converted as by CAST; see HlCastRules. */
    HL_FUNCTION_CASTS = 1 << 8,
    /* Its first two arguments name a method. A temporary function "class.method" replaces it. */
    HL_FUNCTION_REFLECTS = 1 << 12,
    /* May be VOID only until it has run; see binder/untyped.h. */
    HL_FUNCTION_LEARNS_TYPE = 1 << 13,
    /* Stands in FROM, and takes a table's rows a partition at a time. */
    HL_FUNCTION_PARTITIONED = 1 << 24,
    /* Is a sign, which leaves a literal a literal. */
    HL_FUNCTION_SIGN = 1 << 20,
    /* Is true only where its first argument is at least the least of the others, or at most the
     * greatest, so that a scan can pass over row groups. */
    HL_FUNCTION_AT_LEAST = 1 << 14,
    HL_FUNCTION_AT_MOST = 1 << 15,
    /* In Hive, a CHAR that it returns has no padding yet; see engine/padding.h. */
    HL_FUNCTION_UNPADDED = 1 << 9,
    /* Its kernel takes decimals of any scale, whatever `bind` was given.
     */
    HL_FUNCTION_ANY_SCALE = 1 << 10,
};

/* The evaluator itself runs the forms that evaluate an argument only for the rows that need it. */
typedef enum HlForm {
    HL_FORM_EAGER,
    HL_FORM_AND,
    HL_FORM_OR,
    HL_FORM_CASE,
    HL_FORM_CASE_OF,
    HL_FORM_COALESCE
} HlForm;

/* A group's state starts as zeros, is aligned for any type, and never moves. Memory that it points
 * to comes from the call's `lasting` arena, which lasts as long as the state does but may differ
 * from one call to the next. `destroy` may be given a state of zeros. */
typedef struct HlAggregateDef {
    size_t state_size;
    HlKernel update; /* Adds each row to its `groups` state. */
    HlKernel merge;  /* Adds each `others` state to its `groups` state. Without it, rows come in
                        order to one thread. */
    HlKernel finish; /* Gives the result of each `groups` state. A window may go on to update it. */
    void (*destroy)(const HlBinding *binding, void *state); /* Optional. */
    /* Its state is a small summary, and `merge` goes row by row and leaves the others as they were.
     * A window can then build each frame's state out of its neighbours'. */
    bool is_summary;
    const struct HlAggregateDef *windowed; /* Optional: takes its place under OVER. */

    /* How its states travel between machines. With none of these, its rows travel instead. */
    bool is_flat;          /* A state holds no pointer. */
    bool combines_results; /* Its result over its own results is its result over all the rows. */
    HlKernel save;         /* Gives each `groups` state as a BINARY, */
    HlKernel restore;      /* and adds each such argument to its `groups` state. */
} HlAggregateDef;

struct HlFunction {
    const char *signature;
    const char *aliases; /* Other names, with spaces between. Give them on each overload. */
    unsigned flags;
    HlForm form;
    HlStatus (*bind)(HlBinding *binding, HlError *err); /* Optional. */

    HlKernel run;
    const HlAggregateDef *aggregate;
    const struct HlWindowDef *window;

    size_t state_size; /* Zeroed for each thread, as the call's `state`. */
    HlKernel open;     /* Optional: before a thread's first batch. */
    HlKernel close;    /* Optional, for a table function: gives last rows as a call of one row. */
    const void *data;

    /* On the first overload. These feed DESCRIBE FUNCTION, the manual, and a test. */
    const char *summary;
    struct {
        const char *sql;    /* What follows SELECT. */
        const char *result; /* As the CLI prints it. */
    } example;
};

/* One mention of a function in a statement. `bind` may change any field; after it, none changes. */
struct HlBinding {
    const HlFunction *function;
    const char *name;
    HlArena *arena;
    const HlEnvironment *environment;

    size_t argument_count;
    const HlType *const *given_types;
    const HlType **argument_types; /* What the arguments will be converted to. */
    const HlVector *
        *constants; /* For `bind`: each constant, as the signature converts it, else null. */
    const bool *is_literal;    /* For `bind`: which of them were written so, and not calculated. */
    size_t evaluated_count;    /* Lower it, and the kernel is not given the last arguments. */
    HlNameList column_aliases; /* For a table function: the names after AS, if any. */
    bool is_windowed;          /* It stands before OVER. */
    const HlType *result_type;

    unsigned flags;
    HlKernel run;
    const HlAggregateDef *aggregate;
    const void *data;
};

/* A kernel's batch, and what its thread keeps between batches. */
struct HlCall {
    const HlBinding *binding;
    size_t row_count;
    const HlVector *arguments; /* Flat. */
    size_t argument_count;
    const uint64_t *live; /* The rows to work on; the others' result is NULL already. */
    HlVector *result;     /* New and flat. A kernel may replace it with any view. */

    void *const *groups; /* Aggregates: each row's state. */
    bool has_one_group;  /* They are known to be all the same. */
    void *const *others;
    const struct HlWindowPlace *places; /* Window functions: where each row stands. */
    /* Table functions: starts as `row_count`. Lower it to hand over what is ready; the next call
     * starts at that row, whose array so far is sent on too. */
    size_t rows_done;

    HlArena *arena;   /* Lasts as long as the result. */
    HlArena *lasting; /* Lasts as long as the statement. */
    void *state;
    HlBuffer buffer; /* See hl_row_buffer. */
    HlError *err;
};

/* Prepares a thread's call of a bound function. */
HlStatus hl_call_open(HlCall *call, const HlBinding *binding, HlArena *lasting, HlError *err);
/* Points the call at a batch: flattens the arguments in place, and finds the live rows. */
void hl_call_set_arguments(HlCall *call, HlVector *arguments, size_t argument_count,
                           size_t row_count, HlArena *arena, HlError *err);
/* Runs a kernel that gives a result, on the batch that was set. */
HlStatus hl_call_run(HlCall *call, HlKernel kernel, HlVector *result);

/* The same on only the selected rows, which become the call's batch. */
HlStatus hl_call_run_rows(HlCall *call, HlKernel kernel, HlSelection rows, HlVector *result);

static inline HlTypeList hl_binding_argument_types(const HlBinding *binding) {
    return (HlTypeList){binding->argument_types, binding->evaluated_count,
                        binding->evaluated_count};
}

/* A kernel whose result is its first argument. */
HlStatus hl_call_return_argument(HlCall *call);

/* For `bind`: the result is the first argument, in the type that it was given. */
void hl_bind_unchanged(HlBinding *binding);
/* For `bind`: a semantic error that names the function. */
HlStatus hl_binding_fail(const HlBinding *binding, HlError *err, const char *format, ...)
    HL_PRINTF(3);
/* For `bind`: refuses an argument for its type, saying what it must be. */
HlStatus hl_binding_refuse(const HlBinding *binding, size_t argument, const char *wanted,
                           HlError *err);
/* For `bind`: a constant argument. False if it is absent, not a constant, or NULL. */
bool hl_binding_constant(const HlBinding *binding, size_t argument, HlCell *value);
