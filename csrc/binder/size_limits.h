#pragma once

#include "plan/plan.h"

/* For each step of binding that can repeat without bound. It looks for a cancel too. */
HlStatus hl_check_growth(const HlPlanner *planner, HlError *err);
HlStatus hl_check_plan_size(HlArena *arena, HlPlan *plan, HlError *err);
HlStatus hl_check_type_size(const HlType *type, HlError *err);
