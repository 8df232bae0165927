/* The rules, one to a file. Each returns the new root. */
#pragma once

#include "plan/plan.h"

HlPlan *hl_fold_constants(HlPlanner *planner, HlPlan *plan);
HlPlan *hl_push_filters(HlPlanner *planner, HlPlan *plan);
HlPlan *hl_push_limits(HlPlanner *planner, HlPlan *plan);
HlPlan *hl_prune_columns(HlPlanner *planner, HlPlan *plan);
