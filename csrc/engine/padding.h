/* Hive pads a CHAR as it is stored or passed between tasks. A query so simple that it needs no task
 * shows what upper() and its kin return, which has no padding. */
#pragma once

#include "plan/plan.h"

/* `plan` is a query's whole plan, and `symbol` one of its outputs. */
bool hl_shows_unpadded(const HlEnvironment *environment, const HlPlan *plan,
                       const HlSymbol *symbol);
