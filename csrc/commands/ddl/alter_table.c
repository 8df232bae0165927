/* ALTER TABLE and ALTER VIEW: the choice of action, and those that concern the table as a whole. */
#include "commands/ddl/alter.h"

static HlStatus settle_and_store(HlStatement *statement, HlTable *table, HlError *err) {
    if (table->kind != HL_TABLE_VIEW) {
        HL_TRY(hl_table_settle(statement, table, err));
    }
    return hl_table_store(statement, table, err);
}

/* ---- Names and places ---- */

static HlStatus move_files(HlStatement *statement, HlTable *table, const char *location,
                           HlError *err) {
    HlPartitionList partitions = {0};
    const char *old = table->location;
    HL_TRY(hl_location_move(statement, old, location, err));
    HL_TRY(hl_catalog_list_partitions(statement->binder.catalog, statement->arena, table,
                                      &partitions, err));
    for (size_t i = 0; i < partitions.count; i++) {
        HlPartition *partition = &partitions.items[i];
        if (hl_path_is_within(hl_location_path(statement, partition->location),
                              hl_location_path(statement, old))) {
            partition->location = hl_arena_printf(statement->arena, "%s%s", location,
                                                  partition->location + strlen(old));
            HL_TRY(hl_catalog_put_partition(statement->binder.catalog, statement->arena, table,
                                            partition, err));
        }
    }
    table->location = location;
    return HL_OK;
}

/* A managed table's folder follows its name, unless the user chose where it is. */
static HlStatus rename_table(HlStatement *statement, const HlAstAlterTable *alter, HlTable *table,
                             HlError *err) {
    HlTable *renamed = NULL;
    HlTable *existing = NULL;
    HL_TRY(hl_table_new(statement, alter->other, &renamed, err));
    HL_TRY(hl_catalog_find_table_among(statement->binder.catalog, statement->arena,
                                       table->is_temporary, renamed->database, renamed->name,
                                       &existing, err));
    if (existing && existing->id != table->id) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, alter->other.span, "Table already exists: %s.%s",
                          existing->database, existing->name);
    }
    if (table->kind == HL_TABLE_MANAGED && !table->is_temporary && !existing) {
        const char *usual = NULL;
        HL_TRY(hl_location_default(statement, table, &usual, err));
        HL_TRY(hl_location_default(statement, renamed, &renamed->location, err));
        if (hl_text_equals(usual, table->location) && !hl_text_equals(usual, renamed->location)) {
            HL_TRY(move_files(statement, table, renamed->location, err));
        }
    }
    table->database = renamed->database;
    table->name = renamed->name;
    return hl_table_store(statement, table, err);
}

static HlStatus set_location(HlStatement *statement, const HlAstAlterTable *alter, HlTable *table,
                             HlError *err) {
    HlPartition *partition = NULL;
    if (alter->partition.count == 0) {
        HL_TRY(hl_location_resolve(statement, alter->text, &table->location, err));
        return hl_table_store(statement, table, err);
    }
    HL_TRY(hl_partition_get(statement, table, &alter->partition, &partition, err));
    HL_TRY(hl_location_resolve(statement, alter->text, &partition->location, err));
    return hl_catalog_put_partition(statement->binder.catalog, statement->arena, table, partition,
                                    err);
}

/* ---- Properties ---- */

/* Hive checks the constraints for a key in any case, though only EXTERNAL changes the kind. */
static HlStatus check_as_external(HlStatement *statement, const HlProperties *added, HlTable table,
                                  HlError *err) {
    table.kind = HL_TABLE_EXTERNAL;
    for (size_t i = 0; i < added->count; i++) {
        if (hl_string_equals_ignoring_case(hl_string(added->items[i].key), "external") &&
            hl_properties_get_boolean(added, added->items[i].key, false)) {
            return hl_table_check_constraints(statement, &table, err);
        }
    }
    return HL_OK;
}

static HlStatus change_properties(HlStatement *statement, const HlAstAlterTable *alter,
                                  HlTable *table, HlError *err) {
    HlProperties *properties = &table->properties;
    bool was_transactional = hl_properties_get_boolean(properties, "transactional", false);
    for (size_t i = 0; i < alter->keys.count; i++) {
        if (!alter->is_conditional && !hl_properties_get(properties, alter->keys.items[i], NULL)) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "%s has no property %s; UNSET TBLPROPERTIES IF EXISTS allows that",
                           table->name, alter->keys.items[i]);
        }
        hl_properties_remove(properties, alter->keys.items[i]);
    }
    hl_properties_set_all(properties, statement->arena, &alter->properties);
    if (was_transactional && !hl_properties_get_boolean(properties, "transactional", false)) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "a transactional table cannot stop being one");
    }
    if (table->kind != HL_TABLE_VIEW) {
        table->kind = hl_properties_get_boolean(properties, "EXTERNAL", false) ? HL_TABLE_EXTERNAL
                                                                               : HL_TABLE_MANAGED;
    }
    HL_TRY(check_as_external(statement, &alter->properties, *table, err));
    return settle_and_store(statement, table, err);
}

static HlStatus set_owner(HlStatement *statement, const HlAstAlterTable *alter, HlTable *table,
                          HlError *err) {
    table->owner = alter->owner.name;
    table->owner_type = alter->owner.type;
    return hl_table_store(statement, table, err);
}

static HlStatus set_skew(HlStatement *statement, const HlAstAlterTable *alter, HlTable *table,
                         HlError *err) {
    if (alter->action == HL_ALTER_SKEW) {
        table->skew = alter->skew;
    } else if (table->skew.columns.count > 0) {
        table->skew.has_directories = false;
    } else {
        return hl_fail(err, HL_ERROR_SEMANTIC, "table %s is not skewed", table->name);
    }
    return settle_and_store(statement, table, err);
}

/* ---- Constraints ---- */

static HlStatus add_constraint(HlStatement *statement, const HlAstAlterTable *alter, HlTable *table,
                               HlError *err) {
    HL_TRY(hl_table_add_constraints(statement, table, &alter->constraints, err));
    return settle_and_store(statement, table, err);
}

static HlStatus drop_constraint(HlStatement *statement, const HlAstAlterTable *alter,
                                HlTable *table, HlError *err) {
    HlConstraintList *constraints = &table->constraints;
    size_t position = hl_constraints_find(constraints, alter->text);
    if (position == HL_NOT_FOUND) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "table %s has no constraint %s", table->name,
                       alter->text);
    }
    constraints->count--;
    memmove(&constraints->items[position], &constraints->items[position + 1],
            (constraints->count - position) * sizeof *constraints->items);
    return hl_table_store(statement, table, err);
}

/* ---- Files ---- */

static HlStatus touch(HlStatement *statement, const HlAstAlterTable *alter, HlTable *table,
                      HlError *err) {
    HlPartitionList partitions = {0};
    return alter->partition.count > 0
               ? hl_partitions_get(statement, table, &alter->partition, &partitions, err)
               : settle_and_store(statement, table, err);
}

static HlStatus truncate_table(HlStatement *statement, const HlAstAlterTable *alter, HlTable *table,
                               HlError *err) {
    HlPartitionList partitions = {0};
    if (!hl_table_owns_files(table) && !alter->force) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "Cannot truncate non-managed table %s; FORCE, or "
                       "'external.table.purge'='true', allows it",
                       table->name);
    }
    HL_TRY(hl_partitions_get(statement, table, &alter->partition, &partitions, err));
    if (table->partition_columns.count == 0) {
        HL_APPEND(statement->arena, &partitions, {.location = table->location});
    }
    for (size_t i = 0; i < partitions.count; i++) {
        HL_TRY(hl_transaction_empty_folder(
            statement->transaction, hl_location_path(statement, partitions.items[i].location),
            hl_table_purges(table), err));
    }
    return HL_OK;
}

/* ---- The statement ---- */

static HlAlteration *const alterations[] = {
    [HL_ALTER_ADD_COLUMNS] = hl_alter_layout,
    [HL_ALTER_REPLACE_COLUMNS] = hl_alter_layout,
    [HL_ALTER_CHANGE_COLUMN] = hl_alter_layout,
    [HL_ALTER_DROP_COLUMN] = hl_alter_layout,
    [HL_ALTER_SET_SERDE] = hl_alter_layout,
    [HL_ALTER_UNSET_SERDE_PROPERTIES] = hl_alter_layout,
    [HL_ALTER_SET_FILE_FORMAT] = hl_alter_layout,
    [HL_ALTER_CLUSTER] = hl_alter_layout,
    [HL_ALTER_NOT_SORTED] = hl_alter_layout,
    [HL_ALTER_SET_LOCATION] = set_location,
    [HL_ALTER_RENAME_PARTITION] = hl_alter_rename_partition,
    [HL_ALTER_TOUCH] = touch,
    [HL_ALTER_TRUNCATE] = truncate_table,
    [HL_ALTER_ANALYZE] = hl_alter_analyze,
    [HL_ALTER_RENAME] = rename_table,
    [HL_ALTER_SET_PROPERTIES] = change_properties,
    [HL_ALTER_UNSET_PROPERTIES] = change_properties,
    [HL_ALTER_SET_OWNER] = set_owner,
    [HL_ALTER_SKEW] = set_skew,
    [HL_ALTER_NO_SKEW_DIRECTORIES] = set_skew,
    [HL_ALTER_ADD_CONSTRAINT] = add_constraint,
    [HL_ALTER_DROP_CONSTRAINT] = drop_constraint,
    [HL_ALTER_PARTITION_COLUMN] = hl_alter_partition_column,
    [HL_ALTER_ADD_PARTITIONS] = hl_alter_add_partitions,
    [HL_ALTER_DROP_PARTITIONS] = hl_alter_drop_partitions,
    [HL_ALTER_EXCHANGE_PARTITIONS] = hl_alter_exchange_partitions,
    [HL_ALTER_REPAIR] = hl_alter_repair,
};

HlStatus hl_run_alter_table(HlStatement *statement, const HlAstAlterTable *alter, HlError *err) {
    HlTable *table = NULL;
    if (alter->action != HL_ALTER_ANALYZE && alter->action != HL_ALTER_REPAIR) {
        HL_TRY(hl_transaction_lock(statement->transaction, err));
    }
    HL_TRY(hl_statement_get_table(statement, alter->name, &table, err));
    if (alter->is_view != (table->kind == HL_TABLE_VIEW)) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "%s is a %s", table->name,
                       alter->is_view ? "table; use ALTER TABLE"
                                      : "view, which only ALTER VIEW can change");
    }
    HL_TRY(alterations[alter->action](statement, alter, table, err));
    return hl_transaction_commit(statement->transaction, err);
}
