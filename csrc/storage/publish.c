#include "storage/publish.h"

bool hl_storage_format_equals(const HlStorageFormat *left, const HlStorageFormat *right) {
    bool is_same = hl_text_equals(left->input_format, right->input_format) &&
                   hl_text_equals(left->serde, right->serde) &&
                   left->serde_properties.count == right->serde_properties.count;
    for (size_t i = 0; is_same && i < left->serde_properties.count; i++) {
        HlProperty property = left->serde_properties.items[i];
        const char *other = hl_properties_get(&right->serde_properties, property.key, NULL);
        is_same = other && hl_text_equals(property.value, other);
    }
    return is_same;
}

static const HlStorageFormat *format_of(const HlTable *table, const HlPartition *partition) {
    return partition && partition->layout ? &partition->layout->format : &table->format;
}

static HlStatus find_partition(HlCatalog *catalog, HlArena *arena, const HlTable *table,
                               const char **values, HlPartition **found, HlError *err) {
    return hl_catalog_find_partition(catalog, arena, table, hl_partition_name(arena, table, values),
                                     found, err);
}

HlStatus hl_delivery_start(const HlWarehouse *warehouse, HlArena *arena, const HlTable *table,
                           const char **values, bool overwrite, HlDelivery *delivery,
                           HlError *err) {
    HlPartition *partition = NULL;
    if (values) {
        bool is_stored = table->id != 0; /* Not yet, under CREATE TABLE ... AS. */
        if (is_stored) {
            HL_TRY(find_partition(warehouse->catalog, arena, table, values, &partition, err));
        }
        partition = partition ? partition : hl_partition_new(arena, table, values);
    }
    *delivery =
        (HlDelivery){.values = values,
                     .folder = hl_warehouse_path_of(
                         warehouse, arena, partition ? partition->location : table->location),
                     .format = format_of(table, overwrite ? NULL : partition)};
    return HL_OK;
}

/* Copy number 0 is the name itself. */
static HlStatus try_name(HlTransaction *transaction, HlArena *arena, const char *folder,
                         const char *name, size_t copy, HlFileInfo *info, HlError *err) {
    const char *dot = strrchr(name, '.');
    int stem = (int)(dot ? (size_t)(dot - name) : strlen(name));
    const char *path = copy > 0 ? hl_arena_printf(arena, "%s/%.*s_copy_%zu%s", folder, stem, name,
                                                  copy, name + stem)
                                : hl_path_join(arena, folder, name);
    return hl_transaction_inspect(transaction, path, info, err);
}

/* Doubles and then halves, so that the thousandth INSERT into a table is as quick as the tenth. */
static HlStatus find_unused_path(HlTransaction *transaction, HlArena *arena, const char *folder,
                                 const char *name, const char **path, HlError *err) {
    size_t least = 0;
    size_t unused = SIZE_MAX;
    while (least < unused) {
        size_t copy = unused == SIZE_MAX ? 2 * least : least + ((unused - least) / 2);
        HlFileInfo info;
        HL_TRY(try_name(transaction, arena, folder, name, copy, &info, err));
        least = info.exists ? copy + 1 : least;
        unused = info.exists ? unused : copy;
        *path = info.exists ? *path : info.path;
    }
    return HL_OK;
}

static HlStatus publish_partition(HlTransaction *transaction, HlArena *arena, const HlTable *table,
                                  const HlDelivery *delivery, bool overwrite, const char **location,
                                  HlError *err) {
    HlCatalog *catalog = hl_transaction_warehouse(transaction)->catalog;
    HlPartition *stored = NULL;
    HL_TRY(find_partition(catalog, arena, table, delivery->values, &stored, err));
    HlPartition *partition = stored ? stored : hl_partition_new(arena, table, delivery->values);
    *location = partition->location;
    if (!overwrite && !hl_storage_format_equals(format_of(table, stored), delivery->format)) {
        return hl_transaction_conflict(table, err);
    }
    bool is_reformatted = overwrite && partition->layout;
    if (is_reformatted) {
        /* Hive leaves it the columns that it had. */
        HlTableLayout layout = {partition->layout->columns, table->format, table->bucketing};
        partition->layout = hl_arena_copy(arena, &layout, sizeof layout);
    }
    return !stored || is_reformatted
               ? hl_catalog_put_partition(catalog, arena, table, partition, err)
               : HL_OK;
}

HlStatus hl_delivery_publish(HlTransaction *transaction, HlArena *arena, const HlTable *table,
                             const HlDelivery *delivery, bool overwrite, HlError *err) {
    const char *location = table->location;
    if (delivery->values) {
        HL_TRY(publish_partition(transaction, arena, table, delivery, overwrite, &location, err));
    }
    const char *folder =
        hl_warehouse_path_of(hl_transaction_warehouse(transaction), arena, location);
    HL_TRY(hl_transaction_create_folder(transaction, folder, err));
    if (overwrite) {
        HL_TRY(hl_transaction_empty_folder(
            transaction, folder, hl_properties_get_boolean(&table->properties, "auto.purge", false),
            err));
    }
    for (size_t i = 0; i < delivery->files.count; i++) {
        const char *path = NULL;
        HL_TRY(find_unused_path(transaction, arena, folder, delivery->files.items[i].name, &path,
                                err));
        hl_transaction_move(transaction, delivery->files.items[i].path, path);
    }
    return HL_OK;
}
