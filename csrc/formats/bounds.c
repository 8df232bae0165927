#include "formats/bounds.h"

#include <math.h>

#include "functions/cast.h"
#include "plan/plan.h"
#include "vector/compare.h"
#include "vector/text.h"

enum { MAX_DEPTH = 16 };

/* Statistics compare with a bound only if the file's column is of the same kind. Null if none can.
 */
static const char *kind_of(const HlType *type, HlArena *arena) {
    if (hl_type_is_integer(type)) {
        return "integer";
    }
    if (type->kind == HL_DECIMAL) {
        return hl_arena_printf(arena, "decimal %d", type->scale);
    }
    if (type->kind == HL_VARCHAR) {
        return hl_arena_printf(arena, "varchar %d", type->precision);
    }
    bool is_ordered = hl_type_is_floating(type) || type->kind == HL_STRING ||
                      type->kind == HL_DATE || type->kind == HL_TIMESTAMP;
    return is_ordered ? hl_type_kind_name(type->kind) : NULL;
}

static void write_end(HlCell value, bool is_wanted, HlBuffer *out) {
    HlTypeKind kind = value.vector->type->kind;
    if (!is_wanted) {
        hl_buffer_append_text(out, ",null");
    } else if (kind == HL_DATE || kind == HL_TIMESTAMP) {
        hl_buffer_printf(
            out, ",\"%lld\"",
            (long long)(kind == HL_DATE ? hl_cell_integer(value) : hl_cell_time(value).seconds));
    } else if (hl_type_is_floating(value.vector->type)) {
        char text[HL_SCALAR_TEXT_SIZE];
        hl_buffer_printf(out, ",\"%.*s\"",
                         (int)hl_format_double(hl_cell_double(value), false, text), text);
    } else {
        HlBuffer text = {.arena = out->arena};
        hl_cell_write_text(value, &text);
        hl_buffer_append_byte(out, ',');
        hl_json_write_string((HlString){text.data, text.length}, out);
    }
}

static size_t column_of(const HlFileSchema *schema, const HlExpression *expression) {
    for (size_t i = 0; expression->kind == HL_EXPRESSION_COLUMN && i < schema->scan->columns.count;
         i++) {
        HlScanColumn column = schema->scan->columns.items[i];
        if (column.symbol == expression->symbol && column.position < schema->columns.count &&
            hl_type_equals(expression->type, schema->columns.items[column.position].type)) {
            return column.position;
        }
    }
    return HL_NOT_FOUND;
}

/* False, with nothing written, if the condition is no comparison of a column with constants. */
static bool write_bound(const HlFileSchema *schema, const HlExpression *condition, HlBuffer *out) {
    unsigned flags = condition->kind == HL_EXPRESSION_CALL ? condition->binding->flags : 0;
    bool has_low = flags & HL_FUNCTION_AT_LEAST;
    bool has_high = flags & HL_FUNCTION_AT_MOST;
    if (!has_low && !has_high) {
        return false;
    }
    const HlExpressionList *arguments = &condition->arguments;
    bool is_flipped = arguments->count == 2 && arguments->items[0]->kind == HL_EXPRESSION_CONSTANT;
    const HlExpression *subject = arguments->items[is_flipped];
    const HlExpression *stored = subject;
    while (stored->kind == HL_EXPRESSION_CALL && hl_cast_is_exact(stored->binding)) {
        stored = stored->arguments.items[0];
    }
    size_t column = column_of(schema, stored);
    const char *kind = kind_of(stored->type, out->arena);
    HlCell low = {0};
    HlCell high = {0};
    for (size_t i = 0; i < arguments->count; i++) {
        const HlExpression *argument = arguments->items[i];
        if (argument == subject) {
            continue;
        }
        HlCell value = {&argument->constant, 0};
        if (argument->kind != HL_EXPRESSION_CONSTANT || hl_cell_is_null(value) ||
            argument->type->layout != subject->type->layout ||
            (hl_type_is_floating(argument->type) && isnan(hl_cell_double(value)))) {
            return false;
        }
        low = !low.vector || hl_cell_compare(value, low) < 0 ? value : low;
        high = !high.vector || hl_cell_compare(value, high) > 0 ? value : high;
    }
    bool wants_high = is_flipped ? has_low : has_high;
    /* NaN is greater than any number, and statistics leave it out. */
    if (column == HL_NOT_FOUND || !kind || !low.vector ||
        (!wants_high && hl_type_is_floating(subject->type))) {
        return false;
    }
    hl_buffer_printf(out, "[%zu,\"%s\"", column, kind);
    write_end(low, is_flipped ? has_high : has_low, out);
    write_end(high, wants_high, out);
    hl_buffer_append_byte(out, ']');
    return true;
}

static void write_group(const HlFileSchema *schema, const HlExpressionList *conditions, bool is_any,
                        size_t depth, HlBuffer *out) {
    hl_buffer_append_text(out, is_any ? "{\"any\":[" : "{\"all\":[");
    for (size_t i = 0; i < conditions->count; i++) {
        const HlExpression *condition = conditions->items[i];
        bool is_or = hl_expression_has_form(condition, HL_FORM_OR);
        hl_buffer_append(out, ",", i > 0);
        if ((is_or || hl_expression_has_form(condition, HL_FORM_AND)) && depth < MAX_DEPTH) {
            write_group(schema, &condition->arguments, is_or, depth + 1, out);
        } else if (!write_bound(schema, condition, out)) {
            hl_buffer_append_text(out, "null");
        }
    }
    hl_buffer_append_text(out, "]}");
}

void hl_bounds_write_json(const HlFileSchema *schema, HlBuffer *out) {
    write_group(schema, schema->scan ? &schema->scan->conditions : &(HlExpressionList){0}, false, 0,
                out);
}
