/* The choice among SHOW and DESCRIBE statements, and those that give plain lists. */
#include "commands/show/show.h"

#include "base/name_pattern.h"

static HlNameList matching(HlArena *arena, const HlNameList *names, const char *pattern) {
    HlNameList matches = {0};
    for (size_t i = 0; i < names->count; i++) {
        if (hl_name_matches(names->items[i], pattern)) {
            HL_APPEND(arena, &matches, names->items[i]);
        }
    }
    return matches;
}

/* ---- Databases ---- */

static HlStatus show_databases(HlStatement *statement, const HlAstShow *show, HlError *err) {
    HlNameList names = {0};
    HL_TRY(hl_catalog_list_databases(statement->binder.catalog, statement->arena, &names, err));
    names = matching(statement->arena, &names, show->pattern);
    hl_statement_show(statement, (const char *[]){"database_name"}, 1, &names);
    return HL_OK;
}

static void describe_database(HlStatement *statement, const HlAstShow *show,
                              const HlDatabase *database) {
    static const char *const labels[] = {"db_name",         "comment",       "location",
                                         "managedlocation", "owner_name",    "owner_type",
                                         "connector_name",  "remote_dbname", "parameters"};
    const char *cells[] = {
        database->name,
        hl_text_or(database->comment, ""),
        hl_location_uri(statement, database->location),
        database->managed_location ? hl_location_uri(statement, database->managed_location) : "",
        database->owner,
        database->owner_type,
        "",
        "",
        database->properties.count > 0 ? hl_java_map(statement->arena, &database->properties) : "",
    };
    size_t count = HL_COUNT_OF(labels) - !show->is_extended;
    hl_statement_show(statement, labels, count, &(HlNameList){cells, count});
}

static HlStatus show_tables(HlStatement *statement, const HlAstShow *show,
                            const HlDatabase *database, HlError *err) {
    HlArena *arena = statement->arena;
    HlNameList names = {0};
    HlNameList cells = {0};
    bool is_status = show->kind == HL_SHOW_TABLE_STATUS;
    HL_TRY(hl_catalog_list_tables(statement->binder.catalog, arena, database->name, &names, err));
    names = matching(arena, &names, show->pattern);
    if (!show->table_type && !show->is_extended && !is_status) {
        hl_statement_show(statement, (const char *[]){"tab_name"}, 1, &names);
        return HL_OK;
    }
    for (size_t i = 0; i < names.count; i++) {
        HlTable *table = NULL;
        HL_TRY(hl_catalog_find_table(statement->binder.catalog, arena, database->name,
                                     names.items[i], &table, err));
        if (table && is_status) {
            HL_TRY(hl_show_table_status(statement, show, table, &cells, err));
        } else if (table && (!show->table_type ||
                             hl_text_equals(show->table_type, hl_table_kind_name(table->kind)))) {
            HL_APPEND(arena, &cells, table->name);
            if (show->is_extended) {
                HL_APPEND(arena, &cells, hl_table_kind_name(table->kind));
            }
        }
    }
    hl_statement_show(statement, (const char *[]){"tab_name", "table_type"},
                      show->is_extended && !is_status ? 2 : 1, &cells);
    return HL_OK;
}

static HlStatus show_of_database(HlStatement *statement, const HlAstShow *show, HlError *err) {
    HlDatabase *database = NULL;
    if (hl_catalog_get_database(statement->binder.catalog, statement->arena,
                                hl_text_or(show->name.database, statement->session->database),
                                &database, err) != HL_OK) {
        return hl_error_locate(err, show->name.span);
    }
    if (show->kind == HL_DESCRIBE_DATABASE) {
        describe_database(statement, show, database);
    } else if (show->kind == HL_SHOW_CREATE_DATABASE) {
        hl_show_create_database(statement, database);
    } else {
        return show_tables(statement, show, database, err);
    }
    return HL_OK;
}

/* ---- One table ---- */

static void show_columns(HlStatement *statement, const HlAstShow *show, const HlTable *table) {
    HlColumnDefinitionList columns = hl_table_all_columns(statement->arena, table);
    HlNameList names = hl_columns_names(statement->arena, &columns);
    names = matching(statement->arena, &names, show->pattern);
    if (show->is_sorted) {
        hl_names_sort(&names);
    }
    hl_statement_show(statement, (const char *[]){"field"}, 1, &names);
}

static HlStatus show_partitions(HlStatement *statement, const HlAstShow *show, const HlTable *table,
                                HlError *err) {
    HlPartitionList partitions = {0};
    HlNameList names = {0};
    if (table->partition_columns.count == 0) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, show->name.span,
                          "Table %s is not a partitioned table", table->name);
    }
    HL_TRY(hl_partitions_select(statement, table, &show->partition, show->where, &partitions, err));
    if (show->order_by.count > 0) {
        HL_TRY(hl_partitions_sort(statement, table, &show->order_by, &partitions, err));
    }
    bool decodes = hl_properties_get_boolean(statement->environment.settings,
                                             "hive.decode.partition.name", false);
    for (size_t i = 0; i < hl_min(partitions.count, show->limit); i++) {
        const char *name = partitions.items[i].name;
        HL_APPEND(statement->arena, &names,
                  decodes ? hl_partition_unescape(statement->arena, hl_string(name)) : name);
    }
    hl_statement_show(statement, (const char *[]){"partition"}, 1, &names);
    return HL_OK;
}

static HlStatus show_properties(HlStatement *statement, const HlAstShow *show, const HlTable *table,
                                HlError *err) {
    HlArena *arena = statement->arena;
    HlProperties properties = {0};
    HlNameList cells = {0};
    HL_TRY(hl_statistics_properties(statement, table, NULL, &properties, err));
    properties = hl_sorted_properties(arena, &properties);
    for (size_t i = 0; i < properties.count; i++) {
        if (!show->key || hl_text_equals(show->key, properties.items[i].key)) {
            HL_APPEND(arena, &cells, properties.items[i].key);
            HL_APPEND(arena, &cells, properties.items[i].value);
        }
    }
    if (show->key && cells.count == 0) {
        HL_APPEND(arena, &cells,
                  hl_arena_printf(arena, "Table %s.%s does not have property: %s", table->database,
                                  table->name, show->key));
        HL_APPEND(arena, &cells, NULL);
    }
    hl_statement_show(statement, (const char *[]){"prpt_name", "prpt_value"}, 2, &cells);
    return HL_OK;
}

HlStatus hl_run_show_command(HlStatement *statement, const HlAstShow *show, HlError *err) {
    if (show->kind == HL_SHOW_DATABASES) {
        return show_databases(statement, show, err);
    }
    if (!show->name.name) {
        return show_of_database(statement, show, err);
    }
    HlTable *table = NULL;
    HL_TRY(hl_statement_get_table(statement, show->name, &table, err));
    switch (show->kind) {
    case HL_SHOW_COLUMNS:
        show_columns(statement, show, table);
        return HL_OK;
    case HL_SHOW_CREATE_TABLE:
        hl_show_create_table(statement, show, table);
        return HL_OK;
    case HL_SHOW_PARTITIONS:
        return show_partitions(statement, show, table, err);
    case HL_SHOW_PROPERTIES:
        return show_properties(statement, show, table, err);
    default:
        return hl_describe_table(statement, show, table, err);
    }
}
