#include "eval/node.h"

HlStatus hl_evaluators_new(HlArena *arena, const HlExpressionList *expressions,
                           const HlSymbolList *columns, HlEvaluatorList *evaluators, HlError *err) {
    *evaluators = (HlEvaluatorList){HL_NEW_ARRAY(arena, HlEvaluator *, expressions->count),
                                    expressions->count, expressions->count};
    for (size_t i = 0; i < expressions->count; i++) {
        HL_TRY(hl_evaluator_new(arena, expressions->items[i], columns, &evaluators->items[i], err));
    }
    return HL_OK;
}

HlStatus hl_evaluator_new(HlArena *arena, const HlExpression *expression,
                          const HlSymbolList *columns, HlEvaluator **created, HlError *err) {
    HlEvaluator *evaluator = *created = HL_NEW(arena, HlEvaluator);
    evaluator->expression = expression;
    if (expression->kind == HL_EXPRESSION_COLUMN) {
        evaluator->column = hl_symbols_find(columns, expression->symbol);
        assert(evaluator->column != HL_NOT_FOUND);
    } else if (expression->kind == HL_EXPRESSION_CALL) {
        HlExpressionList evaluated = {.items = expression->arguments.items,
                                      .count = expression->binding->evaluated_count};
        HL_TRY(hl_evaluators_new(arena, &evaluated, columns, &evaluator->arguments, err));
        HL_TRY(hl_call_open(&evaluator->call, expression->binding, arena, err));
    }
    return HL_OK;
}

static HlStatus evaluate_call(HlEvaluator *evaluator, const HlBatch *batch, HlSelection rows,
                              HlArena *scratch, HlVector *result, HlError *err) {
    const HlBinding *binding = evaluator->expression->binding;
    size_t count = evaluator->arguments.count;
    HlVector *arguments = hl_arena_allocate(scratch, count * sizeof *arguments);
    bool is_constant = !(binding->flags & HL_FUNCTION_VOLATILE);
    for (size_t i = 0; i < count; i++) {
        HL_TRY(
            hl_evaluate(evaluator->arguments.items[i], batch, rows, scratch, &arguments[i], err));
        is_constant &= arguments[i].encoding == HL_CONSTANT;
    }
    hl_call_set_arguments(&evaluator->call, arguments, count, is_constant ? 1 : rows.count, scratch,
                          err);
    HL_TRY(hl_call_run(&evaluator->call, binding->run, result));
    if (is_constant) {
        *result = hl_vector_flatten(result, 1, scratch);
        result->encoding = HL_CONSTANT;
    }
    return HL_OK;
}

HlStatus hl_evaluate(HlEvaluator *evaluator, const HlBatch *batch, HlSelection rows,
                     HlArena *scratch, HlVector *result, HlError *err) {
    const HlExpression *expression = evaluator->expression;
    if (expression->kind == HL_EXPRESSION_CONSTANT) {
        *result = expression->constant;
    } else if (expression->kind == HL_EXPRESSION_COLUMN) {
        *result = hl_vector_slice(&batch->columns[evaluator->column], rows, scratch);
    } else if (rows.count == 0) {
        *result = hl_vector_null(scratch, expression->type);
    } else if (expression->binding->function->form == HL_FORM_EAGER) {
        return evaluate_call(evaluator, batch, rows, scratch, result, err);
    } else {
        return hl_evaluate_lazy_form(evaluator, batch, rows, scratch, result, err);
    }
    return HL_OK;
}

HlStatus hl_evaluate_all(const HlEvaluatorList *evaluators, const HlBatch *batch, HlArena *scratch,
                         HlBatch *result, HlError *err) {
    *result = hl_batch_new(scratch, evaluators->count, batch->row_count);
    for (size_t i = 0; i < evaluators->count; i++) {
        HL_TRY(hl_evaluate(evaluators->items[i], batch, hl_select_all(batch->row_count), scratch,
                           &result->columns[i], err));
    }
    return HL_OK;
}

HlStatus hl_evaluate_conditions(const HlEvaluatorList *evaluators, const HlBatch *batch,
                                HlSelection *rows, HlArena *scratch, HlError *err) {
    for (size_t i = 0; i < evaluators->count && rows->count > 0; i++) {
        HL_TRY(hl_evaluate_condition(evaluators->items[i], batch, rows, scratch, err));
    }
    return HL_OK;
}

HlStatus hl_evaluate_condition(HlEvaluator *evaluator, const HlBatch *batch, HlSelection *rows,
                               HlArena *scratch, HlError *err) {
    HlSelection given = *rows;
    uint64_t *is_true = hl_arena_allocate(scratch, hl_bits_size(given.count));
    HlArenaMark mark = hl_arena_mark(scratch);
    HlVector answers;
    HL_TRY(hl_evaluate(evaluator, batch, given, scratch, &answers, err));
    answers = hl_vector_flatten(&answers, given.count, scratch);
    hl_vector_find_booleans(&answers, given.count, true, is_true);
    hl_arena_rewind(scratch, mark);
    *rows = hl_selection_narrow(given, hl_select_set(is_true, given.count, scratch), scratch);
    return HL_OK;
}

static HlStatus evaluate_and_copy(HlArena *arena, HlArena *scratch, const HlExpression *expression,
                                  HlVector *value, HlError *err) {
    HlEvaluator *evaluator = NULL;
    HlVector result;
    HL_TRY(hl_evaluator_new(scratch, expression, &(HlSymbolList){0}, &evaluator, err));
    HL_TRY(hl_evaluate(evaluator, &(HlBatch){.row_count = 1}, hl_select_all(1),
                       hl_arena_new_child(scratch), &result, err));
    return hl_cell_copy(hl_vector_cell(&result, 0), arena, value, err);
}

HlStatus hl_evaluate_once(HlArena *arena, const HlExpression *expression, HlVector *value,
                          HlError *err) {
    if (expression->kind == HL_EXPRESSION_CONSTANT) {
        *value = expression->constant;
        return HL_OK;
    }
    HlArena *scratch = hl_arena_new(hl_arena_budget(arena));
    HlStatus status = evaluate_and_copy(arena, scratch, expression, value, err);
    hl_arena_free(scratch);
    return status;
}

const HlExpression *hl_expression_fold(HlArena *arena, const HlExpression *expression) {
    if (expression->kind != HL_EXPRESSION_CALL || hl_expression_is_pinned(expression) ||
        (expression->binding->flags & HL_FUNCTION_TABLE)) {
        return expression;
    }
    for (size_t i = 0; i < expression->arguments.count; i++) {
        if (expression->arguments.items[i]->kind != HL_EXPRESSION_CONSTANT) {
            return expression;
        }
    }
    HlError failure;
    HlVector value;
    if (hl_evaluate_once(arena, expression, &value, &failure) == HL_OK) {
        return hl_expression_constant(arena, value);
    }
    if (failure.kind == HL_ERROR_MEMORY) { /* Or it would be blamed for not being a constant. */
        hl_budget_hide_failure(hl_arena_budget(arena));
    }
    return expression;
}
