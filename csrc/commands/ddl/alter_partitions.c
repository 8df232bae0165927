/* Adding, dropping, renaming and exchanging partitions. */
#include "commands/ddl/alter.h"
#include "vector/text.h"

static HlStatus check_absent(HlStatement *statement, const HlTable *table,
                             const HlPartition *partition, HlError *err) {
    HlPartition *existing = NULL;
    HL_TRY(hl_catalog_find_partition(statement->binder.catalog, statement->arena, table,
                                     partition->name, &existing, err));
    return existing ? hl_fail(err, HL_ERROR_SEMANTIC, "Partition already exists: %s in %s",
                              partition->name, table->name)
                    : HL_OK;
}

static HlStatus new_partition(HlStatement *statement, const HlTable *table,
                              const HlAstPartitionSpec *spec, HlPartition **partition,
                              HlError *err) {
    const char *reserved = hl_properties_get(
        statement->environment.settings, "hive.exec.default.partition.name", HL_DEFAULT_PARTITION);
    const char **values = NULL;
    HL_TRY(hl_partition_spec_whole_values(statement, table, spec, &values, err));
    for (size_t i = 0; i < table->partition_columns.count; i++) {
        if (strstr(values[i], reserved)) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, spec->items[0].span,
                              "a partition's value may not contain %s", reserved);
        }
    }
    *partition = hl_partition_new(statement->arena, table, values);
    return hl_partition_check_values(statement, table, values, err);
}

/* ---- Adding ---- */

/* A relative LOCATION starts from the table's folder. */
static HlStatus place_partition(HlStatement *statement, const HlTable *table, const char *uri,
                                HlPartition *partition, HlError *err) {
    if (uri && uri[0] != '\0' && uri[0] != '/' && !memchr(uri, ':', strcspn(uri, "/"))) {
        uri = hl_path_join(statement->arena, hl_location_uri(statement, table->location), uri);
    }
    if (uri) {
        HL_TRY(hl_location_resolve(statement, uri, &partition->location, err));
    }
    return hl_location_create(statement, partition->location, err);
}

HlStatus hl_alter_add_partitions(HlStatement *statement, const HlAstAlterTable *alter,
                                 HlTable *table, HlError *err) {
    for (size_t i = 0; i < alter->partitions.count; i++) {
        HlPartition *partition = NULL;
        HL_TRY(new_partition(statement, table, &alter->partitions.items[i].spec, &partition, err));
        if (check_absent(statement, table, partition, err) != HL_OK) {
            if (alter->is_conditional && err->kind == HL_ERROR_SEMANTIC) {
                continue;
            }
            return HL_FAILED;
        }
        if (table->kind != HL_TABLE_VIEW) {
            HL_TRY(place_partition(statement, table, alter->partitions.items[i].location, partition,
                                   err));
        }
        HL_TRY(hl_catalog_put_partition(statement->binder.catalog, statement->arena, table,
                                        partition, err));
    }
    return HL_OK;
}

/* ---- Dropping ---- */

static HlStatus will_be_empty(HlStatement *statement, const char *folder, bool *is_empty,
                              HlError *err) {
    HlFileList entries = {0};
    HL_TRY(
        hl_warehouse_list(statement->session->warehouse, statement->arena, folder, &entries, err));
    *is_empty = true;
    for (size_t i = entries.count; *is_empty && i-- > 0;) {
        HlFileInfo entry;
        HL_TRY(hl_transaction_inspect(statement->transaction, entries.items[i].path, &entry, err));
        *is_empty = !entry.exists;
    }
    return HL_OK;
}

/* Removes day=1 when its last hour has gone. Partitions are in order, so siblings are together. */
static HlStatus discard_empty_parents(HlStatement *statement, const HlTable *table,
                                      const HlPartitionList *gone, HlError *err) {
    const char *root = hl_location_path(statement, table->location);
    for (size_t i = 0; i < gone->count; i++) {
        const char *folder = hl_location_path(statement, gone->items[i].location);
        const char *next =
            i + 1 < gone->count ? hl_location_path(statement, gone->items[i + 1].location) : "";
        for (bool is_empty = true; is_empty;) {
            folder = hl_path_parent(statement->arena, folder);
            if (hl_text_equals(folder, root) || !hl_path_is_within(folder, root) ||
                hl_path_is_within(next, folder)) {
                break;
            }
            HL_TRY(will_be_empty(statement, folder, &is_empty, err));
            if (is_empty) {
                HL_TRY(hl_transaction_discard(statement->transaction, folder, true, err));
            }
        }
    }
    return HL_OK;
}

HlStatus hl_alter_drop_partitions(HlStatement *statement, const HlAstAlterTable *alter,
                                  HlTable *table, HlError *err) {
    for (size_t i = 0; i < alter->partitions.count; i++) {
        const HlAstPartitionSpec *spec = &alter->partitions.items[i].spec;
        HlPartitionList partitions = {0};
        HL_TRY(hl_partitions_select(statement, table, spec, NULL, &partitions, err));
        if (partitions.count == 0 && !hl_may_be_missing(statement, alter->is_conditional)) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, spec->items[0].span, "Partition not found");
        }
        for (size_t j = 0; j < partitions.count; j++) {
            HL_TRY(hl_catalog_remove_partition(statement->binder.catalog, table,
                                               &partitions.items[j], err));
            if (hl_table_owns_files(table)) {
                HL_TRY(hl_transaction_discard(
                    statement->transaction,
                    hl_location_path(statement, partitions.items[j].location),
                    alter->purge || hl_table_purges(table), err));
            }
        }
        if (hl_table_owns_files(table)) {
            HL_TRY(discard_empty_parents(statement, table, &partitions, err));
        }
    }
    return HL_OK;
}

/* ---- Moving ---- */

/* `moved` is the new partition, in the table `to`. */
static HlStatus transfer(HlStatement *statement, const HlTable *from, const HlPartition *old,
                         const HlTable *to, HlPartition moved, bool moves_files, HlError *err) {
    HlTableLayout layout = hl_partition_layout(from, old);
    HL_TRY(check_absent(statement, to, &moved, err));
    if (moves_files) {
        HL_TRY(hl_location_move(statement, old->location, moved.location, err));
    }
    moved.location = moves_files ? moved.location : old->location;
    moved.layout = &layout;
    moved.properties = old->properties;
    HL_TRY(hl_catalog_remove_partition(statement->binder.catalog, from, old, err));
    return hl_catalog_put_partition(statement->binder.catalog, statement->arena, to, &moved, err);
}

HlStatus hl_alter_rename_partition(HlStatement *statement, const HlAstAlterTable *alter,
                                   HlTable *table, HlError *err) {
    HlPartition *old = NULL;
    HlPartition *renamed = NULL;
    HL_TRY(new_partition(statement, table, &alter->partitions.items[0].spec, &renamed, err));
    HL_TRY(hl_partition_get(statement, table, &alter->partition, &old, err));
    bool is_usual = hl_text_equals(
        old->location, hl_partition_new(statement->arena, table, old->values)->location);
    return transfer(statement, table, old, table, *renamed,
                    table->kind == HL_TABLE_MANAGED && is_usual, err);
}

static HlStatus check_exchange(HlStatement *statement, const HlAstPartitionSpec *spec,
                               const HlTable *source, const HlTable *table, HlError *err) {
    const char **values = NULL;
    if (source->kind == HL_TABLE_VIEW ||
        hl_properties_get_boolean(&source->properties, "transactional", false) ||
        hl_properties_get_boolean(&table->properties, "transactional", false)) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "views and transactional tables cannot exchange partitions");
    }
    if (source->is_temporary != table->is_temporary) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "a temporary table can exchange partitions only with another");
    }
    if (!hl_columns_equal(&source->columns, &table->columns) ||
        !hl_columns_equal(&source->partition_columns, &table->partition_columns)) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "%s and %s must have the same columns to exchange partitions", table->name,
                       source->name);
    }
    HL_TRY(hl_partition_spec_values(statement, source, spec, &values, err));
    for (size_t i = 0; i < spec->count; i++) {
        if (!values[i]) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, spec->items[0].span,
                              "partition column %s needs a value too",
                              source->partition_columns.items[i].name);
        }
    }
    return HL_OK;
}

HlStatus hl_alter_exchange_partitions(HlStatement *statement, const HlAstAlterTable *alter,
                                      HlTable *table, HlError *err) {
    const HlAstPartitionSpec *spec = &alter->partitions.items[0].spec;
    HlTable *source = NULL;
    HlPartitionList partitions = {0};
    HL_TRY(hl_statement_get_table(statement, alter->other, &source, err));
    HL_TRY(check_exchange(statement, spec, source, table, err));
    HL_TRY(hl_partitions_select(statement, table, spec, NULL, &partitions, err));
    if (partitions.count > 0) {
        return check_absent(statement, table, &partitions.items[0], err);
    }
    HL_TRY(hl_partitions_select(statement, source, spec, NULL, &partitions, err));
    if (partitions.count == 0) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, spec->items[0].span, "Partition not found in %s",
                          source->name);
    }
    for (size_t i = 0; i < partitions.count; i++) {
        HL_TRY(transfer(statement, source, &partitions.items[i], table,
                        *hl_partition_new(statement->arena, table, partitions.items[i].values),
                        true, err));
    }
    return discard_empty_parents(statement, source, &partitions, err);
}

/* ---- Partition columns ---- */

HlStatus hl_alter_partition_column(HlStatement *statement, const HlAstAlterTable *alter,
                                   HlTable *table, HlError *err) {
    HlColumnDefinition column = alter->columns.items[0];
    size_t position = hl_columns_find(&table->partition_columns, column.name);
    if (position == HL_NOT_FOUND) {
        return hl_fail(err, HL_ERROR_NO_COLUMN, "%s is not a partition column of %s", column.name,
                       table->name);
    }
    table->partition_columns.items[position] = column;
    HL_TRY(hl_table_settle(statement, table, err));

    HlPartitionList partitions = {0};
    HlVector parsed = hl_vector_new(statement->arena, column.type, 1);
    HL_TRY(hl_catalog_list_partitions(statement->binder.catalog, statement->arena, table,
                                      &partitions, err));
    for (size_t i = 0; i < partitions.count; i++) {
        const char *value = partitions.items[i].values[position];
        if (!hl_text_equals(value, HL_DEFAULT_PARTITION) &&
            !hl_vector_parse_slot(&parsed, 0, hl_string(value), HL_TEXT_CAST)) {
            return hl_fail(err, HL_ERROR_SEMANTIC, "partition %s has a value that is not a %s",
                           partitions.items[i].name, hl_type_name(statement->arena, column.type));
        }
    }
    return hl_table_store(statement, table, err);
}
