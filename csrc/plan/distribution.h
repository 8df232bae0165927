/* DISTRIBUTE BY, which means nothing in one process. For a cluster it is kept as a filter that
 * passes every row, since no rewrite moves a volatile condition or drops the columns that it names.
 */
#pragma once

#include "plan/plan.h"

typedef struct HlDistribution {
    HlExpressionList keys;
    bool is_sorted; /* Its query block has SORT BY too. */
} HlDistribution;

/* The input itself, if there are no keys. */
HlPlan *hl_plan_distribute(HlPlanner *planner, HlPlan *input, HlDistribution distribution);
/* False unless the filter is one of those. */
bool hl_plan_distribution(const HlPlan *filter, HlDistribution *distribution);
