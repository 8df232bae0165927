/* Tables and views, as the metastore keeps them. What is read lives in the caller's arena. */
#pragma once

#include "catalog/catalog.h"
#include "syntax/table_parts.h"

typedef enum HlTableKind { HL_TABLE_MANAGED, HL_TABLE_EXTERNAL, HL_TABLE_VIEW } HlTableKind;

/* How rows are laid out in files, by Hive's class names. A view has none. */
typedef struct HlStorageFormat {
    const char *input_format;
    const char *output_format;
    const char *serde;
    HlProperties serde_properties;
} HlStorageFormat;

/* What a partition remembers of its table's definition. */
typedef struct HlTableLayout {
    HlColumnDefinitionList columns;
    HlStorageFormat format;
    HlBucketing bucketing;
} HlTableLayout;

/* A hidden property of every view but those that 0.1 made, which numbered each unnamed column by
 * its place alone. Their text may mention those numbers. */
#define HL_VIEW_HAS_HIVE_NAMES "hivelite.view.hive.names"

typedef struct HlTable {
    const char *database;
    const char *name;
    int64_t id;      /* Lasts from CREATE to DROP, and is never used again. */
    int64_t version; /* Rises with every change to the definition. */
    HlTableKind kind;
    bool is_temporary;
    const char *location; /* Relative to the warehouse if it is inside, so that it can be moved. */
    const char *owner;
    const char *owner_type;
    int64_t create_time;

    HlColumnDefinitionList columns;
    HlStorageFormat format;
    HlBucketing bucketing;
    int64_t layout_number; /* The catalog's name for the three above. */
    HlColumnDefinitionList partition_columns;
    HlSkew skew;
    HlConstraintList constraints;
    HlProperties properties;

    const char *view_text;     /* A view's query; null for a table. */
    const char *view_database; /* Where the query's unqualified names are looked up. */
    /* What the query called its columns when the view was made, for a star keeps that meaning.
     * They are the view's `columns` and then its `partition_columns`. */
    HlNameList view_outputs;
} HlTable;

/* `*table` is null if there is none. A temporary table hides a lasting one of the same name. */
HlStatus hl_catalog_find_table(HlCatalog *catalog, HlArena *arena, const char *database,
                               const char *name, HlTable **table, HlError *err);
/* Among only the temporary tables, or only the others. */
HlStatus hl_catalog_find_table_among(HlCatalog *catalog, HlArena *arena, bool is_temporary,
                                     const char *database, const char *name, HlTable **table,
                                     HlError *err);
/* Fails if there is none. A name without a database is looked up in `current_database`. */
HlStatus hl_catalog_get_table(HlCatalog *catalog, HlArena *arena, const char *current_database,
                              HlQualifiedName name, HlTable **table, HlError *err);
HlStatus hl_catalog_table_is_current(HlCatalog *catalog, const HlTable *table, bool *is_current,
                                     HlError *err);
/* Whether it is a lasting table's. */
HlStatus hl_catalog_location_is_taken(HlCatalog *catalog, const char *location, bool *is_taken,
                                      HlError *err);
/* In order, with views and temporary tables. */
HlStatus hl_catalog_list_tables(HlCatalog *catalog, HlArena *arena, const char *database,
                                HlNameList *names, HlError *err);

/* Adds a table whose id is 0, and otherwise replaces the one with that id. Sets what the catalog
 * numbers. Partitions keep the layout that they had. */
HlStatus hl_catalog_put_table(HlCatalog *catalog, HlArena *arena, HlTable *table, HlError *err);
/* With its partitions, and the foreign keys that reference it. */
HlStatus hl_catalog_remove_table(HlCatalog *catalog, const HlTable *table, HlError *err);

/* As Hive writes it: "MANAGED_TABLE". */
const char *hl_table_kind_name(HlTableKind kind);

static inline HlTableLayout hl_table_layout(const HlTable *table) {
    return (HlTableLayout){table->columns, table->format, table->bucketing};
}

/* Its columns and then its partition columns, as a star gives them. */
HlColumnDefinitionList hl_table_all_columns(HlArena *arena, const HlTable *table);

/* The position of a column, or HL_NOT_FOUND. */
size_t hl_columns_find(const HlColumnDefinitionList *columns, const char *name);
HlNameList hl_columns_names(HlArena *arena, const HlColumnDefinitionList *columns);
/* In names and types. */
bool hl_columns_equal(const HlColumnDefinitionList *left, const HlColumnDefinitionList *right);
