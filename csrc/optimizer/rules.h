/* The rules, one to a file. */
#pragma once

#include "plan/plan.h"

/* Where one of a statement's plans is kept. */
typedef struct HlRoot {
    HlPlan **plan;
    HlSharedPlan *shared; /* Null for one that the statement itself runs. */
} HlRoot;

/* A shared plan comes after all that read it. */
typedef HL_LIST(HlRoot) HlRoots;

void hl_push_filters(HlPlanner *planner, const HlRoots *roots);
void hl_prune_columns(HlPlanner *planner, const HlRoots *roots);
/* These two need the tables' files. The first adds roots. */
void hl_share_scans(HlPlanner *planner, const HlRoots *roots);
void hl_order_joins(HlPlanner *planner, const HlRoots *roots);

/* In strict mode, refuses the joins that have been left with nothing to hash. */
HlStatus hl_check_products(const HlPlanner *planner, const HlRoots *roots, HlError *err);

/* These look at one plan, and return its new root. */
HlPlan *hl_fold_constants(HlPlanner *planner, HlPlan *plan);
HlPlan *hl_push_limits(HlPlanner *planner, HlPlan *plan);

void hl_limit_rankings(HlPlan *plan);
/* Needs the estimates. */
void hl_aggregate_early(HlPlanner *planner, HlPlan *plan);

/* Folds every part that it can. */
const HlExpression *hl_fold_expression(HlArena *arena, const HlExpression *expression);
