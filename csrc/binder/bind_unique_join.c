/* UNIQUEJOIN: a full join of all its tables on one key, which then keeps the keys that every table
 * has, or that a preserved one has. */
#include "binder/scope.h"
#include "types/coercion.h"

/* Gives the relation a column that is true, so that it is NULL only where a join has padded it. */
static const HlExpression *add_presence(HlPlanner *planner, HlRelation *relation) {
    const HlSymbol *presence = hl_symbol_new(planner, "_present", hl_type(HL_BOOLEAN));
    relation->plan = hl_plan_project(planner, relation->plan, &relation->plan->output);
    hl_project_add(planner, relation->plan, presence, hl_expression_boolean(planner->arena, true));
    return hl_expression_column(planner->arena, presence, (HlSpan){0});
}

/* `keys` are those of `joined`, before and after. */
static HlStatus join_on_keys(HlBinder *binder, HlRelation *joined, HlExpressionList *keys,
                             HlPlan *right, const HlExpressionList *right_keys, HlError *err) {
    HlPlanner *planner = binder->planner;
    HlExpressionList conditions = {0};
    for (size_t i = 0; i < keys->count; i++) {
        const HlExpression *pair[] = {keys->items[i], right_keys->items[i]};
        const HlType *type =
            hl_type_common_for_comparison(planner->arena, pair[0]->type, pair[1]->type);
        for (size_t side = 0; type && side < 2; side++) {
            HL_TRY(hl_bind_cast(binder, &pair[side], type, HL_CAST_IMPLICIT, err));
        }
        HL_APPEND(planner->arena, &conditions, NULL);
        HL_TRY(hl_bind_builtin(binder, "=", pair, 2, &conditions.items[i], err));
        HL_TRY(hl_bind_builtin(binder, "coalesce", pair, 2, &keys->items[i], err));
    }
    joined->plan = hl_plan_join(planner, HL_JOIN_FULL, joined->plan, right, conditions);
    return HL_OK;
}

HlStatus hl_bind_unique_join(HlBinder *binder, const HlAstRelation *syntax, HlRelation *relation,
                             HlError *err) {
    HlPlanner *planner = binder->planner;
    HlExpressionList keys = {0};
    HlExpressionList presences = {0};
    HlExpressionList reasons = {0}; /* To keep a row. */
    *relation = (HlRelation){0};
    for (size_t i = 0; i < syntax->sources.count; i++) {
        const HlAstKeyedTable *source = &syntax->sources.items[i];
        HlRelation table;
        HlExpressionList own_keys = {0};
        HL_TRY(hl_bind_table(binder, source->table, &table, err));
        HL_TRY(hl_bind_expressions(binder,
                                   &(HlScope){.clause = "UNIQUEJOIN", .columns = &table.columns},
                                   &source->keys, &own_keys, err));
        HL_TRY(hl_columns_append(planner->arena, &relation->columns, &table.columns,
                                 source->table->span, err));
        HL_APPEND(planner->arena, &presences, add_presence(planner, &table));
        if (source->is_preserved) {
            HL_APPEND(planner->arena, &reasons, presences.items[i]);
        }
        if (i == 0) {
            relation->plan = table.plan;
            keys = own_keys;
        } else if (own_keys.count != keys.count) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, source->table->span,
                              "the tables of a UNIQUEJOIN need the same number of keys");
        } else {
            HL_TRY(join_on_keys(binder, relation, &keys, table.plan, &own_keys, err));
        }
    }
    HlExpressionList conditions = presences;
    if (reasons.count > 0) {
        /* A key that every table has is one that a preserved table has. */
        conditions = (HlExpressionList){0};
        HL_APPEND(planner->arena, &conditions,
                  hl_builtin_call(planner, "coalesce", reasons.items, reasons.count));
    }
    relation->plan = hl_plan_filter(planner, relation->plan, conditions);
    return HL_OK;
}
