/* Databases and tables, as the metastore keeps them. What is read lives in the caller's arena. */
#pragma once

#include "catalog/catalog.h"
#include "syntax/query.h"

typedef enum HlTableKind { HL_TABLE_MANAGED, HL_TABLE_EXTERNAL } HlTableKind;

/* How rows are laid out in files, by Hive's class names. */
typedef struct HlStorageFormat {
    const char *input_format;
    const char *output_format;
    const char *serde;
    HlProperties serde_properties;
} HlStorageFormat;

typedef struct HlTable {
    const char *database;
    const char *name;
    int64_t id; /* Differs after every change to the definition. */
    HlTableKind kind;
    const char *location; /* Relative to the warehouse if it is inside, so that it can be moved. */
    HlColumnDefinitionList columns;
    HlColumnDefinitionList partition_columns;
    const char *view_text; /* A view's query; null for a table. */
    HlStorageFormat format;
    HlProperties properties;
} HlTable;

/* Fails if there is no such database. */
HlStatus hl_catalog_database_location(HlCatalog *catalog, HlArena *arena, const char *database,
                                      const char **location, HlError *err);

/* `*table` is null if there is none. */
HlStatus hl_catalog_find_table(HlCatalog *catalog, HlArena *arena, const char *database,
                               const char *name, HlTable **table, HlError *err);
/* Fails if there is none. A name without a database is looked up in `current_database`. */
HlStatus hl_catalog_get_table(HlCatalog *catalog, HlArena *arena, const char *current_database,
                              HlQualifiedName name, HlTable **table, HlError *err);
HlStatus hl_catalog_table_is_current(HlCatalog *catalog, const HlTable *table, bool *is_current,
                                     HlError *err);
HlStatus hl_catalog_list_tables(HlCatalog *catalog, HlArena *arena, const char *database,
                                HlNameList *names, HlError *err);

/* Sets the table's id. */
HlStatus hl_catalog_add_table(HlCatalog *catalog, HlArena *arena, HlTable *table, HlError *err);
HlStatus hl_catalog_remove_table(HlCatalog *catalog, const HlTable *table, HlError *err);

/* The position of a column, or HL_NOT_FOUND. */
size_t hl_columns_find(const HlColumnDefinitionList *columns, const char *name);
