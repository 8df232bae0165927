/* The rules that every table's definition keeps, however it was made; and DROP TABLE. */
#include "base/map.h"
#include "base/suggest.h"
#include "base/user.h"
#include "commands/ddl/ddl.h"
#include "formats/format.h"

enum { MAX_NAME_LENGTH = 252 }; /* With ".db" it still fits in a folder's name. */

HlStatus hl_check_name(const char *name, const char *what, HlSpan span, HlError *err) {
    for (const char *next = name; *next; next++) {
        if ((unsigned char)*next < ' ' || (unsigned char)*next > '~' || *next == '.' ||
            *next == '\\') {
            return hl_fail_at(
                err, HL_ERROR_SEMANTIC, span,
                "%s is not a valid %s name; use printable ASCII, with no dot or backslash", name,
                what);
        }
    }
    return strlen(name) <= MAX_NAME_LENGTH
               ? HL_OK
               : hl_fail_at(err, HL_ERROR_SEMANTIC, span,
                            "a %s name may have at most %d characters", what, MAX_NAME_LENGTH);
}

HlStatus hl_table_new(HlStatement *statement, HlQualifiedName name, HlTable **created,
                      HlError *err) {
    HlTable *table = *created = HL_NEW(statement->arena, HlTable);
    *table = (HlTable){.database = name.database ? name.database : statement->session->database,
                       .name = name.name,
                       .owner = hl_user_name(statement->arena),
                       .owner_type = "USER",
                       .create_time = statement->environment.now.seconds};
    HlDatabase *database = NULL;
    HL_TRY(hl_check_name(name.name, "table", name.span, err));
    return hl_catalog_get_database(statement->binder.catalog, statement->arena, table->database,
                                   &database, err);
}

HlStatus hl_apply_file_format(const HlAstFileFormat *syntax, HlStorageFormat *format,
                              HlError *err) {
    if (syntax->name) {
        return hl_format_named(syntax->name, format, err);
    }
    if (syntax->input_format) {
        format->input_format = syntax->input_format;
        format->output_format = syntax->output_format;
        format->serde = syntax->serde ? syntax->serde : format->serde;
    }
    return HL_OK;
}

/* ---- Columns ---- */

/* The first name that comes twice, or null. */
static const char *find_repeat(HlArena *arena, const char *const *names, size_t count) {
    HlMap seen = {0};
    for (size_t i = 0; i < count; i++) {
        if (hl_map_get(&seen, hl_string(names[i]))) {
            return names[i];
        }
        hl_map_put(&seen, arena, hl_string(names[i]), &seen);
    }
    return NULL;
}

HlStatus hl_check_unique_columns(HlArena *arena, const HlColumnDefinitionList *columns,
                                 HlError *err) {
    const char *repeat = find_repeat(arena, hl_columns_names(arena, columns).items, columns->count);
    return repeat ? hl_fail(err, HL_ERROR_SEMANTIC, "Duplicate column name: %s", repeat) : HL_OK;
}

/* A view numbers these after its stars are expanded, where a query does so before. */
static bool is_unnamed_item(const HlAstQuery *query, const HlNamedColumn *column) {
    bool is_unnamed = query->select &&
                      hl_string_starts_with(hl_string(column->label), HL_LITERAL("_c"));
    for (size_t i = 0; is_unnamed && i < query->select->items.count; i++) {
        const char *name = hl_select_item_name(&query->select->items.items[i]);
        is_unnamed = !name || !hl_text_equals(name, column->name);
    }
    return is_unnamed;
}

HlStatus hl_bind_defining_query(HlStatement *statement, const HlAstQuery *query, bool is_view,
                                HlRelation *rows, HlColumnDefinitionList *columns, HlError *err) {
    HlArena *arena = statement->arena;
    HL_TRY(hl_bind_query(&statement->binder, query, rows, err));
    for (size_t i = 0; i < rows->columns.count; i++) {
        const HlNamedColumn *column = &rows->columns.items[i];
        const char *numbered = hl_arena_printf(arena, "_c%zu", i);
        const char *first_choice = is_view && is_unnamed_item(query, column) ? numbered
                                                                             : column->name;
        const char *name = first_choice;
        /* A repeated name gets a number: in a view if it was made up, and in a table unless a star
         * brought it in. */
        bool gives_way = hl_text_equals(name, is_view ? numbered : column->label);
        for (size_t number = 1; gives_way && hl_columns_find(columns, name) != HL_NOT_FOUND;
             number++) {
            name = hl_arena_printf(arena, "%s_%zu", first_choice, number);
        }
        bool is_untyped = statement->planner.has_untyped_call &&
                          column->symbol->type->kind == HL_VOID;
        HL_APPEND(arena, columns, {name, is_untyped ? hl_type(HL_STRING) : column->symbol->type});
    }
    return hl_check_unique_columns(arena, columns, err);
}

static HlStatus check_fields(HlArena *arena, const HlType *type, HlError *err) {
    const char *repeat =
        type->kind == HL_STRUCT ? find_repeat(arena, type->names, type->child_count) : NULL;
    if (repeat) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "a struct has two fields called %s", repeat);
    }
    for (size_t i = 0; i < type->child_count; i++) {
        HL_TRY(check_fields(arena, type->children[i], err));
    }
    return HL_OK;
}

static HlStatus check_column(HlArena *arena, const HlColumnDefinition *column, HlError *err) {
    static const char *virtual_columns[] = {"input__file__name", "block__offset__inside__file",
                                            "row__id", "row__is__deleted"};
    if (hl_names_find(&(HlNameList){virtual_columns, HL_COUNT_OF(virtual_columns)}, column->name) !=
        HL_NOT_FOUND) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "Invalid column name %s, which is a virtual column's", column->name);
    }
    if (column->type->kind == HL_VOID) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "column %s would have the type VOID; use CAST to give it another",
                       column->name);
    }
    return check_fields(arena, column->type, err);
}

static HlStatus check_partition_columns(HlArena *arena, const HlTable *table,
                                        const HlColumnDefinitionList *columns, HlError *err) {
    for (size_t i = 0; i < table->partition_columns.count; i++) {
        const HlColumnDefinition *column = &table->partition_columns.items[i];
        if (hl_columns_find(columns, column->name) != HL_NOT_FOUND) {
            return hl_fail(err, HL_ERROR_SEMANTIC, "Column repeated in partitioning columns: %s",
                           column->name);
        }
        if (hl_type_is_nested(column->type)) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "partition column %s must have a primitive type, not %s", column->name,
                           hl_type_name(arena, column->type));
        }
        HL_TRY(check_column(arena, column, err));
    }
    return hl_check_unique_columns(arena, &table->partition_columns, err);
}

static HlStatus check_mentions(HlArena *arena, const HlColumnDefinitionList *columns,
                               const char *clause, const HlNameList *names, HlError *err) {
    for (size_t i = 0; i < names->count; i++) {
        if (hl_columns_find(columns, names->items[i]) == HL_NOT_FOUND) {
            HlNameList known = hl_columns_names(arena, columns);
            (void)hl_fail(err, HL_ERROR_NO_COLUMN,
                          "%s names %s, which is not one of the table's data columns", clause,
                          names->items[i]);
            return hl_suggest_from(names->items[i], &known, err);
        }
    }
    return HL_OK;
}

HlStatus hl_table_settle_layout(HlStatement *statement, const HlTable *table, HlTableLayout *layout,
                                HlError *err) {
    HlArena *arena = statement->arena;
    HlFileSchema schema = {.storage = &layout->format,
                           .properties = &table->properties,
                           .columns = layout->columns,
                           .environment = &statement->environment};
    HL_TRY(hl_format_define(&schema, arena, &layout->columns, err));
    if (layout->columns.count == 0) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "table %s needs at least one column", table->name);
    }
    for (size_t i = 0; i < layout->columns.count; i++) {
        HL_TRY(check_column(arena, &layout->columns.items[i], err));
    }
    HL_TRY(hl_check_unique_columns(arena, &layout->columns, err));
    HL_TRY(check_partition_columns(arena, table, &layout->columns, err));
    HlNameList sorted = {0};
    for (size_t i = 0; i < layout->bucketing.sort_columns.count; i++) {
        HL_APPEND(arena, &sorted, layout->bucketing.sort_columns.items[i].name);
    }
    HL_TRY(check_mentions(arena, &layout->columns, "SORTED BY", &sorted, err));
    return check_mentions(arena, &layout->columns, "CLUSTERED BY", &layout->bucketing.columns, err);
}

/* ---- Whole definitions ---- */

static HlStatus check_transactional(const HlTable *table, HlError *err) {
    const char *mode = hl_properties_get(&table->properties, "transactional_properties", NULL);
    if (!hl_properties_get_boolean(&table->properties, "transactional", false)) {
        return mode ? hl_fail(err, HL_ERROR_SEMANTIC,
                              "transactional_properties needs 'transactional'='true'")
                    : HL_OK;
    }
    if (table->kind == HL_TABLE_EXTERNAL) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "%s cannot be transactional, because it is an external table", table->name);
    }
    if (mode && hl_string_equals_ignoring_case(hl_string(mode), "insert_only")) {
        return HL_OK;
    }
    HlFormat format;
    HL_TRY(hl_format_find(&table->format, &format, err));
    if (format.kind == HL_FILE_ORC && table->bucketing.sort_columns.count == 0) {
        return HL_OK;
    }
    return hl_fail(err, HL_ERROR_SEMANTIC,
                   "a transactional table must be STORED AS ORC and not SORTED BY, unless it has "
                   "'transactional_properties'='insert_only'");
}

/* Keeps a copy of what avro.schema.url names, since the columns must go on matching it. */
static HlStatus fetch_avro_schema(HlStatement *statement, HlTable *table, HlError *err) {
    HlArena *arena = statement->arena;
    HlFileSchema schema = {.storage = &table->format, .properties = &table->properties};
    const char *url = hl_schema_property(&schema, "avro.schema.url", "none");
    hl_properties_remove(&table->properties, HL_FETCHED_AVRO_SCHEMA);
    if (hl_format_kind(&table->format) != HL_FILE_AVRO || hl_text_equals(url, "none") ||
        !hl_text_equals(hl_schema_property(&schema, "avro.schema.literal", "none"), "none")) {
        return HL_OK;
    }
    const char *path = NULL;
    HlString text;
    HL_TRY(hl_location_resolve(statement, url, &path, err));
    HL_TRY(hl_warehouse_fetch(statement->session->warehouse, arena,
                              url[0] == '/' ? hl_location_uri(statement, path) : url, &path, err));
    if (hl_path_read(arena, path, &text, err) != HL_OK) {
        return hl_error_append(err, ", for avro.schema.url");
    }
    hl_properties_set(&table->properties, arena, HL_FETCHED_AVRO_SCHEMA,
                      hl_string_to_text(arena, text));
    return HL_OK;
}

HlStatus hl_table_settle(HlStatement *statement, HlTable *table, HlError *err) {
    HL_TRY(fetch_avro_schema(statement, table, err));
    HlTableLayout layout = hl_table_layout(table);
    HL_TRY(hl_table_settle_layout(statement, table, &layout, err));
    table->columns = layout.columns;
    HL_TRY(
        check_mentions(statement->arena, &table->columns, "SKEWED BY", &table->skew.columns, err));
    HL_TRY(check_transactional(table, err));
    return hl_table_check_constraints(statement, table, err);
}

HlStatus hl_table_store(HlStatement *statement, HlTable *table, HlError *err) {
    HlDatabase *database = NULL; /* It may have been dropped before the lock was taken. */
    HL_TRY(hl_catalog_get_database(statement->binder.catalog, statement->arena, table->database,
                                   &database, err));
    hl_properties_set(
        &table->properties, statement->arena, "transient_lastDdlTime",
        hl_arena_printf(statement->arena, "%lld", (long long)statement->environment.now.seconds));
    return hl_catalog_put_table(statement->binder.catalog, statement->arena, table, err);
}

/* ---- Dropping ---- */

bool hl_may_be_missing(const HlStatement *statement, bool if_exists) {
    return if_exists || hl_properties_get_boolean(statement->environment.settings,
                                                  "hive.exec.drop.ignorenonexistent", true);
}

HlStatus hl_table_drop(HlStatement *statement, const HlTable *table, bool purge, HlError *err) {
    if (hl_table_owns_files(table)) {
        const char *folder = hl_location_path(statement, table->location);
        HlPartitionList partitions = {0};
        purge |= hl_table_purges(table);
        HL_TRY(hl_transaction_discard(statement->transaction, folder, purge, err));
        HL_TRY(hl_catalog_list_partitions(statement->binder.catalog, statement->arena, table,
                                          &partitions, err));
        for (size_t i = 0; i < partitions.count; i++) {
            const char *path = hl_location_path(statement, partitions.items[i].location);
            if (!hl_path_is_within(path, folder)) {
                HL_TRY(hl_transaction_discard(statement->transaction, path, purge, err));
            }
        }
    }
    return hl_catalog_remove_table(statement->binder.catalog, table, err);
}

HlStatus hl_run_drop_table(HlStatement *statement, const HlAstDropTable *drop, HlError *err) {
    HlTable *table = NULL;
    HL_TRY(hl_transaction_lock(statement->transaction, err));
    if (hl_statement_get_table(statement, drop->name, &table, err) != HL_OK) {
        return err->kind == HL_ERROR_NO_TABLE && hl_may_be_missing(statement, drop->if_exists)
                   ? HL_OK
                   : HL_FAILED;
    }
    if (drop->is_view != (table->kind == HL_TABLE_VIEW)) {
        return drop->if_exists
                   ? HL_OK
                   : hl_fail_at(err, HL_ERROR_SEMANTIC, drop->name.span, "%s is a %s", table->name,
                                drop->is_view ? "table; use DROP TABLE" : "view; use DROP VIEW");
    }
    HL_TRY(hl_table_drop(statement, table, drop->purge, err));
    return hl_transaction_commit(statement->transaction, err);
}
