/* ANALYZE TABLE. */
#include "commands/ddl/alter.h"
#include "commands/statistics.h"

static HlStatus check_columns(const HlAstAlterTable *alter, const HlTable *table, HlError *err) {
    for (size_t i = 0; i < alter->keys.count; i++) {
        size_t position = hl_columns_find(&table->columns, alter->keys.items[i]);
        if (position == HL_NOT_FOUND) {
            return hl_fail(err, HL_ERROR_NO_COLUMN, "%s is not one of the table's data columns",
                           alter->keys.items[i]);
        }
        if (hl_type_is_nested(table->columns.items[position].type)) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "column %s has a nested type, which has no statistics",
                           alter->keys.items[i]);
        }
    }
    return HL_OK;
}

HlStatus hl_alter_analyze(HlStatement *statement, const HlAstAlterTable *alter, HlTable *table,
                          HlError *err) {
    HlCatalog *catalog = statement->binder.catalog;
    HlPartitionList partitions = {0};
    HL_TRY(check_columns(alter, table, err));
    HL_TRY(hl_partitions_get(statement, table, &alter->partition, &partitions, err));
    if (!alter->no_scan) {
        HL_TRY(hl_statistics_count_rows(statement, table, &partitions, err));
    }
    HL_TRY(hl_transaction_lock(statement->transaction, err));
    HL_TRY(hl_transaction_check_table(statement->transaction, table, err));
    for (size_t i = 0; i < partitions.count; i++) {
        HlPartition *current = NULL; /* It may have been dropped or altered since. */
        HL_TRY(hl_catalog_find_partition(catalog, statement->arena, table, partitions.items[i].name,
                                         &current, err));
        if (current) {
            current->properties = partitions.items[i].properties;
            HL_TRY(hl_catalog_put_partition(catalog, statement->arena, table, current, err));
        }
    }
    return table->partition_columns.count > 0 ? HL_OK : hl_table_store(statement, table, err);
}
