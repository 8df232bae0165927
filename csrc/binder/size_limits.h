#pragma once

#include "plan/plan.h"

HlStatus hl_check_plan_size(HlArena *arena, HlPlan *plan, HlError *err);
HlStatus hl_check_type_size(const HlType *type, HlError *err);
