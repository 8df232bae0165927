/* What follows from a condition. */
#pragma once

#include "plan/plan.h"

/* Folds it, and drops the operands of AND and OR that cannot decide whether it is true. */
const HlExpression *hl_condition_simplify(HlPlanner *planner, const HlExpression *condition);
/* Appends a condition's conjuncts, after taking out of an OR those that all its operands have. */
void hl_condition_factor(HlPlanner *planner, const HlExpression *condition,
                         HlExpressionList *conjuncts);
/* A weaker condition that reads only `symbols`, or null if there is none. */
const HlExpression *hl_condition_weaken(HlPlanner *planner, const HlExpression *condition,
                                        const HlSymbolList *symbols);
/* Whether it is known to drop a row in which all of `symbols` are NULL. */
bool hl_condition_rejects_nulls(HlPlanner *planner, const HlExpression *condition,
                                const HlSymbolList *symbols);
/* The AND, or the OR, of one or more conditions. */
const HlExpression *hl_conditions_combine(HlPlanner *planner, HlForm form,
                                          HlExpressionList conditions);
