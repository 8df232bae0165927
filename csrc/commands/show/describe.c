/* DESCRIBE of a table, a partition or a column. */
#include "commands/show/show.h"

#define UNKNOWN_COMMENT "from deserializer"

static const char *const labels[] = {"col_name", "data_type", "comment"};

static void add_columns(HlArena *arena, const HlColumnDefinitionList *columns, HlNameList *cells) {
    for (size_t i = 0; i < columns->count; i++) {
        hl_add_row(arena, cells, columns->items[i].name,
                   hl_type_name(arena, columns->items[i].type),
                   hl_text_or(columns->items[i].comment, ""));
    }
}

/* ---- One column ---- */

/* Null if there is none. */
static const HlType *type_within(const HlType *type, const char *step) {
    if (type->kind == HL_STRUCT) {
        size_t field = hl_type_find_field(type, step);
        return field == HL_NOT_FOUND ? NULL : type->children[field];
    }
    if (type->kind == HL_MAP && hl_text_equals(step, "$value$")) {
        return type->children[1];
    }
    return (type->kind == HL_MAP && hl_text_equals(step, "$key$")) ||
                   (type->kind == HL_ARRAY && hl_text_equals(step, "$elem$"))
               ? type->children[0]
               : NULL;
}

static HlStatus describe_statistics(HlStatement *statement, const HlTable *table,
                                    const HlPartition *partition, const HlColumnDefinition *column,
                                    HlError *err) {
    HlArena *arena = statement->arena;
    HlProperties rows = {0};
    HlNameList cells = {0};
    HL_APPEND(arena, &rows, {"col_name", column->name});
    HL_APPEND(arena, &rows, {"data_type", hl_type_name(arena, column->type)});
    HL_TRY(hl_statistics_of_column(statement, table, partition, column, &rows, err));
    HL_APPEND(arena, &rows, {"bit_vector", ""});
    HL_APPEND(arena, &rows, {"comment", UNKNOWN_COMMENT});
    for (size_t i = 0; i < rows.count; i++) {
        HL_APPEND(arena, &cells, rows.items[i].key);
        HL_APPEND(arena, &cells, rows.items[i].value);
    }
    hl_statement_show(statement, (const char *[]){"column_property", "value"}, 2, &cells);
    return HL_OK;
}

static HlStatus describe_column(HlStatement *statement, const HlAstShow *show, const HlTable *table,
                                const HlPartition *partition, HlError *err) {
    HlArena *arena = statement->arena;
    const HlNameList *path = &show->column_path;
    HlColumnDefinitionList columns = hl_table_all_columns(arena, table);
    size_t position = hl_columns_find(&columns, path->items[0]);
    const HlType *type = position == HL_NOT_FOUND ? NULL : columns.items[position].type;
    size_t depth = 1;
    for (; type && depth < path->count; depth++) {
        type = type_within(type, path->items[depth]);
    }
    if (!type) {
        return hl_fail_at(err, HL_ERROR_NO_COLUMN, show->name.span, "%s has no column or field %s",
                          table->name, path->items[depth - 1]);
    }
    if (show->is_formatted && depth == 1) {
        return describe_statistics(statement, table, partition, &columns.items[position], err);
    }

    HlNameList cells = {0};
    for (size_t i = 0; type->kind == HL_STRUCT && i < type->child_count; i++) {
        hl_add_row(arena, &cells, type->names[i], hl_type_name(arena, type->children[i]),
                   UNKNOWN_COMMENT);
    }
    if (type->kind != HL_STRUCT) {
        hl_add_row(arena, &cells, path->items[depth - 1], hl_type_name(arena, type),
                   UNKNOWN_COMMENT);
    }
    hl_statement_show(statement, labels, HL_COUNT_OF(labels), &cells);
    return HL_OK;
}

/* ---- A table or a partition ---- */

HlStatus hl_describe_table(HlStatement *statement, const HlAstShow *show, const HlTable *table,
                           HlError *err) {
    HlArena *arena = statement->arena;
    HlPartition *partition = NULL;
    if (show->partition.count > 0) {
        HL_TRY(hl_partition_get(statement, table, &show->partition, &partition, err));
    }
    if (show->column_path.count > 0) {
        return describe_column(statement, show, table, partition, err);
    }

    HlNameList cells = {0};
    HlTableLayout layout =
        hl_partition_layout(table, table->kind == HL_TABLE_VIEW ? NULL : partition);
    add_columns(arena, &layout.columns, &cells);
    if (!show->is_formatted) {
        add_columns(arena, &table->partition_columns, &cells);
    }
    if (table->partition_columns.count > 0 &&
        hl_properties_get_boolean(statement->environment.settings,
                                  "hive.display.partition.cols.separately", true)) {
        hl_add_row(arena, &cells, "", NULL, NULL);
        hl_add_row(arena, &cells, "# Partition Information", NULL, NULL);
        hl_add_row(arena, &cells, "# col_name", labels[1], labels[2]);
        add_columns(arena, &table->partition_columns, &cells);
    }
    if (show->is_formatted) {
        HL_TRY(hl_describe_formatted(statement, table, partition, &cells, err));
    }
    if (show->is_extended) {
        HL_TRY(hl_describe_extended(statement, table, partition, &cells, err));
    }
    hl_statement_show(statement, labels, HL_COUNT_OF(labels), &cells);
    return HL_OK;
}
