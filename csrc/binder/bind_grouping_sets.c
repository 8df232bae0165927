/* GROUPING SETS, ROLLUP and CUBE: each row is repeated for each set, with NULL for the keys that
 * the set lacks, and the set's number becomes one more key. */
#include "binder/block.h"
#include "functions/partial.h"
#include "plan/aggregate_steps.h"

enum { MAX_KEY_COUNT = 64, MAX_SET_COUNT = 1 << 16, MIN_MERGED_SETS = 4, MAX_MERGED_SETS = 64 };

/* Each has a bit for every key that it lacks. The last key has bit 0. */
typedef HL_LIST(uint64_t) Sets;

HlStatus hl_bind_grouping(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                          const HlExpression **bound, HlError *err) {
    if (!scope->aggregation) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span, "grouping is not allowed in %s",
                          scope->clause);
    }
    HlPendingGrouping grouping = {.span = syntax->span};
    HL_TRY(hl_bind_expressions(binder, &(HlScope){.clause = "grouping", .columns = scope->columns},
                               &syntax->arguments, &grouping.keys, err));
    for (size_t i = 0; i < scope->aggregation->groupings.count && !grouping.result; i++) {
        const HlPendingGrouping *known = &scope->aggregation->groupings.items[i];
        bool is_same = known->keys.count == grouping.keys.count;
        for (size_t key = 0; is_same && key < known->keys.count; key++) {
            is_same = hl_expression_equals(known->keys.items[key], grouping.keys.items[key]);
        }
        grouping.result = is_same ? known->result : NULL;
    }
    if (!grouping.result) {
        grouping.result = hl_symbol_new(binder->planner, "grouping", hl_type(HL_BIGINT));
        HL_APPEND(hl_binder_arena(binder), &scope->aggregation->groupings, grouping);
    }
    *bound = hl_expression_column(hl_binder_arena(binder), grouping.result, syntax->span);
    return HL_OK;
}

static uint64_t low_bits(size_t count) { return count < 64 ? (1ULL << count) - 1 : UINT64_MAX; }

static bool lacks(uint64_t set, size_t key, size_t key_count) {
    return (set >> (key_count - 1 - key)) & 1;
}

static HlStatus bind_listed_set(HlBlock *block, const HlAstExpressionList *keys, uint64_t *set,
                                HlError *err) {
    size_t key_count = block->group_keys.count;
    *set = low_bits(key_count);
    for (size_t i = 0; i < keys->count; i++) {
        size_t position = 0;
        HL_TRY(hl_block_bind_group_key(block, keys->items[i], &position, err));
        if (position >= key_count) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, keys->items[i]->span,
                              "Grouping sets expression is not in GROUP BY key");
        }
        *set &= ~(1ULL << (key_count - 1 - position));
    }
    return HL_OK;
}

static HlStatus bind_sets(HlBlock *block, Sets *sets, HlError *err) {
    HlArena *arena = hl_binder_arena(block->binder);
    const HlAstSelect *select = block->query->select;
    size_t key_count = block->group_keys.count;
    if (key_count > MAX_KEY_COUNT ||
        (select->grouping == HL_GROUP_CUBE && low_bits(key_count) >= MAX_SET_COUNT)) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, block->query->span,
                          "grouping sets are limited to %d keys and %d sets", MAX_KEY_COUNT,
                          MAX_SET_COUNT);
    }
    for (size_t i = 0; select->grouping == HL_GROUP_ROLLUP && i <= key_count; i++) {
        HL_APPEND(arena, sets, low_bits(i));
    }
    for (size_t i = 0; select->grouping == HL_GROUP_CUBE && i <= low_bits(key_count); i++) {
        HL_APPEND(arena, sets, i);
    }
    for (size_t i = 0; i < select->grouping_sets.count; i++) {
        uint64_t set = 0;
        HL_TRY(bind_listed_set(block, &select->grouping_sets.items[i], &set, err));
        bool is_new = true; /* Hive counts a repeated set once. */
        for (size_t known = 0; known < sets->count; known++) {
            is_new &= sets->items[known] != set;
        }
        if (is_new) {
            HL_APPEND(arena, sets, set);
        }
    }
    return sets->count == 1 && sets->items[0] == low_bits(key_count)
               ? hl_fail_at(err, HL_ERROR_SEMANTIC, block->query->span,
                            "Empty grouping sets not allowed")
               : HL_OK;
}

static HlStatus grouping_in(const HlBlock *block, const HlPendingGrouping *grouping, uint64_t set,
                            uint64_t *value, HlError *err) {
    *value = grouping->keys.count > 0 ? 0 : set;
    for (size_t i = 0; i < grouping->keys.count; i++) {
        size_t key = hl_expressions_find(&block->group_keys, grouping->keys.items[i]);
        if (key == HL_NOT_FOUND) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, grouping->span,
                              "Expression in GROUPING function not present in GROUP BY");
        }
        *value = (*value << 1) | lacks(set, key, block->group_keys.count);
    }
    return HL_OK;
}

HlStatus hl_block_plan_plain_groupings(HlBlock *block, HlError *err) {
    HlPlanner *planner = block->binder->planner;
    for (size_t i = 0; i < block->aggregation.groupings.count; i++) {
        const HlPendingGrouping *grouping = &block->aggregation.groupings.items[i];
        uint64_t zero = 0;
        if (grouping->keys.count == 0) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, grouping->span,
                              "GROUPING__ID needs GROUPING SETS, ROLLUP or CUBE");
        }
        HL_TRY(grouping_in(block, grouping, 0, &zero, err));
        block->plan = hl_plan_project(planner, block->plan, &block->plan->output);
        hl_project_add(planner, block->plan, grouping->result,
                       hl_expression_integer(planner->arena, HL_BIGINT, 0));
    }
    return HL_OK;
}

/* The values, in one set, of the written keys, the set's number and the groupings. */
static HlStatus keys_in(const HlBlock *block, const HlSymbolList *written, uint64_t set,
                        HlExpressionList *values, HlError *err) {
    HlArena *arena = hl_binder_arena(block->binder);
    *values = hl_expressions_of(arena, written);
    for (size_t i = 0; i < written->count; i++) {
        if (lacks(set, i, written->count)) {
            values->items[i] = hl_expression_null(arena, written->items[i]->type);
        }
    }
    HL_APPEND(arena, values, hl_expression_integer(arena, HL_BIGINT, (int64_t)set));
    for (size_t i = 0; i < block->aggregation.groupings.count; i++) {
        uint64_t value = 0;
        HL_TRY(grouping_in(block, &block->aggregation.groupings.items[i], set, &value, err));
        HL_APPEND(arena, values, hl_expression_integer(arena, HL_BIGINT, (int64_t)value));
    }
    return HL_OK;
}

/* ---- The rows of each set ---- */

/* `values` has each set's keys_in. */
static HlPlan *repeat_rows(HlPlanner *planner, HlPlan *input, const HlSymbolList *keys,
                           const HlExpressionList *values, size_t set_count) {
    HlPlan *expand = hl_plan_new(planner, HL_PLAN_EXPAND, input);
    for (size_t i = 0; i < set_count; i++) {
        HlExpressionList row = hl_expressions_of(planner->arena, &expand->output);
        for (size_t key = 0; key < keys->count; key++) {
            HL_APPEND(planner->arena, &row, values[i].items[key]);
        }
        HL_APPEND(planner->arena, &expand->rows, row);
    }
    expand->output = hl_symbols_join(planner->arena, &expand->output, keys);
    return expand;
}

/* One set's groups. Its plan gives the keys that the set has, then the calls' states. */
typedef struct {
    uint64_t set;
    HlPlan *plan;
    HlSymbolList written; /* The first level's symbols for those. */
} Level;

static Level merge_level(HlPlanner *planner, const HlPlan *last_steps, const Level *finer,
                         uint64_t set) {
    HlArena *arena = planner->arena;
    const HlSymbolList *all_keys = &last_steps->aggregate.keys;
    HlPlan *input = hl_plan_share(planner, finer->plan);
    Level level = {.set = set};
    HlSymbolList keys = {0};
    for (size_t i = 0; i < all_keys->count; i++) {
        if (!lacks(set, i, all_keys->count)) {
            HL_APPEND(arena, &level.written, all_keys->items[i]);
            HL_APPEND(arena, &keys,
                      input->output.items[hl_symbols_find(&finer->written, all_keys->items[i])]);
        }
    }
    HlAggregateCallList merges = {0};
    for (size_t i = 0; i < last_steps->aggregate.calls.count; i++) {
        const HlAggregateCall *last = &last_steps->aggregate.calls.items[i];
        const HlSymbol *state = last->arguments.items[0];
        HlAggregateCall merge = {hl_symbol_new(planner, state->name, state->type),
                                 hl_aggregate_split(arena, last->binding).partial};
        HL_APPEND(arena, &merge.arguments,
                  input->output.items[hl_symbols_find(&finer->written, state)]);
        HL_APPEND(arena, &merges, merge);
        HL_APPEND(arena, &level.written, state);
    }
    level.plan = hl_plan_aggregate(planner, input, keys, merges);
    return level;
}

/* Gives what repeat_rows would once aggregated. Each set's groups are merged out of those of the
 * last one that has all its keys, which in a ROLLUP are ever fewer. */
static HlPlan *merge_groups(HlPlanner *planner, const HlPlan *last_steps, const Sets *sets,
                            const HlSymbolList *keys, const HlExpressionList *values) {
    HlArena *arena = planner->arena;
    HlPlan *finest = hl_plan_input(last_steps);
    HL_LIST(Level) levels = {0};
    HL_APPEND(arena, &levels, {0, finest, hl_symbols_join(arena, &finest->output, NULL)});
    HlPlan *all = hl_plan_new(planner, HL_PLAN_UNION, NULL);
    all->output = hl_symbols_join(arena, keys, NULL);
    for (size_t i = 0; i < last_steps->aggregate.calls.count; i++) {
        HL_APPEND(arena, &all->output, last_steps->aggregate.calls.items[i].arguments.items[0]);
    }
    HlExpressionList outputs = hl_expressions_of(arena, &all->output);
    for (size_t i = 0; i < sets->count; i++) {
        const Level *finer = &levels.items[levels.count - 1];
        while (finer->set & ~sets->items[i]) {
            finer--;
        }
        Level level = finer->set == sets->items[i]
                          ? *finer
                          : merge_level(planner, last_steps, finer, sets->items[i]);
        HL_APPEND(arena, &levels, level);
        HlExpressionList columns = hl_expressions_of(arena, &level.plan->output);
        HlPlan *arm = hl_plan_project(planner, level.plan, NULL);
        for (size_t j = 0; j < all->output.count; j++) {
            hl_project_add(planner, arm, all->output.items[j],
                           hl_expression_substitute(
                               arena, j < keys->count ? values[i].items[j] : outputs.items[j],
                               &level.written, &columns));
        }
        HL_APPEND(arena, &all->inputs, arm);
    }
    return all;
}

HlStatus hl_block_plan_grouping_sets(HlBlock *block, HlError *err) {
    Sets sets = {0};
    HL_TRY(bind_sets(block, &sets, err));
    HL_TRY(hl_block_check_grouping(block, sets.count, err));
    HlPlanner *planner = block->binder->planner;
    HlPlan *plain = block->plan;
    const HlSymbolList *written = &plain->aggregate.keys;
    HlSymbolList keys = {0};
    for (size_t i = 0; i < written->count; i++) {
        HL_APPEND(planner->arena, &keys,
                  hl_symbol_new(planner, written->items[i]->name, written->items[i]->type));
    }
    HL_APPEND(planner->arena, &keys, hl_symbol_new(planner, "_set", hl_type(HL_BIGINT)));
    for (size_t i = 0; i < block->aggregation.groupings.count; i++) {
        HL_APPEND(planner->arena, &keys, block->aggregation.groupings.items[i].result);
    }
    HlExpressionList *values = HL_NEW_ARRAY(planner->arena, HlExpressionList, sets.count);
    const HlExpressionList *total = NULL;
    for (size_t i = 0; i < sets.count; i++) {
        HL_TRY(keys_in(block, written, sets.items[i], &values[i], err));
        total = sets.items[i] == low_bits(written->count) ? &values[i] : total;
    }

    /* Where it can, it aggregates by all the keys first, and repeats groups in place of rows. */
    bool has_steps = sets.count > 2 && planner->environment->options.optimize &&
                     hl_plan_has_small_steps(plain);
    if (has_steps) {
        plain->inputs.items[0] =
            hl_plan_first_steps(planner, plain, hl_plan_input(plain), *written);
    }
    /* A shared plan cannot read the query around it, and on a cluster costs a stage. */
    bool merges = has_steps && sets.count >= MIN_MERGED_SETS && sets.count <= MAX_MERGED_SETS &&
                  !block->binder->outer && !planner->environment->host->cluster;
    HlPlan *rows = merges ? merge_groups(planner, plain, &sets, &keys, values)
                          : repeat_rows(planner, hl_plan_input(plain), &keys, values, sets.count);
    block->plan = hl_plan_aggregate(planner, rows, keys, plain->aggregate.calls);
    if (total) {
        hl_plan_ensure_groups(planner, block->plan, hl_plan_single_row(planner), total);
    }
    return HL_OK;
}
