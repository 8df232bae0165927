/* The join keys by which the scans below a join's left input can be filtered. */
#pragma once

#include "plan/plan.h"

/* The column that such a key is, or null. */
const HlSymbol *hl_scan_key_of(const HlExpression *key);
/* Follows a column down through the nodes that would lose only their own rows with a value, and
 * visits each scan that it comes from. */
void hl_plan_trace_to_scans(const HlPlan *plan, const HlSymbol *symbol,
                            void (*visit)(void *context, const HlPlan *scan,
                                          const HlSymbol *symbol),
                            void *context);
