/* Lists in the metastore. Each is one JSON array of strings and nulls, so that a definition is
 * one row, which SQLite's own tools can still take apart. Records lie one after another in it. */
#pragma once

#include "catalog/store.h"
#include "syntax/query.h"

HlStoreValue hl_store_names(HlArena *arena, const HlNameList *names);
/* Key, value. */
HlStoreValue hl_store_properties(HlArena *arena, const HlProperties *properties);
/* Name, type, comment. */
HlStoreValue hl_store_columns(HlArena *arena, const HlColumnDefinitionList *columns);

HlNameList hl_store_next_names(HlStoreRow *row, HlArena *arena);
HlProperties hl_store_next_properties(HlStoreRow *row, HlArena *arena);
HlStatus hl_store_next_columns(HlStoreRow *row, HlArena *arena, HlColumnDefinitionList *columns,
                               HlError *err);

/* Appends the first column of each row. */
HlStatus hl_store_query_names(HlStore *store, const char *sql, const HlStoreValue *parameters,
                              HlArena *arena, HlNameList *names, HlError *err);
