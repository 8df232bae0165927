/* Rewrites a plan into one that gives the same symbols and rows sooner. No rule repeats a pinned
 * expression, or shows it a row that it would not have seen. */
#pragma once

#include "plan/plan.h"
#include "storage/transaction.h"

/* Optimizes a statement's plans in place, and takes the snapshot of the files that they read. */
HlStatus hl_optimize(HlPlanner *planner, HlTransaction *transaction, HlPlanList *plans,
                     HlError *err);
