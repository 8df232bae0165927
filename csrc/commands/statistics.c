#include "commands/statistics.h"

#include "base/map.h"
#include "syntax/quote.h"
#include "vector/text.h"

/* ---- Files ---- */

HlStatus hl_statistics_add_files(HlStatement *statement, const char *location, HlFileTotals *totals,
                                 HlError *err) {
    HlFileList files = {0};
    HL_TRY(hl_warehouse_list_data(statement->session->warehouse, statement->arena,
                                  hl_location_path(statement, location), &files, err));
    for (size_t i = 0; i < files.count; i++) {
        uint64_t size = files.items[i].size;
        totals->smallest = totals->count++ > 0 ? hl_min(totals->smallest, size) : size;
        totals->largest = hl_max(totals->largest, size);
        totals->size += size;
    }
    return HL_OK;
}

/* Whether the property had that value already. */
static bool set_number(HlArena *arena, HlProperties *properties, const char *key, uint64_t number) {
    const char *value = hl_arena_printf(arena, "%llu", (unsigned long long)number);
    bool is_same = hl_text_equals(hl_properties_get(properties, key, ""), value);
    hl_properties_set(properties, arena, key, value);
    return is_same;
}

static HlStatus measure_files(HlStatement *statement, const char *location,
                              HlProperties *properties, HlError *err) {
    HlFileTotals totals = {0};
    HL_TRY(hl_statistics_add_files(statement, location, &totals, err));
    bool is_same = set_number(statement->arena, properties, "numFiles", totals.count);
    is_same &= set_number(statement->arena, properties, "totalSize", totals.size);
    if (totals.count == 0) {
        set_number(statement->arena, properties, "numRows", 0);
    } else if (!is_same) {
        hl_properties_remove(properties, "numRows");
    }
    return HL_OK;
}

HlStatus hl_statistics_properties(HlStatement *statement, const HlTable *table,
                                  const HlPartition *partition, HlProperties *properties,
                                  HlError *err) {
    hl_properties_set_all(properties, statement->arena,
                          partition ? &partition->properties : &table->properties);
    if (!partition && table->partition_columns.count > 0) {
        return HL_OK;
    }
    const char *location = partition ? partition->location : table->location;
    /* Describing a table should not need its store's credentials. */
    return !location || hl_path_is_remote(location)
               ? HL_OK
               : measure_files(statement, location, properties, err);
}

/* ---- Rows ---- */

/* Runs SELECT `items` over the table. Appends the cells of its rows as text, with null for NULL. */
static HlStatus select_from(HlStatement *statement, const HlTable *table, const char *items,
                            const char *clauses, HlNameList *cells, HlError *err) {
    HlArena *arena = statement->arena;
    HlAstQuery *query = NULL;
    HlRelation relation;
    HlCursor *cursor = NULL;
    const char *text = hl_arena_printf(arena, "SELECT %s FROM %s.%s %s", items,
                                       hl_quote_name(arena, table->database),
                                       hl_quote_name(arena, table->name), clauses);
    HL_TRY(hl_parse_query_text(arena, text, &query, err));
    HL_TRY(hl_bind_query(&statement->binder, query, &relation, err));
    HL_TRY(hl_statement_open(statement, relation.plan, &cursor, err));
    HlBatch batch;
    do {
        HL_TRY(hl_cursor_next(cursor, &batch, err));
        for (size_t i = 0; i < batch.row_count * batch.column_count; i++) {
            HlCell cell =
                hl_vector_cell(&batch.columns[i % batch.column_count], i / batch.column_count);
            HlBuffer value = {.arena = arena};
            hl_cell_write_text(cell, &value);
            HL_APPEND(arena, cells, hl_cell_is_null(cell) ? NULL : hl_buffer_text(&value));
        }
    } while (batch.row_count > 0);
    return HL_OK;
}

/* A WHERE for the values that all of the partitions share. */
static const char *restriction_to(HlArena *arena, const HlTable *table,
                                  const HlPartition *partitions, size_t count) {
    HlBuffer clause = {.arena = arena};
    for (size_t column = 0; count > 0 && column < table->partition_columns.count; column++) {
        const HlColumnDefinition *definition = &table->partition_columns.items[column];
        const char *value = partitions[0].values[column];
        size_t agreeing = 1;
        while (agreeing < count && hl_text_equals(partitions[agreeing].values[column], value)) {
            agreeing++;
        }
        if (agreeing == count) {
            hl_buffer_printf(&clause, "%s %s <=> CAST(%s AS %s) ", clause.length ? "AND" : "WHERE",
                             hl_quote_name(arena, definition->name), hl_quote_string(arena, value),
                             hl_type_to_text(arena, definition->type));
        }
    }
    return hl_buffer_text(&clause);
}

HlStatus hl_statistics_count_rows(HlStatement *statement, HlTable *table,
                                  HlPartitionList *partitions, HlError *err) {
    HlArena *arena = statement->arena;
    size_t key_count = table->partition_columns.count;
    HlNameList cells = {0};
    if (key_count == 0) {
        HL_TRY(measure_files(statement, table->location, &table->properties, err));
        HL_TRY(select_from(statement, table, "count(*)", "", &cells, err));
        hl_properties_set(&table->properties, arena, "numRows", cells.items[0]);
        return HL_OK;
    }
    HlMap by_name = {0};
    for (size_t i = 0; i < partitions->count; i++) {
        HL_TRY(measure_files(statement, partitions->items[i].location,
                             &partitions->items[i].properties, err));
        hl_map_put(&by_name, arena, hl_string(partitions->items[i].name), &partitions->items[i]);
    }
    HlNameList names = hl_columns_names(arena, &table->partition_columns);
    const char *keys = hl_quote_names(arena, &names, ", ");
    HL_TRY(select_from(
        statement, table, hl_arena_printf(arena, "%s, count(*)", keys),
        hl_arena_printf(arena, "%s GROUP BY %s",
                        restriction_to(arena, table, partitions->items, partitions->count), keys),
        &cells, err));
    for (size_t start = 0; start < cells.count; start += key_count + 1) {
        const char **row = &cells.items[start];
        for (size_t i = 0; i < key_count; i++) {
            row[i] = row[i] ? row[i] : HL_DEFAULT_PARTITION;
        }
        HlPartition *partition =
            hl_map_get(&by_name, hl_string(hl_partition_name(arena, table, row)));
        if (partition) {
            hl_properties_set(&partition->properties, arena, "numRows", row[key_count]);
        }
    }
    return HL_OK;
}

/* ---- Columns ---- */

HlStatus hl_statistics_of_column(HlStatement *statement, const HlTable *table,
                                 const HlPartition *partition, const HlColumnDefinition *column,
                                 HlProperties *statistics, HlError *err) {
    HlArena *arena = statement->arena;
    const HlType *type = column->type;
    bool has_range = hl_type_is_numeric(type) || hl_type_is_datetime(type);
    bool has_length = hl_type_is_text(type) || type->kind == HL_BINARY;
    const struct {
        const char *name;
        bool applies;
        const char *before; /* The aggregate's text, up to the column. */
        const char *after;
    } measures[] = {
        {"min", has_range, "min(", ")"},
        {"max", has_range, "max(", ")"},
        {"num_nulls", !hl_type_is_nested(type), "count(*) - count(", ")"},
        {"distinct_count", has_range || hl_type_is_text(type), "count(DISTINCT ", ")"},
        {"avg_col_len", has_length, "avg(coalesce(length(", "), 0))"},
        {"max_col_len", has_length, "max(length(", "))"},
        {"num_trues", type->kind == HL_BOOLEAN, "count(if(", ", 1, NULL))"},
        {"num_falses", type->kind == HL_BOOLEAN, "count(if(NOT ", ", 1, NULL))"},
    };
    HlBuffer items = {.arena = arena};
    HlNameList cells = {0};
    hl_buffer_append_text(&items, "count(*)");
    for (size_t i = 0; i < HL_COUNT_OF(measures); i++) {
        if (measures[i].applies) {
            hl_buffer_printf(&items, ", %s%s%s", measures[i].before,
                             hl_quote_name(arena, column->name), measures[i].after);
        }
    }
    HL_TRY(select_from(statement, table, hl_buffer_text(&items),
                       restriction_to(arena, table, partition, partition != NULL), &cells, err));
    for (size_t i = 0, cell = 1; i < HL_COUNT_OF(measures); i++) {
        const char *value = measures[i].applies ? cells.items[cell++] : NULL;
        HL_APPEND(arena, statistics, {measures[i].name, value ? value : ""});
    }
    return HL_OK;
}
