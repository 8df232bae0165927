/* One SELECT while it is being bound, for the files of this folder.
 *
 * Every clause is first bound against the FROM clause's columns. The plan is then built upwards,
 * and each step that hides those columns rewrites the expressions that are still to come. */
#pragma once

#include "binder/scope.h"

typedef struct HlBlock {
    HlBinder *binder;
    const HlAstQuery *query;
    HlRelation input;
    HlPlan *plan; /* So far. */

    HlAliases items;
    HlNameList labels;
    bool is_table_function; /* The one item is a call of one. */
    HlExpressionList group_keys;
    HlExpressionIndex key_index;
    HlExpressionList having;
    HlExpressionList qualify;
    HlPendingSortKeyList sort_keys;
    size_t
        distribution_count; /* So many of the last of those are DISTRIBUTE BY's, for a cluster. */
    HlAggregation aggregation;
    HlWindowing windowing;
    HlPendingSubqueryList subqueries; /* Of the clauses that follow GROUP BY. */
} HlBlock;

void hl_block_add_item(HlBlock *block, const HlExpression *value, const char *name,
                       const char *label);
/* A select-list item, if `syntax` is a number that may stand for a position. Otherwise null. */
HlStatus hl_block_item_at(const HlBlock *block, const HlAstExpression *syntax, const char *setting,
                          bool fallback, const HlExpression **item, HlError *err);

HlStatus hl_block_bind_group_keys(HlBlock *block, HlError *err);
/* Adds a key unless it is there already, and gives its position. */
HlStatus hl_block_bind_group_key(HlBlock *block, const HlAstExpression *syntax, size_t *position,
                                 HlError *err);
HlStatus hl_block_plan_aggregation(HlBlock *block, HlError *err);
/* Refuses what Hive does. `set_count` is 0 for a plain GROUP BY. */
HlStatus hl_block_check_grouping(const HlBlock *block, size_t set_count, HlError *err);
/* Without grouping sets, grouping() is always 0. */
HlStatus hl_block_plan_plain_groupings(HlBlock *block, HlError *err);
/* Makes `block->plan`, a plain aggregate, do every set. */
HlStatus hl_block_plan_grouping_sets(HlBlock *block, HlError *err);

HlStatus hl_block_bind_sort_keys(HlBlock *block, HlError *err);
/* The select list, DISTINCT, ordering and LIMIT. */
HlStatus hl_block_plan_output(HlBlock *block, HlRelation *relation, HlError *err);
