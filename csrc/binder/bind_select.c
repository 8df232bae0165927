#include "binder/block.h"

static void add_item(HlBlock *block, const HlExpression *value, const char *name,
                     const char *label) {
    HlArena *arena = hl_binder_arena(block->binder);
    HL_APPEND(arena, &block->items.values, value);
    HL_APPEND(arena, &block->items.names, name);
    HL_APPEND(arena, &block->labels, label);
}

static HlStatus bind_star(HlBlock *block, const HlScope *scope, const HlAstExpression *star,
                          HlError *err) {
    HlArena *arena = hl_binder_arena(block->binder);
    bool qualifies =
        hl_binder_setting(block->binder, "hive.resultset.use.unique.column.names", true);
    HlNamedColumnList columns = {0};
    HL_TRY(hl_expand_star(block->binder, scope, star, &columns, err));
    for (size_t i = 0; i < columns.count; i++) {
        const HlNamedColumn *column = &columns.items[i];
        const char *label = qualifies && column->table
                                ? hl_arena_printf(arena, "%s.%s", column->table, column->name)
                                : column->name;
        add_item(block, hl_expression_column(arena, column->symbol, star->span), column->name,
                 label);
    }
    return HL_OK;
}

static HlStatus bind_items(HlBlock *block, HlError *err) {
    const HlAstSelect *select = block->query->select;
    HlScope scope = {
        .clause = "SELECT", .columns = &block->input.columns, .aggregates = &block->aggregates};
    for (size_t i = 0; i < select->items.count; i++) {
        const HlAstSelectItem *item = &select->items.items[i];
        const HlAstExpression *syntax = item->expression;
        if (syntax->kind == HL_AST_STAR) {
            HL_TRY(bind_star(block, &scope, syntax, err));
            continue;
        }
        if (item->aliases.count > 1) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span,
                              "only a table function can have several aliases");
        }
        const HlExpression *value = NULL;
        HL_TRY(hl_bind_expression(block->binder, &scope, syntax, &value, err));
        bool has_name = syntax->kind == HL_AST_NAME || syntax->kind == HL_AST_FIELD;
        const char *name = has_name ? syntax->name
                                    : hl_arena_printf(hl_binder_arena(block->binder), "_c%zu", i);
        name = item->aliases.count ? item->aliases.items[0] : name;
        add_item(block, value, name, name);
    }
    return HL_OK;
}

HlStatus hl_block_item_at(const HlBlock *block, const HlAstExpression *syntax, const char *setting,
                          bool fallback, const HlExpression **item, HlError *err) {
    int64_t position = 0;
    *item = NULL;
    if (syntax->kind != HL_AST_NUMBER || memchr(syntax->text.data, '.', syntax->text.length) ||
        !hl_parse_integer(syntax->text, &position)) {
        return HL_OK;
    }
    if (!hl_binder_setting(block->binder, setting, fallback) &&
        !hl_binder_setting(block->binder, "hive.groupby.orderby.position.alias", false)) {
        return HL_OK;
    }
    if (position < 1 || (size_t)position > block->items.values.count) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span,
                          "the select list has no position %.*s", HL_STRING_ARGS(syntax->text));
    }
    *item = block->items.values.items[position - 1];
    return HL_OK;
}

HlStatus hl_bind_select(HlBinder *binder, const HlAstQuery *query, HlRelation *relation,
                        HlError *err) {
    const HlAstSelect *select = query->select;
    if (select->transform || select->qualify || select->grouping != HL_GROUP_PLAIN) {
        return hl_fail_at(err, HL_ERROR_UNSUPPORTED, query->span,
                          "hivelite does not support TRANSFORM, QUALIFY or grouping sets");
    }
    HlBlock block = {.binder = binder, .query = query};
    HL_TRY(hl_bind_from(binder, select->from, &block.input, err));

    HlExpressionList where = {0};
    if (select->where) {
        HL_TRY(hl_bind_condition(binder,
                                 &(HlScope){.clause = "WHERE", .columns = &block.input.columns},
                                 select->where, &where, err));
    }
    HL_TRY(bind_items(&block, err));
    HL_TRY(hl_block_bind_group_keys(&block, err));
    if (select->having) {
        HL_TRY(hl_bind_condition(
            binder, &(HlScope){"HAVING", &block.input.columns, &block.items, &block.aggregates},
            select->having, &block.having, err));
    }
    HL_TRY(hl_block_bind_sort_keys(&block, err));

    block.plan = hl_plan_filter(binder->planner, block.input.plan, where);
    if (select->has_group_by || block.aggregates.count > 0) {
        HL_TRY(hl_block_plan_aggregation(&block, err));
    } else if (select->having) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, select->having->span,
                          "HAVING needs GROUP BY or an aggregate");
    }
    block.plan = hl_plan_filter(binder->planner, block.plan, block.having);
    return hl_block_plan_output(&block, relation, err);
}
