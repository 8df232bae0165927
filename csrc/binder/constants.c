#include "binder/constants.h"

#include "eval/evaluator.h"
#include "types/coercion.h"
#include "vector/text.h"

static bool are_constants(const HlExpressionList *expressions) {
    for (size_t i = 0; i < expressions->count; i++) {
        if (expressions->items[i]->kind != HL_EXPRESSION_CONSTANT) {
            return false;
        }
    }
    return true;
}

bool hl_constants_spell_out(const HlBinding *binding, HlExpressionList *arguments) {
    bool is_worked_out = are_constants(arguments) &&
                         !(binding->result_type && hl_type_is_nested(binding->result_type));
    if (is_worked_out || binding->function->form != HL_FORM_EAGER ||
        (binding->flags & HL_FUNCTION_CASTS)) {
        return false;
    }
    bool has_changed = false;
    for (size_t i = 0; i < arguments->count; i++) {
        const HlExpression *argument = arguments->items[i];
        HlCell value = {&argument->constant, 0};
        if (argument->kind == HL_EXPRESSION_CONSTANT && hl_type_is_text(argument->type) &&
            argument->type->kind != HL_STRING && !hl_cell_is_null(value)) {
            HlBuffer padded = {.arena = binding->arena};
            hl_cell_write_text(value, &padded);
            arguments->items[i] = hl_expression_string(
                binding->arena, (HlString){hl_buffer_text(&padded), padded.length});
            has_changed = true;
        }
    }
    return has_changed;
}

const HlExpression *hl_constant_refine(HlBinder *binder, const HlExpression *expression) {
    if (expression->kind != HL_EXPRESSION_CALL || expression->type->kind != HL_DECIMAL ||
        !(expression->binding->flags & HL_FUNCTION_ANY_SCALE) || expression->arguments.count != 2 ||
        !are_constants(&expression->arguments)) {
        return NULL;
    }
    HlArena *arena = hl_binder_arena(binder);
    const HlExpression *operands[] = {expression->arguments.items[0],
                                      expression->arguments.items[1]};
    for (size_t i = 0; i < HL_COUNT_OF(operands); i++) {
        HlError unexpected;
        if (hl_bind_cast(binder, &operands[i], hl_type_as_decimal(arena, operands[i]->type),
                         HL_CAST_IMPLICIT, &unexpected) != HL_OK) {
            return NULL;
        }
    }
    const HlExpression *finer = hl_builtin_call(binder->planner, expression->binding->name,
                                                operands, HL_COUNT_OF(operands));
    return finer->type->scale > expression->type->scale ? hl_expression_fold(arena, finer) : NULL;
}
