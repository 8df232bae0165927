#include "commands/partition_spec.h"

#include "base/suggest.h"
#include "eval/evaluator.h"
#include "functions/regex.h"
#include "vector/text.h"

static HlStatus find_column(HlArena *arena, const HlTable *table, const HlAstPartitionValue *item,
                            size_t *column, HlError *err) {
    if (table->partition_columns.count == 0) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, item->span, "table %s is not partitioned",
                          table->name);
    }
    *column = hl_columns_find(&table->partition_columns, item->column);
    if (*column != HL_NOT_FOUND) {
        return HL_OK;
    }
    HlNameList names = hl_columns_names(arena, &table->partition_columns);
    (void)hl_fail_at(err, HL_ERROR_NO_COLUMN, item->span, "%s is not a partition column of %s",
                     item->column, table->name);
    return hl_suggest_from(item->column, &names, err);
}

/* `*text` is null for NULL. */
static HlStatus evaluate_as_text(HlArena *arena, const HlExpression *expression, const char **text,
                                 HlError *err) {
    HlVector value;
    HlBuffer buffer = {.arena = arena};
    HL_TRY(hl_evaluate_once(arena, expression, &value, err));
    hl_cell_write_text(hl_vector_cell(&value, 0), &buffer);
    *text = hl_cell_is_null(hl_vector_cell(&value, 0)) ? NULL : hl_buffer_text(&buffer);
    return HL_OK;
}

HlStatus hl_partition_spec_value(HlStatement *statement, const HlTable *table,
                                 const HlAstPartitionValue *item, size_t *column,
                                 const char **value, HlError *err) {
    HlArena *arena = statement->arena;
    const HlExpression *literal = NULL;
    const char *written = NULL;
    *value = NULL;
    HL_TRY(find_column(arena, table, item, column, err));
    if (!item->value) {
        return HL_OK;
    }
    HL_TRY(hl_bind_plain_expression(&statement->binder, &(HlNamedColumnList){0}, "PARTITION",
                                    item->value, &literal, err));
    HL_TRY(evaluate_as_text(arena, literal, &written, err));
    *value = written ? written : HL_DEFAULT_PARTITION;
    if (!hl_properties_get_boolean(statement->environment.settings, "hive.typecheck.on.insert",
                                   true)) {
        *value = item->value->kind == HL_AST_NUMBER ? hl_string_to_text(arena, item->value->text)
                                                    : *value;
        return HL_OK;
    }
    if (hl_text_equals(*value, HL_DEFAULT_PARTITION)) {
        return HL_OK;
    }
    const HlType *type = table->partition_columns.items[*column].type;
    HL_TRY(hl_bind_cast(&statement->binder, &literal, type, HL_CAST_IMPLICIT, err));
    HL_TRY(evaluate_as_text(arena, literal, value, err));
    if (!*value) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, item->span,
                          "'%s' cannot be converted to %s, the type of partition column %s",
                          written, hl_type_name(arena, type), item->column);
    }
    return **value ? HL_OK
                   : hl_fail_at(err, HL_ERROR_SEMANTIC, item->span,
                                "the value of partition column %s is empty", item->column);
}

HlStatus hl_partition_spec_values(HlStatement *statement, const HlTable *table,
                                  const HlAstPartitionSpec *spec, const char ***values,
                                  HlError *err) {
    *values = HL_NEW_ARRAY(statement->arena, const char *, table->partition_columns.count);
    for (size_t i = 0; i < spec->count; i++) {
        const HlAstPartitionValue *item = &spec->items[i];
        for (size_t j = 0; j < i; j++) {
            if (hl_text_equals(spec->items[j].column, item->column)) {
                return hl_fail_at(err, HL_ERROR_SEMANTIC, item->span,
                                  "partition column %s is given twice", item->column);
            }
        }
        size_t column = 0;
        const char *value = NULL;
        HL_TRY(hl_partition_spec_value(statement, table, item, &column, &value, err));
        (*values)[column] = value;
    }
    return HL_OK;
}

HlStatus hl_partition_check_values(HlStatement *statement, const HlTable *table,
                                   const char *const *values, HlError *err) {
    static const char *const setting = "hive.metastore.partition.name.whitelist.pattern";
    const char *pattern = hl_properties_get(statement->environment.settings, setting, "");
    if (pattern[0] == '\0') {
        return HL_OK;
    }
    HlRegex *regex = hl_regex_new(statement->arena, &statement->environment, 0);
    HL_TRY(hl_regex_compile(
        regex, hl_string(hl_arena_printf(statement->arena, "\\A(?:%s)\\z", pattern)), err));
    for (size_t i = 0; i < table->partition_columns.count; i++) {
        bool matches = false;
        HlString value = hl_string(values[i]);
        HL_TRY(hl_regex_start(regex, &value, statement->arena, err));
        HL_TRY(hl_regex_find(regex, &matches, err));
        if (!matches) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "partition value '%s' does not match %s, which is %s", values[i],
                           setting, pattern);
        }
    }
    return HL_OK;
}
