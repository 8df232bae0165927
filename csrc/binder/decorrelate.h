/* Making a correlated subquery run once, and not once for each outer row. */
#pragma once

#include "binder/scope.h"

/* Joins a scalar aggregate that is correlated only by equalities to `*outer`, which then gives its
 * result. False, with nothing changed, for any other subquery. */
bool hl_join_grouped_subquery(HlPlanner *planner, const HlPendingSubquery *subquery,
                              HlPlan **outer);

/* Makes any subquery's plan independent of its parameters, and gives the conditions on which to
 * join it to `*outer`. */
HlStatus hl_decorrelate(HlBinder *binder, HlPendingSubquery *subquery, HlPlan **outer,
                        HlExpressionList *conditions, HlError *err);

bool hl_plan_is_correlated(HlPlanner *planner, HlPlan *plan, const HlSymbolList *parameters);
