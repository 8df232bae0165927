/* The aggregations that Hive has no plan for. They would run here, and then fail in production. */
#include "binder/block.h"

enum { DEFAULT_SET_CARDINALITY = 30 };

/* One that reads the FROM clause of a multi-insert, in terms of that clause's first reader. */
struct HlBranchGrouping {
    const HlAstRelation *from;
    HlExpressionList keys;
    HlExpressionList distinct_values;
    bool has_sets;
    const struct HlBranchGrouping *earlier;
};

static bool are_same(const HlExpressionList *left, const HlExpressionList *right) {
    bool same = left->count == right->count;
    for (size_t i = 0; same && i < left->count; i++) {
        same = hl_expression_equals(left->items[i], right->items[i]);
    }
    return same;
}

/* The arguments of its DISTINCT calls. `*call_count` says how many of those there are. */
static HlExpressionList find_distinct_values(const HlBlock *block, size_t *call_count) {
    HlExpressionList values = {0};
    for (size_t i = 0; i < block->aggregation.calls.count; i++) {
        const HlPendingAggregate *call = &block->aggregation.calls.items[i];
        const HlExpressionList *arguments = &call->call->arguments;
        *call_count += call->distinct;
        for (size_t j = 0; call->distinct && j < arguments->count; j++) {
            if (hl_expressions_find(&values, arguments->items[j]) == HL_NOT_FOUND) {
                HL_APPEND(hl_binder_arena(block->binder), &values, arguments->items[j]);
            }
        }
    }
    return values;
}

static HlExpressionList as_first_read(const HlBlock *block, const HlRelation *first,
                                      const HlExpressionList *values) {
    HlArena *arena = hl_binder_arena(block->binder);
    HlExpressionList columns = hl_expressions_of(arena, &first->plan->output);
    HlExpressionList read = {0};
    for (size_t i = 0; i < values->count; i++) {
        HL_APPEND(arena, &read,
                  hl_expression_substitute(arena, values->items[i], &block->input.plan->output,
                                           &columns));
    }
    return read;
}

/* SemanticAnalyzer gives one reducer to the branches that have the same keys. */
static bool shares_reducer_with_sets(const HlBlock *block,
                                     const HlExpressionList *distinct_values) {
    HlBinder *binder = block->binder;
    const HlAstSelect *select = block->query->select;
    const HlRelation *first = hl_binder_find_source(binder, select->from);
    if (!first || !select->has_group_by) {
        return false;
    }
    struct HlBranchGrouping own = {select->from, as_first_read(block, first, &block->group_keys),
                                   as_first_read(block, first, distinct_values),
                                   select->grouping != HL_GROUP_PLAIN, binder->groupings};
    binder->groupings = hl_arena_copy(hl_binder_arena(binder), &own, sizeof own);
    bool found = false;
    for (const struct HlBranchGrouping *other = own.earlier; other; other = other->earlier) {
        found |= other->from == own.from && (own.has_sets || other->has_sets) &&
                 are_same(&own.keys, &other->keys) &&
                 are_same(&own.distinct_values, &other->distinct_values);
    }
    return found;
}

/* Null if there is none. */
static const char *find_obstacle(const HlBlock *block, size_t set_count) {
    const HlBinder *binder = block->binder;
    size_t distinct_count = 0;
    HlExpressionList distinct_values = find_distinct_values(block, &distinct_count);
    bool is_skewed = hl_binder_setting(binder, "hive.groupby.skewindata", false);
    if (is_skewed && distinct_count > 1) {
        return "DISTINCT on different columns not supported with skew in data; SET "
               "hive.groupby.skewindata=false";
    }
    if (shares_reducer_with_sets(block, &distinct_values) && !is_skewed &&
        hl_binder_setting(binder, "hive.multigroupby.singlereducer", true)) {
        return "Grouping sets are not allowed where two inserts have the same keys; SET "
               "hive.multigroupby.singlereducer=false";
    }
    if (set_count == 0) {
        return NULL;
    }
    if (!hl_binder_setting(binder, "hive.map.aggr", true)) {
        return "Grouping sets are not allowed if map-side aggregation is turned off; SET "
               "hive.map.aggr=true";
    }
    const char *setting = hl_properties_get(binder->planner->environment->settings,
                                            "hive.new.job.grouping.set.cardinality", "");
    int64_t most = 0;
    most = hl_parse_integer(hl_string(setting), &most) ? most : DEFAULT_SET_CARDINALITY;
    return (int64_t)set_count > most && (is_skewed || distinct_values.count > 0)
               ? hl_arena_printf(hl_binder_arena(binder),
                                 "so many grouping sets are not allowed with %s; SET "
                                 "hive.new.job.grouping.set.cardinality=%zu",
                                 is_skewed ? "hive.groupby.skewindata" : "DISTINCT", set_count)
               : NULL;
}

HlStatus hl_block_check_grouping(const HlBlock *block, size_t set_count, HlError *err) {
    const char *obstacle = find_obstacle(block, set_count);
    return obstacle ? hl_binder_refuse(block->binder, block->query->span, obstacle, err) : HL_OK;
}
