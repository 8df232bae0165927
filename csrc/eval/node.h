/* The evaluator's tree, for the files of this folder. */
#pragma once

#include "eval/evaluator.h"

struct HlEvaluator {
    const HlExpression *expression;
    size_t column;
    HlEvaluatorList arguments;
    HlCall call;
};

/* Evaluates AND, OR, CASE or COALESCE, each argument only for the rows that need it. */
HlStatus hl_evaluate_lazy_form(HlEvaluator *evaluator, const HlBatch *batch, HlSelection rows,
                               HlArena *scratch, HlVector *result, HlError *err);
