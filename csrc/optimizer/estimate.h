/* Rough sizes, from those of the files alone: the metastore keeps no statistics to go stale. */
#pragma once

#include "plan/plan.h"

/* Any node but a join. Its inputs have their estimates. */
HlEstimate hl_estimate_node(HlArena *arena, const HlPlan *plan);
/* The share of rows that a condition keeps. */
double hl_estimate_selectivity(const HlExpression *condition);
