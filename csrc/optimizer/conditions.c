#include "optimizer/conditions.h"

#include "binder/binder.h"
#include "optimizer/rules.h"

const HlExpression *hl_conditions_combine(HlPlanner *planner, HlForm form,
                                          HlExpressionList conditions) {
    return conditions.count == 1 ? conditions.items[0]
                                 : hl_builtin_call(planner, form == HL_FORM_AND ? "and" : "or",
                                                   conditions.items, conditions.count);
}

const HlExpression *hl_condition_simplify(HlPlanner *planner, const HlExpression *condition) {
    bool is_or = hl_expression_has_form(condition, HL_FORM_OR);
    if ((!is_or && !hl_expression_has_form(condition, HL_FORM_AND)) ||
        hl_expression_is_pinned(condition)) {
        return hl_fold_expression(planner->arena, condition);
    }
    HlExpressionList kept = {0};
    bool is_changed = false;
    for (size_t i = 0; i < condition->arguments.count; i++) {
        const HlExpression *operand = hl_condition_simplify(planner, condition->arguments.items[i]);
        if (operand->kind != HL_EXPRESSION_CONSTANT) {
            HL_APPEND(planner->arena, &kept, operand);
        } else if (hl_expression_is_true(operand) == is_or) {
            return hl_expression_boolean(planner->arena, is_or);
        }
        is_changed |= operand != condition->arguments.items[i];
    }
    if (kept.count == 0) {
        return hl_expression_boolean(planner->arena, !is_or);
    }
    return is_changed || kept.count < condition->arguments.count
               ? hl_conditions_combine(planner, is_or ? HL_FORM_OR : HL_FORM_AND, kept)
               : condition;
}

void hl_condition_factor(HlPlanner *planner, const HlExpression *condition,
                         HlExpressionList *conjuncts) {
    HlArena *arena = planner->arena;
    if (hl_expression_is_true(condition)) {
        return;
    }
    if (!hl_expression_has_form(condition, HL_FORM_OR) || hl_expression_is_pinned(condition)) {
        hl_expression_split_and(arena, condition, conjuncts);
        return;
    }
    size_t count = condition->arguments.count;
    HlExpressionList *operands = HL_NEW_ARRAY(arena, HlExpressionList, count);
    HlExpressionList common = {0};
    for (size_t i = 0; i < count; i++) {
        hl_expression_split_and(arena, condition->arguments.items[i], &operands[i]);
    }
    for (size_t j = 0; j < operands[0].count; j++) {
        size_t i = 1;
        while (i < count &&
               hl_expressions_find(&operands[i], operands[0].items[j]) != HL_NOT_FOUND) {
            i++;
        }
        if (i == count) {
            HL_APPEND(arena, &common, operands[0].items[j]);
            HL_APPEND(arena, conjuncts, operands[0].items[j]);
        }
    }
    HlExpressionList rests = {0};
    for (size_t i = 0; common.count > 0 && i < count; i++) {
        HlExpressionList rest = {0};
        for (size_t j = 0; j < operands[i].count; j++) {
            if (hl_expressions_find(&common, operands[i].items[j]) == HL_NOT_FOUND) {
                HL_APPEND(arena, &rest, operands[i].items[j]);
            }
        }
        if (rest.count == 0) {
            return;
        }
        HL_APPEND(arena, &rests, hl_conditions_combine(planner, HL_FORM_AND, rest));
    }
    HL_APPEND(arena, conjuncts,
              common.count > 0 ? hl_conditions_combine(planner, HL_FORM_OR, rests) : condition);
}

const HlExpression *hl_condition_weaken(HlPlanner *planner, const HlExpression *condition,
                                        const HlSymbolList *symbols) {
    if (hl_expression_is_pinned(condition) || !hl_expression_reads_any(condition, symbols)) {
        return NULL;
    }
    if (hl_expression_reads_only(condition, symbols)) {
        return condition;
    }
    bool is_or = hl_expression_has_form(condition, HL_FORM_OR);
    if (!is_or && !hl_expression_has_form(condition, HL_FORM_AND)) {
        return NULL;
    }
    HlExpressionList parts = {0};
    for (size_t i = 0; i < condition->arguments.count; i++) {
        const HlExpression *part =
            hl_condition_weaken(planner, condition->arguments.items[i], symbols);
        if (part) {
            HL_APPEND(planner->arena, &parts, part);
        } else if (is_or) {
            return NULL;
        }
    }
    return parts.count > 0 ? hl_conditions_combine(planner, is_or ? HL_FORM_OR : HL_FORM_AND, parts)
                           : NULL;
}

static bool becomes_null(const HlExpression *expression, const HlSymbolList *symbols) {
    if (expression->kind != HL_EXPRESSION_CALL) {
        return hl_expression_reads_any(expression, symbols);
    }
    bool is_strict = expression->binding->function->form == HL_FORM_EAGER &&
                     !(expression->binding->flags & HL_FUNCTION_SEES_NULLS);
    for (size_t i = 0; is_strict && i < expression->binding->evaluated_count; i++) {
        if (becomes_null(expression->arguments.items[i], symbols)) {
            return true;
        }
    }
    return false;
}

typedef struct {
    HlArena *arena;
    const HlSymbolList *symbols;
} Nulling;

static const HlExpression *replace_by_null(void *context, const HlExpression *expression) {
    const Nulling *nulling = context;
    return becomes_null(expression, nulling->symbols)
               ? hl_expression_null(nulling->arena, expression->type)
               : NULL;
}

bool hl_condition_rejects_nulls(HlPlanner *planner, const HlExpression *condition,
                                const HlSymbolList *symbols) {
    HlArena *arena = planner->arena;
    const HlExpression *outcome = hl_fold_expression(
        arena,
        hl_expression_rewrite(arena, condition, replace_by_null, &(Nulling){arena, symbols}));
    return outcome->kind == HL_EXPRESSION_CONSTANT && !hl_expression_is_true(outcome);
}
