/* The FROM clause. */
#include "binder/scope.h"

static void add_scan_column(HlBinder *binder, HlRelation *relation, HlNamedColumn column,
                            const HlType *type) {
    HlArena *arena = hl_binder_arena(binder);
    column.symbol = hl_symbol_new(binder->planner, column.name, type);
    HL_APPEND(arena, &relation->plan->scan.columns, {column.symbol, relation->columns.count});
    HL_APPEND(arena, &relation->plan->output, column.symbol);
    HL_APPEND(arena, &relation->columns, column);
}

HlRelation hl_bind_scan(HlBinder *binder, const HlTable *table, const char *alias) {
    HlRelation relation = {.plan = hl_plan_new(binder->planner, HL_PLAN_SCAN, NULL)};
    relation.plan->scan.table = table;
    const HlColumnDefinitionList *lists[] = {&table->columns, &table->partition_columns};
    for (size_t list = 0; list < HL_COUNT_OF(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            add_scan_column(binder, &relation,
                            (HlNamedColumn){.table = alias, .name = lists[list]->items[i].name},
                            lists[list]->items[i].type);
        }
    }
    add_scan_column(binder, &relation,
                    (HlNamedColumn){.table = alias, .name = "input__file__name", .is_hidden = true},
                    hl_type(HL_STRING));
    return relation;
}

static HlStatus bind_table(HlBinder *binder, const HlAstRelation *syntax, HlRelation *relation,
                           HlError *err) {
    HlTable *table = NULL;
    HL_TRY(hl_catalog_get_table(binder->catalog, hl_binder_arena(binder), binder->database,
                                syntax->table, &table, err));
    *relation = hl_bind_scan(binder, table, syntax->alias ? syntax->alias : table->name);
    return HL_OK;
}

static HlStatus bind_derived(HlBinder *binder, const HlAstRelation *syntax, HlRelation *relation,
                             HlError *err) {
    HL_TRY(hl_bind_query(binder, syntax->query, relation, err));
    if (syntax->columns.count > relation->columns.count) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span,
                          "%s is given %zu column names, but has %zu columns", syntax->alias,
                          syntax->columns.count, relation->columns.count);
    }
    for (size_t i = 0; i < relation->columns.count; i++) {
        relation->columns.items[i].table = syntax->alias;
        if (i < syntax->columns.count) {
            relation->columns.items[i].name = syntax->columns.items[i];
        }
    }
    return HL_OK;
}

HlStatus hl_bind_from(HlBinder *binder, const HlAstRelation *syntax, HlRelation *relation,
                      HlError *err) {
    if (!syntax) {
        *relation = (HlRelation){.plan = hl_plan_new(binder->planner, HL_PLAN_VALUES, NULL)};
        HL_APPEND(hl_binder_arena(binder), &relation->plan->rows, {0});
        return HL_OK;
    }
    if (syntax->kind == HL_AST_TABLE && syntax->sample.kind == HL_SAMPLE_NONE) {
        return bind_table(binder, syntax, relation, err);
    }
    if (syntax->kind == HL_AST_DERIVED) {
        return bind_derived(binder, syntax, relation, err);
    }
    return hl_fail_at(err, HL_ERROR_UNSUPPORTED, syntax->span,
                      "hivelite does not support joins, lateral views or samples");
}
