/* Designs a join, and builds its table. exec/join has the rest. */
#include "exec/join/join.h"

#include "exec/operators/operators.h"

static bool add_key(HlArena *arena, HlHashJoin *join, const HlExpression *condition) {
    const HlExpression *operands[2];
    if (!hl_expression_equates(condition, &join->inputs[0], &join->inputs[1], operands)) {
        return false;
    }
    HL_APPEND(arena, &join->keys[0], operands[0]);
    HL_APPEND(arena, &join->keys[1], operands[1]);
    HL_APPEND(arena, &join->design->is_null_safe,
              condition->binding->flags & HL_FUNCTION_SEES_NULLS);
    return true;
}

/* A key is computed for every row, so a pinned one must have no condition before it. */
static void choose_keys(HlArena *arena, HlHashJoin *join) {
    HlJoinDesign *design = join->design;
    const HlJoin *node = &design->plan->join;
    for (size_t i = 0; i < node->conditions.count; i++) {
        const HlExpression *condition = node->conditions.items[i];
        if ((i > 0 && hl_expression_is_pinned(condition)) || !add_key(arena, join, condition)) {
            HL_APPEND(arena, &design->residue, condition);
        }
    }
    design->has_test_as_key = node->test && node->conditions.count == 0 &&
                              add_key(arena, join, node->test);
    design->test = design->has_test_as_key ? NULL : node->test;
}

static void choose_columns(HlArena *arena, const HlHashJoin *join) {
    HlJoinDesign *design = join->design;
    HlSymbolList read = hl_symbols_join(arena, &design->plan->output, NULL);
    for (size_t i = 0; i < design->residue.count; i++) {
        hl_expression_collect_symbols(arena, design->residue.items[i], &read);
    }
    if (design->test) {
        hl_expression_collect_symbols(arena, design->test, &read);
    }
    design->kept[0] = join->inputs[0];
    for (size_t i = 0; i < join->inputs[1].count; i++) {
        if (hl_symbols_find(&read, join->inputs[1].items[i]) != HL_NOT_FOUND) {
            HL_APPEND(arena, &design->kept[1], join->inputs[1].items[i]);
        }
    }
    design->pair_symbols = hl_symbols_join(arena, &design->kept[0], &design->kept[1]);
    HL_APPEND(arena, &design->pair_symbols, design->plan->join.mark);
    design->output_positions =
        hl_symbols_positions(arena, &design->plan->output, &design->pair_symbols);
}

static HlTypeList with_key_types(HlArena *arena, const HlHashJoin *join, HlTypeList types) {
    for (size_t i = 0; i < join->keys[0].count; i++) {
        HL_APPEND(arena, &types, join->keys[0].items[i]->type);
    }
    return types;
}

static HlStatus choose_layouts(HlArena *arena, const HlHashJoin *join, HlError *err) {
    HlJoinDesign *design = join->design;
    design->key_layout =
        hl_record_layout_new(arena, with_key_types(arena, join, (HlTypeList){0}), true);
    design->row_layout =
        hl_record_layout_new(arena, hl_symbols_types(arena, &design->kept[1]), false);
    for (size_t side = 0; side < 2; side++) {
        design->spill_layouts[side] = hl_record_layout_new(
            arena, with_key_types(arena, join, hl_symbols_types(arena, &design->kept[side])),
            false);
    }
    HlBatch nulls = hl_batch_new(arena, design->kept[1].count, 1);
    for (size_t i = 0; i < nulls.column_count; i++) {
        nulls.columns[i] = hl_vector_null(arena, design->kept[1].items[i]->type);
    }
    return hl_records_encode(design->row_layout, nulls.columns, 1, arena, &design->null_record,
                             err);
}

static HlStatus join_prepare(const HlOperator *self, HlPipeline *pipeline, HlError *err) {
    HlExecution *execution = pipeline->execution;
    const HlPlan *plan = self->plan;
    HlJoinKind kind = plan->join.kind;
    HlHashJoin *join = self->shared;
    *join = (HlHashJoin){.design = HL_NEW(execution->arena, HlJoinDesign),
                         .inputs = {plan->inputs.items[0]->output, plan->inputs.items[1]->output}};
    *join->design = (HlJoinDesign){
        .plan = plan,
        .gives_pairs = hl_join_gives_columns(kind, 0) && hl_join_gives_columns(kind, 1),
        .gives_left_alone = hl_join_keeps_unmatched(kind, 0) || kind == HL_JOIN_SEMI,
        .gives_right_alone = hl_join_keeps_unmatched(kind, 1) || kind == HL_JOIN_RIGHT_SEMI};
    choose_keys(execution->arena, join);
    choose_columns(execution->arena, join);
    HL_TRY(choose_layouts(execution->arena, join, err));

    HlPipeline right;
    HL_TRY(hl_pipeline_build(execution, plan->inputs.items[1], &right, err));
    for (size_t i = 0; i < join->keys[1].count; i++) {
        hl_pipeline_accommodate(&right, join->keys[1].items[i]->flags);
    }
    HL_TRY(hl_join_collect(join, &right, err));
    hl_join_filter_scans(join, execution);
    HL_TRY(hl_join_link(join, execution, err));
    HL_TRY(hl_pipeline_build(execution, plan->inputs.items[0], pipeline, err));
    if (join->spills[1].count > 0) {
        return hl_join_by_partitions(join, pipeline, err);
    }
    hl_join_probe(join, pipeline);
    return HL_OK;
}

const HlOperatorDef hl_join_operator = {.shared_size = sizeof(HlHashJoin), .prepare = join_prepare};
