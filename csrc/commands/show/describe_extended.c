/* DESCRIBE EXTENDED and SHOW TABLE EXTENDED, which print the metastore's Thrift objects. */
#include "commands/show/show.h"

static const char *field_schemas(HlArena *arena, const HlColumnDefinitionList *columns) {
    HlNameList fields = {0};
    for (size_t i = 0; i < columns->count; i++) {
        const HlColumnDefinition *column = &columns->items[i];
        HL_APPEND(arena, &fields,
                  hl_arena_printf(arena, "FieldSchema(name:%s, type:%s, comment:%s)", column->name,
                                  hl_type_name(arena, column->type),
                                  hl_text_or(column->comment, "null")));
    }
    return hl_java_list(arena, fields.items, fields.count);
}

static const char *uri_of(HlStatement *statement, const HlTable *table,
                          const HlPartition *partition) {
    return table->location
               ? hl_location_uri(statement, partition ? partition->location : table->location)
               : "null";
}

static const char *storage_descriptor(HlStatement *statement, const HlTable *table,
                                      const HlPartition *partition) {
    HlArena *arena = statement->arena;
    HlTableLayout layout = hl_partition_layout(table, partition);
    HlProperties parameters = hl_serde_parameters(arena, &layout.format);
    HlBuffer text = {.arena = arena};
    hl_buffer_printf(&text, "StorageDescriptor(cols:%s, location:%s, ",
                     field_schemas(arena, &layout.columns), uri_of(statement, table, partition));
    hl_buffer_printf(&text, "inputFormat:%s, outputFormat:%s, compressed:false, numBuckets:%d, ",
                     hl_text_or(layout.format.input_format, "null"),
                     hl_text_or(layout.format.output_format, "null"),
                     layout.bucketing.count ? (int)layout.bucketing.count : -1);
    hl_buffer_printf(&text, "serdeInfo:SerDeInfo(name:null, serializationLib:%s, parameters:%s), ",
                     hl_text_or(layout.format.serde, "null"), hl_java_map(arena, &parameters));
    hl_buffer_printf(
        &text, "bucketCols:%s, sortCols:%s, parameters:{}, ",
        hl_java_list(arena, layout.bucketing.columns.items, layout.bucketing.columns.count),
        hl_sort_columns_text(arena, &layout.bucketing));
    hl_buffer_printf(&text,
                     "skewedInfo:SkewedInfo(skewedColNames:%s, skewedColValues:%s, "
                     "skewedColValueLocationMaps:{}), storedAsSubDirectories:%s)",
                     hl_java_list(arena, table->skew.columns.items, table->skew.columns.count),
                     hl_skewed_values_text(arena, &table->skew),
                     table->skew.has_directories ? "true" : "false");
    return hl_buffer_text(&text);
}

HlStatus hl_describe_extended(HlStatement *statement, const HlTable *table,
                              const HlPartition *partition, HlNameList *cells, HlError *err) {
    HlArena *arena = statement->arena;
    HlProperties properties = {0};
    HlBuffer text = {.arena = arena};
    HL_TRY(hl_statistics_properties(statement, table, partition, &properties, err));
    const char *storage = storage_descriptor(statement, table, partition);
    const char *parameters = hl_java_map(arena, &properties);
    const char *query = hl_text_or(table->view_text, "null");
    if (partition) {
        hl_buffer_printf(&text,
                         "Partition(values:%s, dbName:%s, tableName:%s, createTime:%lld, "
                         "lastAccessTime:0, sd:%s, parameters:%s, catName:hive)",
                         hl_java_list(arena, partition->values, table->partition_columns.count),
                         table->database, table->name, (long long)partition->create_time, storage,
                         parameters);
    } else {
        hl_buffer_printf(&text,
                         "Table(tableName:%s, dbName:%s, owner:%s, createTime:%lld, "
                         "lastAccessTime:0, retention:0, sd:%s, ",
                         table->name, table->database, table->owner, (long long)table->create_time,
                         storage);
        hl_buffer_printf(
            &text,
            "partitionKeys:%s, parameters:%s, viewOriginalText:%s, viewExpandedText:%s, "
            "tableType:%s, rewriteEnabled:false, catName:hive, ownerType:%s)",
            field_schemas(arena, &table->partition_columns), parameters, query, query,
            hl_table_kind_name(table->kind), table->owner_type);
    }
    hl_add_row(arena, cells, "", NULL, NULL);
    hl_add_row(arena, cells,
               partition ? "Detailed Partition Information" : "Detailed Table Information",
               hl_escape_text(arena, hl_buffer_text(&text), '"'), "");
    return HL_OK;
}

/* ---- SHOW TABLE EXTENDED ---- */

static const char *thrift_struct(HlArena *arena, const char *name,
                                 const HlColumnDefinitionList *columns) {
    static const char *const type_names[] = {[HL_BOOLEAN] = "bool",
                                             [HL_TINYINT] = "byte",
                                             [HL_SMALLINT] = "i16",
                                             [HL_INT] = "i32",
                                             [HL_BIGINT] = "i64"};
    HlBuffer fields = {.arena = arena};
    for (size_t i = 0; i < columns->count; i++) {
        const HlType *type = columns->items[i].type;
        const char *special = type->kind < HL_COUNT_OF(type_names) ? type_names[type->kind] : NULL;
        hl_buffer_printf(&fields, "%s%s %s", i > 0 ? ", " : "",
                         special ? special : hl_type_name(arena, type), columns->items[i].name);
    }
    return columns->count > 0
               ? hl_arena_printf(arena, "struct %s { %s}", name, hl_buffer_text(&fields))
               : "";
}

static HlStatus add_file_totals(HlStatement *statement, const HlTable *table,
                                HlPartitionList partitions, HlNameList *lines, HlError *err) {
    HlArena *arena = statement->arena;
    HlFileTotals totals = {0};
    if (table->partition_columns.count == 0) {
        HL_TRY(hl_statistics_add_files(statement, table->location, &totals, err));
    }
    for (size_t i = 0; i < partitions.count; i++) {
        HL_TRY(hl_statistics_add_files(statement, partitions.items[i].location, &totals, err));
    }
    HL_APPEND(arena, lines, hl_arena_printf(arena, "totalNumberFiles:%zu", totals.count));
    HL_APPEND(arena, lines,
              hl_arena_printf(arena, "totalFileSize:%llu", (unsigned long long)totals.size));
    HL_APPEND(arena, lines,
              hl_arena_printf(arena, "maxFileSize:%llu", (unsigned long long)totals.largest));
    HL_APPEND(arena, lines,
              hl_arena_printf(arena, "minFileSize:%llu", (unsigned long long)totals.smallest));
    return HL_OK;
}

HlStatus hl_show_table_status(HlStatement *statement, const HlAstShow *show, const HlTable *table,
                              HlNameList *lines, HlError *err) {
    HlArena *arena = statement->arena;
    HlPartitionList partitions = {0};
    HL_TRY(hl_partitions_get(statement, table, &show->partition, &partitions, err));
    const HlPartition *partition =
        show->partition.count > 0 && partitions.count == 1 ? partitions.items : NULL;
    HlTableLayout layout = hl_partition_layout(table, partition);
    HlProperty fields[] = {
        {"tableName", table->name},
        {"owner", table->owner},
        {"location", uri_of(statement, table, partition)},
        {"inputformat", hl_text_or(layout.format.input_format, "null")},
        {"outputformat", hl_text_or(layout.format.output_format, "null")},
        {"columns", thrift_struct(arena, "columns", &table->columns)},
        {"partitioned", table->partition_columns.count > 0 ? "true" : "false"},
        {"partitionColumns", thrift_struct(arena, "partition_columns", &table->partition_columns)},
    };
    for (size_t i = 0; i < HL_COUNT_OF(fields); i++) {
        HL_APPEND(arena, lines, hl_arena_printf(arena, "%s:%s", fields[i].key, fields[i].value));
    }
    if (table->location) {
        HL_TRY(add_file_totals(statement, table, partitions, lines, err));
    }
    HL_APPEND(arena, lines, "");
    return HL_OK;
}
