/* Evaluates an expression over batches. Each thread has evaluators of its own. */
#pragma once

#include "plan/expression.h"

typedef struct HlEvaluator HlEvaluator;
typedef HL_LIST(HlEvaluator *) HlEvaluatorList;

/* `columns` are the symbols of the batches that it will be given. */
HlStatus hl_evaluator_new(HlArena *arena, const HlExpression *expression,
                          const HlSymbolList *columns, HlEvaluator **evaluator, HlError *err);
HlStatus hl_evaluators_new(HlArena *arena, const HlExpressionList *expressions,
                           const HlSymbolList *columns, HlEvaluatorList *evaluators, HlError *err);

/* Row i of the result is the value at the i-th selected row. It borrows from `batch` and `scratch`.
 */
HlStatus hl_evaluate(HlEvaluator *evaluator, const HlBatch *batch, HlSelection rows,
                     HlArena *scratch, HlVector *result, HlError *err);
/* One column for each evaluator, over all the rows. */
HlStatus hl_evaluate_all(const HlEvaluatorList *evaluators, const HlBatch *batch, HlArena *scratch,
                         HlBatch *result, HlError *err);
/* Narrows `*rows` to those where a condition is true. */
HlStatus hl_evaluate_condition(HlEvaluator *evaluator, const HlBatch *batch, HlSelection *rows,
                               HlArena *scratch, HlError *err);
HlStatus hl_evaluate_conditions(const HlEvaluatorList *evaluators, const HlBatch *batch,
                                HlSelection *rows, HlArena *scratch, HlError *err);

/* The value of an expression that reads no column. */
HlStatus hl_evaluate_once(HlArena *arena, const HlExpression *expression, HlVector *value,
                          HlError *err);
/* A constant in place of a call whose arguments are constants, where that changes nothing. A call
 * that fails is kept, since no row may ever reach it. */
const HlExpression *hl_expression_fold(HlArena *arena, const HlExpression *expression);
