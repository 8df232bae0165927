/* One operator for each kind of plan node, each in a file of its own. */
#pragma once

#include "exec/pipeline.h"

extern const HlOperatorDef hl_scan_operator;
extern const HlOperatorDef hl_values_operator;
extern const HlOperatorDef hl_memory_operator;
extern const HlOperatorDef hl_filter_operator;
extern const HlOperatorDef hl_project_operator;
extern const HlOperatorDef hl_shared_operator;
extern const HlOperatorDef hl_expand_operator;
extern const HlOperatorDef hl_unnest_operator;
extern const HlOperatorDef hl_transform_operator;
extern const HlOperatorDef hl_join_operator;
extern const HlOperatorDef hl_union_operator;
extern const HlOperatorDef hl_window_operator;
extern const HlOperatorDef hl_aggregate_operator;
extern const HlOperatorDef hl_sort_operator;
extern const HlOperatorDef hl_limit_operator;

/* Takes the window operator's place where this says so. */
extern const HlOperatorDef hl_first_rows_operator;
bool hl_window_wants_first_rows(const HlWindow *window);
