/* Whole queries. */
#include "binder/scope.h"
#include "binder/size_limits.h"
#include "types/coercion.h"

enum { MAX_QUERY_DEPTH = 500 };

static HlStatus fail_on_count(HlSpan span, size_t wanted, size_t given, HlError *err) {
    return hl_fail_at(err, HL_ERROR_SEMANTIC, span, "expected %zu columns, but there are %zu",
                      wanted, given);
}

/* Hive stores a VALUES item by way of its text, so 300 in a TINYINT is NULL and does not wrap. */
static HlStatus convert_value(HlBinder *binder, const HlExpression **value, const HlType *type,
                              HlError *err) {
    if (hl_type_is_integer((*value)->type) && hl_type_is_integer(type) &&
        (*value)->type->kind > type->kind) {
        HL_TRY(hl_bind_cast(binder, value, hl_type(HL_STRING), HL_CAST_IMPLICIT, err));
    }
    return hl_bind_cast(binder, value, type, HL_CAST_EXPLICIT, err);
}

static HlStatus find_value_types(HlArena *arena, const HlAstQuery *query, const HlPlan *values,
                                 HlTypeList *types, HlError *err) {
    for (size_t column = 0; column < values->rows.items[0].count; column++) {
        const HlType *type = hl_type(HL_VOID);
        for (size_t row = 0; row < values->rows.count; row++) {
            type = hl_type_common(arena, type, values->rows.items[row].items[column]->type);
            if (!type) {
                return hl_fail_at(err, HL_ERROR_SEMANTIC,
                                  query->rows.items[row].items[column]->span,
                                  "this value has no type in common with those above it");
            }
        }
        HL_APPEND(arena, types, type);
    }
    return HL_OK;
}

static HlStatus bind_values(HlBinder *binder, const HlAstQuery *query, const HlTypeList *wanted,
                            HlRelation *relation, HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    HlPlan *values = hl_plan_new(binder->planner, HL_PLAN_VALUES, NULL);
    size_t width = wanted ? wanted->count : query->rows.items[0].count;
    for (size_t row = 0; row < query->rows.count; row++) {
        const HlAstExpressionList *items = &query->rows.items[row];
        if (items->count != width) {
            return fail_on_count(items->items[0]->span, width, items->count, err);
        }
        HL_APPEND(arena, &values->rows,
                  {HL_NEW_ARRAY(arena, const HlExpression *, width), width, width});
        for (size_t i = 0; i < width; i++) {
            HL_TRY(hl_bind_plain_expression(binder, &(HlNamedColumnList){0}, "VALUES",
                                            items->items[i], &values->rows.items[row].items[i],
                                            err));
        }
    }
    HlTypeList types = wanted ? *wanted : (HlTypeList){0};
    if (!wanted) {
        HL_TRY(find_value_types(arena, query, values, &types, err));
    }
    *relation = (HlRelation){.plan = values};
    for (size_t i = 0; i < width; i++) {
        for (size_t row = 0; row < values->rows.count; row++) {
            if (convert_value(binder, &values->rows.items[row].items[i], types.items[i], err) !=
                HL_OK) {
                return hl_error_locate(err, query->rows.items[row].items[i]->span);
            }
        }
        const char *name = i < query->row_names.count ? query->row_names.items[i]
                                                      : hl_arena_printf(arena, "col%zu", i + 1);
        hl_relation_add_column(binder, relation, NULL, name, types.items[i]);
    }
    return HL_OK;
}

static HlStatus bind_body(HlBinder *binder, const HlAstQuery *query, HlRelation *relation,
                          HlError *err) {
    HL_TRY(hl_binder_add_ctes(binder, &query->ctes, err));
    if (query->kind == HL_AST_SELECT) {
        return hl_bind_select(binder, query, relation, err);
    }
    HL_TRY(query->kind == HL_AST_VALUES ? bind_values(binder, query, NULL, relation, err)
                                        : hl_bind_set_operation(binder, query, relation, err));
    return hl_bind_final_clauses(binder, query, relation, err);
}

HlStatus hl_bind_query(HlBinder *binder, const HlAstQuery *query, HlRelation *relation,
                       HlError *err) {
    if (binder->depth == MAX_QUERY_DEPTH) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, query->span,
                          "queries and views nest more deeply than the limit of %d levels",
                          MAX_QUERY_DEPTH);
    }
    HL_TRY(hl_check_growth(binder->planner, err));
    struct HlCteScope *ctes = binder->ctes;
    binder->depth++;
    HlStatus status = bind_body(binder, query, relation, err);
    binder->depth--;
    binder->ctes = ctes;
    return status == HL_OK && binder->depth == 0
               ? hl_check_plan_size(hl_binder_arena(binder), relation->plan, err)
               : status;
}

HlStatus hl_bind_query_as(HlBinder *binder, const HlAstQuery *query, const HlTypeList *types,
                          HlRelation *relation, HlError *err) {
    if (query->kind == HL_AST_VALUES && query->order_by.count == 0 && !query->has_limit) {
        return bind_values(binder, query, types, relation, err);
    }
    HL_TRY(hl_bind_query(binder, query, relation, err));
    if (relation->columns.count != types->count) {
        return fail_on_count(query->span, types->count, relation->columns.count, err);
    }
    relation->plan = hl_plan_project(binder->planner, relation->plan, NULL);
    for (size_t i = 0; i < types->count; i++) {
        HlNamedColumn *column = &relation->columns.items[i];
        const HlExpression *value =
            hl_expression_column(hl_binder_arena(binder), column->symbol, query->span);
        if (hl_bind_cast(binder, &value, types->items[i], HL_CAST_EXPLICIT, err) != HL_OK) {
            return hl_error_append(err, " for column %zu", i + 1);
        }
        column->symbol = hl_symbol_new(binder->planner, column->name, value->type);
        hl_project_add(binder->planner, relation->plan, column->symbol, value);
    }
    return HL_OK;
}
