/* Calls and conversions, once their arguments are bound. */
#include "binder/constants.h"
#include "binder/size_limits.h"
#include "binder/untyped.h"
#include "eval/evaluator.h"

HlStatus hl_bind_cast(HlBinder *binder, const HlExpression **expression, const HlType *type,
                      HlCastRules rules, HlError *err) {
    const HlExpression *operand = *expression;
    if (hl_type_equals(operand->type, type)) {
        return HL_OK;
    }
    HlArena *arena = hl_binder_arena(binder);
    const HlBinding *binding = NULL;
    const HlExpression *finer = hl_constant_refine(binder, operand);
    operand = finer ? finer : operand;
    if (hl_cast_bind(arena, binder->planner->environment, operand->type, type, rules, &binding,
                     err) != HL_OK) {
        return hl_error_locate(err, operand->span);
    }
    HlExpressionList arguments = {hl_arena_copy(arena, &operand, sizeof operand), 1, 1};
    *expression =
        hl_expression_fold(arena, hl_expression_call(arena, binding, arguments, operand->span));
    return HL_OK;
}

/* Gives `bind` the constants, which needs them converted as the signature says. */
static HlStatus find_constants(HlBinder *binder, const HlSignature *signature, HlBinding *binding,
                               const HlExpressionList *arguments, HlError *err) {
    binding->constants = HL_NEW_ARRAY(binding->arena, const HlVector *, arguments->count);
    for (size_t i = 0; i < arguments->count; i++) {
        const HlExpression *argument = arguments->items[i];
        if (argument->kind == HL_EXPRESSION_CONSTANT) {
            HL_TRY(
                hl_bind_cast(binder, &argument, binding->argument_types[i], HL_CAST_IMPLICIT, err));
            binding->constants[i] = argument->kind == HL_EXPRESSION_CONSTANT ? &argument->constant
                                                                             : NULL;
        }
        if (!binding->constants[i] && hl_signature_parameter(signature, i)->is_constant) {
            return hl_binding_fail(binding, err, "argument %zu must be a constant", i + 1);
        }
    }
    return HL_OK;
}

static bool is_literal(const HlExpression *expression) {
    if (expression->kind == HL_EXPRESSION_CALL && (expression->binding->flags & HL_FUNCTION_SIGN)) {
        return expression->binding->is_literal[0];
    }
    return expression->kind == HL_EXPRESSION_CONSTANT;
}

static HlStatus bind_function(HlBinder *binder, const HlOverloads *overloads, HlBinding *binding,
                              HlExpressionList *arguments, HlError *err) {
    const HlSignature *signature = NULL;
    binding->argument_types = HL_NEW_ARRAY(binding->arena, const HlType *, arguments->count);
    bool *literals = HL_NEW_ARRAY(binding->arena, bool, arguments->count);
    const HlExpression **finer =
        HL_NEW_ARRAY(binding->arena, const HlExpression *, arguments->count);
    binding->is_literal = literals;
    for (size_t i = 0; i < arguments->count; i++) {
        literals[i] = is_literal(arguments->items[i]);
        finer[i] = hl_constant_refine(binder, arguments->items[i]);
        arguments->items[i] = hl_expression_fold(binding->arena, arguments->items[i]);
        binding->argument_types[i] = arguments->items[i]->type;
    }
    HL_TRY(hl_overloads_resolve(overloads, binding, &signature, err));
    if (hl_constants_spell_out(binding, arguments)) {
        return bind_function(binder, overloads, binding, arguments, err);
    }
    HL_TRY(find_constants(binder, signature, binding, arguments, err));
    if (binding->function->bind) {
        HL_TRY(binding->function->bind(binding, err));
    }
    HL_TRY(hl_check_type_size(binding->result_type, err));
    binding->result_type =
        hl_type_in_zone(binding->arena, binding->result_type, binding->environment->zone);
    HlCastRules rules = binding->flags & HL_FUNCTION_CASTS ? HL_CAST_OPERAND : HL_CAST_IMPLICIT;
    for (size_t i = 0; i < arguments->count; i++) {
        const HlType **type = &binding->argument_types[i];
        if (finer[i]) {
            bool takes_any_scale = (binding->flags & HL_FUNCTION_ANY_SCALE) &&
                                   (*type)->kind == HL_DECIMAL;
            *type = takes_any_scale ? finer[i]->type : *type;
            arguments->items[i] = finer[i];
        }
        HL_TRY(hl_bind_cast(binder, &arguments->items[i], *type, rules, err));
    }
    return HL_OK;
}

HlStatus hl_bind_call(HlBinder *binder, const HlOverloads *overloads, HlBinding seed,
                      HlExpressionList arguments, HlSpan span, const HlExpression **call,
                      HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    HlBinding *binding = hl_arena_copy(arena, &seed, sizeof seed);
    binding->arena = arena;
    binding->environment = binder->planner->environment;
    binding->argument_count = arguments.count;
    HlBinding unbound = *binding;
    HlStatus status = bind_function(binder, overloads, binding, &arguments, err);
    if (status != HL_OK && err->kind == HL_ERROR_SEMANTIC &&
        hl_untyped_among(binder->planner, &arguments)) {
        HlOverloads stand_in = hl_untyped_stand_in(arena, overloads->items[0].function);
        *binding = unbound;
        status = bind_function(binder, &stand_in, binding, &arguments, err);
    }
    if (status != HL_OK) {
        return hl_error_locate(err, span);
    }
    hl_untyped_note(binder->planner, binding);
    *call = hl_expression_call(arena, binding, arguments, span);
    return HL_OK;
}

HlStatus hl_bind_builtin(HlBinder *binder, const char *name, const HlExpression *const *arguments,
                         size_t count, const HlExpression **call, HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    HlOverloads overloads = {0};
    HL_TRY(hl_builtins_find(arena, name, &overloads, err));
    if (overloads.count == 0) {
        return hl_fail(err, HL_ERROR_UNSUPPORTED, "hivelite does not support %s", name);
    }
    return hl_bind_call(
        binder, &overloads, (HlBinding){.name = name},
        (HlExpressionList){hl_arena_copy(arena, arguments, count * sizeof *arguments), count,
                           count},
        (HlSpan){0}, call, err);
}

const HlExpression *hl_builtin_call(HlPlanner *planner, const char *name,
                                    const HlExpression *const *arguments, size_t count) {
    const HlExpression *call = NULL;
    HlError unexpected;
    if (hl_bind_builtin(&(HlBinder){.planner = planner}, name, arguments, count, &call,
                        &unexpected) != HL_OK) {
        __builtin_trap();
    }
    return call;
}
