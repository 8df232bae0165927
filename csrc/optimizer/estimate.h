/* Rough sizes, from those of the files alone: the metastore keeps no statistics to go stale. */
#pragma once

#include "plan/plan.h"

typedef struct HlEstimate {
    double rows;
    double unfiltered_rows; /* Had no condition applied. It bounds the distinct values of a key. */
    double grouped_rows;    /* If it is an aggregate's result: the rows that went into that. */
} HlEstimate;

/* Any node but a join or a shared one, given its inputs' estimates. */
HlEstimate hl_estimate_node(const HlPlan *plan, const HlEstimate *inputs);
/* The share of rows that a condition keeps. */
double hl_estimate_selectivity(const HlExpression *condition);
