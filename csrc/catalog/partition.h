/* Partitions, as the metastore keeps them. What is read lives in the caller's arena. */
#pragma once

#include "catalog/table.h"

/* The value that stands for NULL and for the empty string. */
#define HL_DEFAULT_PARTITION "__HIVE_DEFAULT_PARTITION__"

/* Values are C strings, so this stands for a NUL in one, as it does in Java's modified UTF-8. */
#define HL_PARTITION_NUL "\xC0\x80"

typedef struct HlPartition {
    const char *name;     /* "day=1/site=a%2Fb": its key, and its usual path within the table. */
    const char **values;  /* One for each partition column. */
    const char *location; /* As a table's. A view's partitions have none. */
    const HlTableLayout
        *layout; /* Null if it is the table's. Equal layouts in a list are one object. */
    int64_t create_time;
    HlProperties properties;
} HlPartition;

typedef HL_LIST(HlPartition) HlPartitionList;

/* Escaped as Hive does it, so that no value leads out of its folder. Stops at a null value. */
const char *hl_partition_name(HlArena *arena, const HlTable *table, const char *const *values);
const char *hl_partition_unescape(HlArena *arena, HlString escaped);
/* Between a column's text and a partition's value. */
const char *hl_partition_value_of(HlArena *arena, HlString text);
HlString hl_partition_text_of(HlArena *arena, const char *value);
/* Takes "column=value" apart, undoing the escapes. False if there is no "=". */
bool hl_partition_parse_name(HlArena *arena, HlString folder_name, HlProperty *parsed);
/* One that is made now, in the usual place, with the table's layout. It keeps `values`. */
HlPartition *hl_partition_new(HlArena *arena, const HlTable *table, const char **values);

/* With no partition, the table's. */
static inline HlTableLayout hl_partition_layout(const HlTable *table,
                                                const HlPartition *partition) {
    return partition && partition->layout ? *partition->layout : hl_table_layout(table);
}

/* In order of name. */
HlStatus hl_catalog_list_partitions(HlCatalog *catalog, HlArena *arena, const HlTable *table,
                                    HlPartitionList *partitions, HlError *err);
/* Only those whose first values are the ones in `values` that precede a null. */
HlStatus hl_catalog_list_partitions_under(HlCatalog *catalog, HlArena *arena, const HlTable *table,
                                          const char *const *values, HlPartitionList *partitions,
                                          HlError *err);
/* `*partition` is null if there is none. */
HlStatus hl_catalog_find_partition(HlCatalog *catalog, HlArena *arena, const HlTable *table,
                                   const char *name, HlPartition **partition, HlError *err);

/* Adds it, or replaces the one of that name. */
HlStatus hl_catalog_put_partition(HlCatalog *catalog, HlArena *arena, const HlTable *table,
                                  const HlPartition *partition, HlError *err);
HlStatus hl_catalog_remove_partition(HlCatalog *catalog, const HlTable *table,
                                     const HlPartition *partition, HlError *err);
