/* Aggregating in two steps: first into states, and then those into results. */
#pragma once

#include "plan/plan.h"

/* Whether every call can be split, has a small state, and does not mind the order of its rows. */
bool hl_plan_has_small_steps(const HlPlan *aggregate);
/* Leaves an aggregate with the last step of each call that is not DISTINCT, and gives a node with
 * their first steps. The caller puts that below it. */
HlPlan *hl_plan_first_steps(HlPlanner *planner, HlPlan *aggregate, HlPlan *input,
                            HlSymbolList keys);
