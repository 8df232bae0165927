/* The SQLite file behind the catalog, for the files of this folder. */
#pragma once

#include "base/recording.h"

typedef struct HlStore HlStore;
typedef struct HlStoreRow HlStoreRow;

/* A null `path` is a store in memory. The arena closes it. */
HlStatus hl_store_open(HlArena *arena, const char *path, bool is_durable, HlStore **store,
                       HlError *err);

/* From now on, queries' rows are recorded, or replayed, under this label. Null stops that. */
void hl_store_record(HlStore *store, HlRecording *recording, const char *label);

/* A statement's parameter: text, or an integer, or with neither NULL. */
typedef struct HlStoreValue {
    const char *text;
    bool is_integer;
    int64_t integer;
} HlStoreValue;

static inline HlStoreValue hl_store_text(const char *text) { return (HlStoreValue){.text = text}; }
static inline HlStoreValue hl_store_integer(int64_t integer) {
    return (HlStoreValue){.is_integer = true, .integer = integer};
}

typedef HlStatus (*HlStoreVisitor)(void *context, HlStoreRow *row, HlError *err);

/* `sql` is a string literal, and is compiled once. `parameters` has one entry for each `?`. */
HlStatus hl_store_query(HlStore *store, const char *sql, const HlStoreValue *parameters,
                        HlStoreVisitor visit, void *context, HlError *err);
HlStatus hl_store_change(HlStore *store, const char *sql, const HlStoreValue *parameters,
                         HlError *err);
/* The first column of the last row, or 0 if there is none. */
HlStatus hl_store_query_integer(HlStore *store, const char *sql, const HlStoreValue *parameters,
                                int64_t *value, HlError *err);
HlStatus hl_store_run_script(HlStore *store, const char *script, HlError *err);
/* The rows changed since the store was opened. */
int64_t hl_store_change_count(const HlStore *store);

/* Each of these reads the row's next column. NULL text is a null pointer. */
char *hl_store_next_text(HlStoreRow *row, HlArena *arena);
int64_t hl_store_next_integer(HlStoreRow *row);
