/* SHOW and DESCRIBE, with rows and padding as HiveServer2 gives them. */
#pragma once

#include "catalog/database.h"
#include "commands/partition_filter.h"
#include "commands/statistics.h"
#include "syntax/quote.h"

HlStatus hl_describe_table(HlStatement *statement, const HlAstShow *show, const HlTable *table,
                           HlError *err);
/* These append three cells a row. `partition` may be null. */
HlStatus hl_describe_formatted(HlStatement *statement, const HlTable *table,
                               const HlPartition *partition, HlNameList *cells, HlError *err);
HlStatus hl_describe_extended(HlStatement *statement, const HlTable *table,
                              const HlPartition *partition, HlNameList *cells, HlError *err);

void hl_show_create_table(HlStatement *statement, const HlAstShow *show, const HlTable *table);
void hl_show_create_database(HlStatement *statement, const HlDatabase *database);
HlStatus hl_show_table_status(HlStatement *statement, const HlAstShow *show, const HlTable *table,
                              HlNameList *lines, HlError *err);

/* ---- Hive's notations: notation.c ---- */

void hl_add_row(HlArena *arena, HlNameList *cells, const char *first, const char *second,
                const char *third);
/* A copy, in order of key. */
HlProperties hl_sorted_properties(HlArena *arena, const HlProperties *properties);
/* As Java prints a list, "[a, b]", and a map, "{a=1, b=2}". */
const char *hl_java_list(HlArena *arena, const char *const *items, size_t count);
const char *hl_java_map(HlArena *arena, const HlProperties *properties);
const char *hl_sort_columns_text(HlArena *arena, const HlBucketing *bucketing);
const char *hl_skewed_values_text(HlArena *arena, const HlSkew *skew);
/* With the serialization.format that Hive gives every table. */
HlProperties hl_serde_parameters(HlArena *arena, const HlStorageFormat *format);

static inline const char *hl_text_or(const char *text, const char *fallback) {
    return text ? text : fallback;
}
