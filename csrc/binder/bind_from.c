/* The FROM clause: joins, lateral views and subqueries. */
#include "binder/scope.h"

static HlStatus bind_shared_name(HlBinder *binder, const HlRelation *side,
                                 const HlAstExpression *name, const HlExpression **bound,
                                 HlError *err) {
    HlNamedColumnList shown = {0};
    for (size_t i = 0; i < side->columns.count; i++) {
        if (!side->columns.items[i].is_repeat) {
            HL_APPEND(hl_binder_arena(binder), &shown, side->columns.items[i]);
        }
    }
    return hl_bind_plain_expression(binder, &shown, "USING", name, bound, err);
}

/* A star gives one column of each pair, before all others. As in Hive, the two are not coalesced.
 */
static HlStatus bind_using(HlBinder *binder, const HlAstRelation *syntax, const HlRelation sides[2],
                           HlNamedColumnList *columns, HlExpressionList *conditions, HlError *err) {
    size_t shown = syntax->join == HL_JOIN_RIGHT;
    /* The left side keeps its order. */
    columns->items = hl_arena_copy(hl_binder_arena(binder), columns->items,
                                   columns->count * sizeof *columns->items);
    columns->capacity = columns->count;
    for (size_t i = 0; i < syntax->columns.count; i++) {
        HlAstExpression name = {
            .kind = HL_AST_NAME, .span = syntax->span, .name = syntax->columns.items[i]};
        const HlExpression *operands[2];
        for (size_t side = 0; side < 2; side++) {
            HL_TRY(bind_shared_name(binder, &sides[side], &name, &operands[side], err));
        }
        for (size_t position = i; position < columns->count; position++) {
            HlNamedColumn column = columns->items[position];
            columns->items[position].is_repeat |= column.symbol == operands[!shown]->symbol;
            if (column.symbol == operands[shown]->symbol) {
                memmove(&columns->items[i + 1], &columns->items[i], (position - i) * sizeof column);
                columns->items[i] = column;
            }
        }
        HL_APPEND(hl_binder_arena(binder), conditions, NULL);
        HL_TRY(hl_bind_builtin(binder, "=", operands, 2, &conditions->items[i], err));
    }
    return HL_OK;
}

static HlStatus bind_join(HlBinder *binder, const HlAstRelation *syntax, HlRelation *relation,
                          HlError *err) {
    HlRelation sides[2];
    HlExpressionList conditions = {0};
    for (size_t side = 0; side < 2; side++) {
        const HlAstRelation *input = side ? syntax->right : syntax->left;
        if (input->kind == HL_AST_LATERAL_VIEW) {
            return hl_fail_at(
                err, HL_ERROR_SEMANTIC, input->span,
                "JOIN with a LATERAL VIEW is not supported in Hive; put the view in a subquery");
        }
        if (input->kind == HL_AST_PARTITIONED && !input->alias) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, input->span,
                              "a partitioned table function in a join must have an alias");
        }
        HL_TRY(hl_bind_from(binder, input, &sides[side], err));
    }
    /* A chain of joins extends one list. */
    HlNamedColumnList columns = sides[0].columns;
    HL_TRY(hl_columns_append(hl_binder_arena(binder), &columns, &sides[1].columns,
                             syntax->right->span, err));
    if (syntax->columns.count > 0) {
        HL_TRY(bind_using(binder, syntax, sides, &columns, &conditions, err));
    }
    HL_TRY(hl_bind_condition(binder, (HlScope){.clause = "ON", .columns = &columns},
                             syntax->expression, &conditions, err));
    *relation = (HlRelation){
        hl_plan_join(binder->planner, syntax->join, sides[0].plan, sides[1].plan, conditions),
        hl_join_gives_columns(syntax->join, 1) ? columns : sides[0].columns};
    return HL_OK;
}

static HlStatus bind_lateral_view(HlBinder *binder, const HlAstRelation *syntax,
                                  HlRelation *relation, HlError *err) {
    HlRelation input;
    HL_TRY(hl_bind_from(binder, syntax->left, &input, err));
    const HlAstExpression *function = syntax->expression;
    const HlExpression *call = NULL;
    bool is_table = false;
    if (function->kind == HL_AST_CALL) {
        HL_TRY(hl_bind_function(binder,
                                &(HlScope){.clause = "LATERAL VIEW",
                                           .columns = &input.columns,
                                           .column_aliases = syntax->columns},
                                function, &call, &is_table, err));
    }
    if (!is_table) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, function->span,
                          "LATERAL VIEW needs a table function, such as explode");
    }
    HlRelation added = {.plan = input.plan};
    HL_TRY(hl_bind_unnest(binder, call, &syntax->columns, syntax->alias, &added, err));
    added.plan->unnest.is_outer = syntax->join == HL_JOIN_LEFT;
    /* Hive lets a lateral view reuse an alias. */
    *relation = (HlRelation){.plan = added.plan};
    for (size_t i = 0; i < input.columns.count + added.columns.count; i++) {
        HL_APPEND(hl_binder_arena(binder), &relation->columns,
                  i < input.columns.count ? input.columns.items[i]
                                          : added.columns.items[i - input.columns.count]);
    }
    return HL_OK;
}

static HlStatus bind_relation(HlBinder *binder, const HlAstRelation *syntax, HlRelation *relation,
                              HlError *err) {
    switch (syntax->kind) {
    case HL_AST_TABLE:
        return hl_bind_table(binder, syntax, relation, err);
    case HL_AST_JOIN:
        return bind_join(binder, syntax, relation, err);
    case HL_AST_UNIQUE_JOIN:
        return hl_bind_unique_join(binder, syntax, relation, err);
    case HL_AST_PARTITIONED:
        return hl_bind_partitioned(binder, syntax, relation, err);
    case HL_AST_LATERAL_VIEW:
        return bind_lateral_view(binder, syntax, relation, err);
    default:
        HL_TRY(hl_bind_query(binder, syntax->query, relation, err));
        return hl_relation_rename(binder, relation, syntax->alias, &syntax->columns, syntax->span,
                                  err);
    }
}

const HlRelation *hl_binder_find_source(const HlBinder *binder, const HlAstRelation *syntax) {
    HlString key = {(const char *)&syntax, sizeof syntax};
    return binder->depth == 1 ? hl_map_get(&binder->sources, key) : NULL;
}

HlStatus hl_bind_from(HlBinder *binder, const HlAstRelation *syntax, HlRelation *relation,
                      HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    if (!syntax) {
        *relation = (HlRelation){.plan = hl_plan_single_row(binder->planner)};
        return HL_OK;
    }
    /* The branches of a multi-insert have one FROM clause between them. */
    const HlRelation *known = hl_binder_find_source(binder, syntax);
    if (known) {
        *relation = hl_relation_share(binder, known);
        return HL_OK;
    }
    HL_TRY(bind_relation(binder, syntax, relation, err));
    if (binder->depth == 1) {
        HlString key = {hl_arena_copy(arena, &syntax, sizeof syntax), sizeof syntax};
        hl_map_put(&binder->sources, arena, key, hl_arena_copy(arena, relation, sizeof *relation));
    }
    return HL_OK;
}
