/* EXPLAIN, and EXPLAIN ANALYZE, which runs the plans but commits nothing. */
#pragma once

#include "commands/statement.h"

typedef struct HlExplanation {
    bool analyzes;
    HlNameList notes; /* The lines before the plans. */
    HlPlanList plans;
    HlMeterList functions;
} HlExplanation;

HlStatus hl_run_explain(HlStatement *statement, const HlAstExplain *explain, HlError *err);
/* Whether an optimized plan is to run. Under EXPLAIN, it is kept to be described afterwards. */
bool hl_statement_admit(HlStatement *statement, HlPlan *plan);
