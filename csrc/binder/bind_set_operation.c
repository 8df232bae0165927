/* UNION, INTERSECT and EXCEPT. */
#include "binder/scope.h"
#include "types/coercion.h"

/* Unlike CASE, a set operation does not turn a number or a date into text. */
static bool are_of_one_group(const HlType *left, const HlType *right) {
    if (left->kind == HL_VOID || right->kind == HL_VOID) {
        return true;
    }
    bool same = left->kind == right->kind && left->child_count == right->child_count;
    for (size_t i = 0; same && i < left->child_count; i++) {
        same = are_of_one_group(left->children[i], right->children[i]);
    }
    return same || (hl_type_is_numeric(left) && hl_type_is_numeric(right)) ||
           (hl_type_is_text(left) && hl_type_is_text(right)) ||
           (hl_type_is_datetime(left) && hl_type_is_datetime(right));
}

static bool is_null_beside_nested(const HlType *left, const HlType *right) {
    return (left->kind == HL_VOID && hl_type_is_nested(right)) ||
           (right->kind == HL_VOID && hl_type_is_nested(left));
}

static HlStatus find_types(HlBinder *binder, const HlAstQuery *query, const HlRelation *operands,
                           HlTypeList *types, HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    for (size_t column = 0; column < operands[0].columns.count; column++) {
        HL_APPEND(arena, types, hl_type(HL_VOID));
    }
    for (size_t i = 0; i < query->operands.count; i++) {
        const HlNamedColumnList *columns = &operands[i].columns;
        HlSpan span = query->operands.items[i]->span;
        if (columns->count != types->count) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, span,
                              "Schema of both sides of setop should match: this side has %zu "
                              "columns, and the first %zu",
                              columns->count, types->count);
        }
        for (size_t column = 0; column < types->count; column++) {
            const HlType *known = types->items[column];
            const HlType *type = columns->items[column].symbol->type;
            /* A function whose type is yet to be learnt passes for a NULL. */
            if (i > 0 && is_null_beside_nested(known, type) && !binder->planner->has_untyped_call) {
                HL_TRY(hl_binder_refuse(
                    binder, span,
                    hl_arena_printf(arena,
                                    "Schema of both sides of setop should match: column %s needs "
                                    "CAST(NULL AS %s)",
                                    operands[0].columns.items[column].name,
                                    hl_type_name(arena, type->kind == HL_VOID ? known : type)),
                    err));
            }
            types->items[column] =
                are_of_one_group(known, type) ? hl_type_common(arena, known, type) : NULL;
            if (!types->items[column]) {
                return hl_fail_at(err, HL_ERROR_SEMANTIC, span,
                                  "Schema of both sides of setop should match: column %s is %s on "
                                  "the first side and %s on this one",
                                  operands[0].columns.items[column].name,
                                  hl_type_name(arena, known), hl_type_name(arena, type));
            }
        }
    }
    return HL_OK;
}

/* Makes an operand's plan give `symbols`, or new symbols of the same types. */
static HlStatus convert(HlBinder *binder, HlRelation *operand, const HlSymbolList *symbols,
                        bool renames, HlError *err) {
    HlPlanner *planner = binder->planner;
    operand->plan = hl_plan_project(planner, operand->plan, NULL);
    for (size_t i = 0; i < symbols->count; i++) {
        const HlSymbol *symbol = symbols->items[i];
        const HlExpression *value =
            hl_expression_column(planner->arena, operand->columns.items[i].symbol, (HlSpan){0});
        HL_TRY(hl_bind_cast(binder, &value, symbol->type, HL_CAST_EXPLICIT, err));
        hl_project_add(planner, operand->plan,
                       renames ? hl_symbol_new(planner, symbol->name, symbol->type) : symbol,
                       value);
    }
    return HL_OK;
}

/* With ALL, equal rows are numbered, so that the nth on one side meets the nth on the other. */
static HlStatus compare_sides(HlBinder *binder, const HlAstQuery *query, HlPlan **left,
                              HlPlan *right, HlError *err) {
    HlPlanner *planner = binder->planner;
    HlSymbolList columns = (*left)->output;
    HlExpressionList conditions = {0};
    if (query->all) {
        *left = hl_plan_row_numbers(planner, *left, columns, (HlSortKeyList){0});
        right = hl_plan_row_numbers(planner, right, right->output, (HlSortKeyList){0});
    }
    HL_TRY(hl_bind_sameness(binder, hl_expressions_of(planner->arena, &(*left)->output),
                            &right->output, &conditions, err));
    *left = hl_plan_project(
        planner,
        hl_plan_join(planner, query->kind == HL_AST_INTERSECT ? HL_JOIN_SEMI : HL_JOIN_ANTI, *left,
                     right, conditions),
        &columns);
    return HL_OK;
}

HlStatus hl_bind_set_operation(HlBinder *binder, const HlAstQuery *query, HlRelation *relation,
                               HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    HlRelation *operands = HL_NEW_ARRAY(arena, HlRelation, query->operands.count);
    for (size_t i = 0; i < query->operands.count; i++) {
        HL_TRY(hl_bind_query(binder, query->operands.items[i], &operands[i], err));
    }
    HlTypeList types = {0};
    HL_TRY(find_types(binder, query, operands, &types, err));
    *relation = (HlRelation){.plan = hl_plan_new(binder->planner, HL_PLAN_UNION, NULL)};
    for (size_t i = 0; i < types.count; i++) {
        hl_relation_add_column(binder, relation, NULL, operands[0].columns.items[i].name,
                               types.items[i]);
    }
    HlSymbolList symbols = hl_symbols_join(arena, &relation->plan->output, NULL);
    for (size_t i = 0; i < query->operands.count; i++) {
        HL_TRY(convert(binder, &operands[i], &symbols, i > 0 && query->kind != HL_AST_UNION, err));
        if (query->kind == HL_AST_UNION) {
            HL_APPEND(arena, &relation->plan->inputs, operands[i].plan);
        } else if (i == 0) {
            relation->plan = operands[0].plan;
        } else {
            HL_TRY(compare_sides(binder, query, &relation->plan, operands[i].plan, err));
        }
    }
    if (!query->all) {
        relation->plan =
            hl_plan_aggregate(binder->planner, relation->plan, symbols, (HlAggregateCallList){0});
    }
    return HL_OK;
}
