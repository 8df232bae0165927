/* MSCK: compares a table's partitions with the folders that it has. */
#include "base/map.h"
#include "commands/ddl/alter.h"
#include "vector/text.h"

typedef struct {
    HlStatement *statement;
    const HlTable *table;
    const char **wanted; /* The values that the statement gives. */
    const char **values; /* Of the folders that lead to this one. */
    HlMap known_folders;
    HlPartitionList found;
} Search;

/* Spark's month=01 is the partition month=1, as it is in Hive. Null if the type has no such value.
 */
static const char *normalize(HlArena *arena, const char *value, const HlType *type) {
    if (hl_type_is_text(type) || hl_text_equals(value, HL_DEFAULT_PARTITION)) {
        return value;
    }
    HlVector parsed = hl_vector_new(arena, type, 1);
    HlBuffer text = {.arena = arena};
    if (!hl_vector_parse_slot(&parsed, 0, hl_string(value), HL_TEXT_CAST)) {
        return NULL;
    }
    hl_cell_write_text(hl_vector_cell(&parsed, 0), &text);
    return hl_buffer_text(&text);
}

/* Null unless the entry is a folder named for the column. */
static const char *value_of(HlArena *arena, const HlFileInfo *entry,
                            const HlColumnDefinition *column) {
    HlProperty parsed;
    bool is_named = entry->is_folder &&
                    hl_partition_parse_name(arena, hl_string(hl_path_name(entry->path)), &parsed) &&
                    hl_string_equals_ignoring_case(hl_string(parsed.key), column->name) &&
                    parsed.value[0] != '\0';
    return is_named ? normalize(arena, parsed.value, column->type) : NULL;
}

static HlStatus search_folder(Search *search, const char *folder, size_t depth, HlError *err) {
    HlStatement *statement = search->statement;
    HlArena *arena = statement->arena;
    const HlColumnDefinitionList *columns = &search->table->partition_columns;
    if (hl_map_get(&search->known_folders, hl_string(folder))) {
        return HL_OK;
    }
    if (depth == columns->count) {
        HlPartition *partition =
            hl_partition_new(arena, search->table,
                             (const char **)hl_arena_copy(arena, (const void *)search->values,
                                                          depth * sizeof *search->values));
        partition->location = hl_warehouse_location_of(statement->session->warehouse, folder);
        HL_APPEND(arena, &search->found, *partition);
        return HL_OK;
    }
    HlFileList entries = {0};
    const char *validation =
        hl_properties_get(statement->environment.settings, "hive.msck.path.validation", "throw");
    HL_TRY(hl_execution_poll(&statement->execution, false, err));
    HL_TRY(hl_warehouse_list(statement->session->warehouse, arena, folder, &entries, err));
    for (size_t i = 0; i < entries.count; i++) {
        const HlFileInfo *entry = &entries.items[i];
        const char *value = search->values[depth] = value_of(arena, entry, &columns->items[depth]);
        if (value && (!search->wanted[depth] || hl_text_equals(value, search->wanted[depth]))) {
            HL_TRY(search_folder(search, entry->path, depth + 1, err));
        } else if (!value && !hl_name_is_hidden(hl_path_name(entry->path)) &&
                   !hl_map_get(&search->known_folders, hl_string(entry->path)) &&
                   hl_string_equals_ignoring_case(hl_string(validation), "throw")) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "%s is not a folder named %s=<%s>; SET hive.msck.path.validation=skip "
                           "passes over it",
                           entry->path, columns->items[depth].name,
                           hl_type_name(arena, columns->items[depth].type));
        }
    }
    return HL_OK;
}

static HlStatus compare(HlStatement *statement, const HlAstAlterTable *alter, const HlTable *table,
                        HlPartitionList *unlisted, HlPartitionList *missing, HlError *err) {
    HlArena *arena = statement->arena;
    Search search = {statement, table,
                     .values = HL_NEW_ARRAY(arena, const char *, table->partition_columns.count)};
    HlPartitionList known = {0};
    HL_TRY(hl_partition_spec_values(statement, table, &alter->partition, &search.wanted, err));
    HL_TRY(hl_partitions_select(statement, table, &alter->partition, NULL, &known, err));
    for (size_t i = 0; i < known.count; i++) {
        const char *folder = hl_location_path(statement, known.items[i].location);
        HlFileInfo info;
        HL_TRY(hl_warehouse_inspect(statement->session->warehouse, arena, folder, &info, err));
        hl_map_put(&search.known_folders, arena, hl_string(folder), &search);
        if (!info.exists) {
            HL_APPEND(arena, missing, known.items[i]);
        }
    }
    if (table->partition_columns.count > 0) {
        HL_TRY(search_folder(&search, hl_location_path(statement, table->location), 0, err));
    }
    *unlisted = search.found;
    return HL_OK;
}

static void report(HlArena *arena, const char *heading, const HlTable *table,
                   const HlPartitionList *partitions, HlNameList *lines) {
    HlBuffer line = {.arena = arena};
    for (size_t i = 0; i < partitions->count; i++) {
        hl_buffer_printf(&line, "%s\t%s:%s", i == 0 ? heading : "", table->name,
                         partitions->items[i].name);
    }
    if (line.length > 0) {
        HL_APPEND(arena, lines, hl_buffer_text(&line));
    }
}

HlStatus hl_alter_repair(HlStatement *statement, const HlAstAlterTable *alter, HlTable *table,
                         HlError *err) {
    HlCatalog *catalog = statement->binder.catalog;
    HlPartitionList unlisted = {0};
    HlPartitionList missing = {0};
    HL_TRY(compare(statement, alter, table, &unlisted, &missing, err));
    HL_TRY(hl_transaction_lock(statement->transaction, err));
    HL_TRY(hl_transaction_check_table(statement->transaction, table, err));
    for (size_t i = 0; alter->drops_partitions && i < missing.count; i++) {
        HL_TRY(hl_catalog_remove_partition(catalog, table, &missing.items[i], err));
    }
    for (size_t i = 0; alter->adds_partitions && i < unlisted.count; i++) {
        HlPartition *existing = NULL;
        HL_TRY(hl_catalog_find_partition(catalog, statement->arena, table, unlisted.items[i].name,
                                         &existing, err));
        if (!existing) {
            HL_TRY(hl_catalog_put_partition(catalog, statement->arena, table, &unlisted.items[i],
                                            err));
        }
    }
    if (!alter->adds_partitions && !alter->drops_partitions) {
        HlNameList lines = {0};
        report(statement->arena, "Partitions not in metastore:", table, &unlisted, &lines);
        report(statement->arena, "Partitions missing from filesystem:", table, &missing, &lines);
        hl_statement_show(statement, (const char *[]){"result"}, 1, &lines);
    }
    return HL_OK;
}
