/* INSERT, with one clause or several. */
#include "commands/write/write.h"
#include "types/number.h"

static HlStatus check_dynamic_columns(const HlProperties *settings, const HlAstInsert *insert,
                                      const HlWriteTarget *target, HlError *err) {
    const HlColumnDefinitionList *columns = &target->table->partition_columns;
    size_t first = 0;
    while (first < columns->count && target->values[first]) {
        first++;
    }
    if (first == columns->count) {
        return HL_OK;
    }
    if (insert->partition.count > 0 && insert->partition.count < columns->count) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "PARTITION must name all %zu partition columns of %s", columns->count,
                       target->table->name);
    }
    for (size_t i = first; i < columns->count; i++) {
        if (target->values[i]) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "Dynamic partition cannot be the parent of a static partition: %s has a "
                           "value and %s has none",
                           columns->items[i].name, columns->items[first].name);
        }
    }
    if (!hl_properties_get_boolean(settings, "hive.exec.dynamic.partition", true)) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "Dynamic partition is disabled. Give %s a value, or SET "
                       "hive.exec.dynamic.partition=true",
                       columns->items[first].name);
    }
    if (first == 0 &&
        hl_string_equals_ignoring_case(
            hl_string(hl_properties_get(settings, "hive.exec.dynamic.partition.mode", "")),
            "strict")) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "Dynamic partition strict mode requires at least one static partition "
                       "column. To turn this off, SET hive.exec.dynamic.partition.mode=nonstrict");
    }
    return insert->if_not_exists ? hl_fail(err, HL_ERROR_SEMANTIC,
                                           "IF NOT EXISTS needs a value for every partition column")
                                 : HL_OK;
}

/* Hive's defaults protect a cluster, so only limits that were set apply. DISTRIBUTE BY is how a job
 * keeps under the one for each node. */
static size_t partition_limit(const HlProperties *settings, const HlAstQuery *query) {
    static const char *const keys[] = {"hive.exec.max.dynamic.partitions",
                                       "hive.exec.max.dynamic.partitions.pernode"};
    size_t limit = SIZE_MAX;
    for (size_t i = 0; i < (query->distribute_by.count > 0 ? 1 : HL_COUNT_OF(keys)); i++) {
        int64_t value = 0;
        if (hl_parse_integer(hl_string(hl_properties_get(settings, keys[i], "")), &value)) {
            limit = hl_min(limit, (size_t)value);
        }
    }
    return limit;
}

static HlStatus bind_table_output(HlStatement *statement, const HlAstInsert *insert,
                                  HlOutput *output, HlError *err) {
    const HlProperties *settings = statement->environment.settings;
    HlTable *table = NULL;
    HL_TRY(hl_get_writable_table(statement, insert->table, &table, err));
    if (table->kind == HL_TABLE_EXTERNAL &&
        !hl_properties_get_boolean(settings, "hive.insert.into.external.tables", true)) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "cannot insert into the external table %s while "
                       "hive.insert.into.external.tables is false",
                       table->name);
    }
    HlWriteTarget *target = &output->target;
    *target = (HlWriteTarget){.table = table,
                              .overwrite = insert->overwrite,
                              .max_partitions = partition_limit(settings, insert->query)};
    HL_TRY(hl_partition_spec_values(statement, table, &insert->partition, &target->values, err));
    HL_TRY(check_dynamic_columns(settings, insert, target, err));
    return hl_bind_target_rows(statement, target, &insert->columns, 0, insert->query, &output->plan,
                               err);
}

/* Hive refuses two clauses that name one destination. */
static HlStatus check_repeat(HlArena *arena, const HlOutputList *earlier,
                             const HlWriteTarget *target, HlError *err) {
    if (hl_target_is_dynamic(target)) {
        return HL_OK;
    }
    const char *partition = hl_partition_name(arena, target->table, target->values);
    for (size_t i = 0; i < earlier->count; i++) {
        const HlWriteTarget *other = &earlier->items[i].target;
        bool is_same_table = other->table->id == target->table->id &&
                             hl_text_equals(other->table->location, target->table->location);
        if (is_same_table &&
            hl_text_equals(hl_partition_name(arena, other->table, other->values), partition)) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "The same output cannot be present multiple times: %s%s%s",
                           target->table->name, partition[0] ? "@" : "", partition);
        }
    }
    return HL_OK;
}

static HlStatus add_output(HlStatement *statement, const HlAstInsert *insert, HlOutputList *outputs,
                           HlError *err) {
    HlArena *arena = statement->arena;
    HlOutput output = {0};
    HlPartition *existing = NULL;
    HL_TRY((insert->directory ? hl_bind_directory_output : bind_table_output)(statement, insert,
                                                                              &output, err));
    HL_TRY(check_repeat(arena, outputs, &output.target, err));
    if (insert->if_not_exists) {
        const HlTable *table = output.target.table;
        HL_TRY(hl_catalog_find_partition(statement->binder.catalog, arena, table,
                                         hl_partition_name(arena, table, output.target.values),
                                         &existing, err));
    }
    if (!existing) {
        HL_APPEND(arena, outputs, output);
    }
    return HL_OK;
}

HlStatus hl_run_insert(HlStatement *statement, const HlAstWriteCommand *command, HlError *err) {
    HlOutputList outputs = {0};
    for (size_t i = 0; i < command->inserts.count; i++) {
        const HlAstInsert *insert = &command->inserts.items[i];
        if (add_output(statement, insert, &outputs, err) != HL_OK) {
            return hl_error_locate(err,
                                   insert->directory ? insert->directory_span : insert->table.span);
        }
    }
    return hl_outputs_commit(statement, &outputs, err);
}
