/* One SELECT while it is being bound, for the files of this folder.
 *
 * Every clause is first bound against the FROM clause's columns. The plan is then built upwards,
 * and each step that hides those columns rewrites the expressions that are still to come. */
#pragma once

#include "binder/scope.h"

typedef struct HlPendingSortKey {
    const HlExpression *value;
    HlOrder order;
} HlPendingSortKey;

typedef HL_LIST(HlPendingSortKey) HlPendingSortKeyList;

typedef struct HlBlock {
    HlBinder *binder;
    const HlAstQuery *query;
    HlRelation input;
    HlPlan *plan; /* So far. */

    HlAliases items;
    HlNameList labels;
    HlExpressionList group_keys;
    HlPendingAggregateList aggregates;
    HlExpressionList having;
    HlPendingSortKeyList sort_keys;
} HlBlock;

/* A select-list item, if `syntax` is a number that may stand for a position. Otherwise null. */
HlStatus hl_block_item_at(const HlBlock *block, const HlAstExpression *syntax, const char *setting,
                          bool fallback, const HlExpression **item, HlError *err);

HlStatus hl_block_bind_group_keys(HlBlock *block, HlError *err);
HlStatus hl_block_plan_aggregation(HlBlock *block, HlError *err);

HlStatus hl_block_bind_sort_keys(HlBlock *block, HlError *err);
/* The select list, DISTINCT, ordering and LIMIT. */
HlStatus hl_block_plan_output(HlBlock *block, HlRelation *relation, HlError *err);
