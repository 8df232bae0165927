/* A macro is called like any function, so an argument is evaluated once however often it is used.
 */
#include "binder/macro.h"

#include "binder/scope.h"
#include "binder/size_limits.h"
#include "eval/evaluator.h"

enum { MAX_MACRO_DEPTH = 20 };

typedef struct {
    HlSymbolList parameters;
    const HlExpression *expression;
} Body;

static HlStatus open_body(HlCall *call) {
    const Body *body = call->binding->data;
    return hl_evaluator_new(call->lasting, body->expression, &body->parameters, call->state,
                            call->err);
}

static HlStatus run_body(HlCall *call) {
    HlBatch arguments = {(HlVector *)call->arguments, call->argument_count, call->row_count};
    return hl_evaluate(*(HlEvaluator **)call->state, &arguments, hl_select_all(call->row_count),
                       call->arena, call->result, call->err);
}

const HlMacro *hl_macro_add(HlArena *arena, const HlMacro *earlier, const char *name,
                            const char *definition) {
    HlMacro macro = {hl_arena_printf(arena, "%s", name),
                     definition ? hl_arena_printf(arena, "%s", definition) : NULL,
                     earlier,
                     {.run = run_body, .state_size = sizeof(HlEvaluator *), .open = open_body}};
    return hl_arena_copy(arena, &macro, sizeof macro);
}

const HlMacro *hl_macro_find(const HlMacro *macros, const char *name) {
    while (macros && !hl_text_equals(macros->name, name)) {
        macros = macros->earlier;
    }
    return macros && macros->definition ? macros : NULL;
}

void hl_macros_list(const HlMacro *macros, HlArena *arena, HlNameList *names) {
    for (const HlMacro *macro = macros; macro; macro = macro->earlier) {
        if (hl_macro_find(macros, macro->name) == macro) {
            HL_APPEND(arena, names, macro->name);
        }
    }
}

static HlStatus bind_body(HlBinder binder, const HlAstMacro *syntax, Body *body, HlError *err) {
    HlArena *arena = hl_binder_arena(&binder);
    HlNamedColumnList columns = {0};
    if (++binder.macro_depth > MAX_MACRO_DEPTH) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "macros nest more deeply than the limit of %d levels", MAX_MACRO_DEPTH);
    }
    HL_TRY(hl_check_growth(binder.planner, err));
    for (size_t i = 0; i < syntax->parameters.count; i++) {
        const HlColumnDefinition *parameter = &syntax->parameters.items[i];
        if (hl_columns_find(&syntax->parameters, parameter->name) < i) {
            return hl_fail(err, HL_ERROR_SEMANTIC, "the parameter %s is named twice",
                           parameter->name);
        }
        HL_APPEND(arena, &body->parameters,
                  hl_symbol_new(binder.planner, parameter->name, parameter->type));
        HL_APPEND(arena, &columns, {.name = parameter->name, .symbol = body->parameters.items[i]});
    }
    binder.outer = NULL;
    return hl_bind_plain_expression(&binder, &columns, "a macro", syntax->body, &body->expression,
                                    err);
}

HlStatus hl_macro_check(HlBinder *binder, const HlAstMacro *syntax, HlError *err) {
    Body body = {0};
    HL_TRY(bind_body(*binder, syntax, &body, err));
    for (size_t i = 0; i < body.parameters.count; i++) {
        if (!hl_expression_reads_any(
                body.expression, &(HlSymbolList){.items = &body.parameters.items[i], .count = 1})) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->body->span,
                              "the macro does not use its parameter %s",
                              body.parameters.items[i]->name);
        }
    }
    return HL_OK;
}

static HlStatus bind_call(HlBinder *binder, const HlMacro *macro, HlExpressionList *arguments,
                          HlBinding *binding, HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    HlAstMacro syntax;
    Body *body = HL_NEW(arena, Body);
    HlBinder inner = *binder;
    inner.macros = macro->earlier;
    HL_TRY(hl_parse_macro_text(arena, macro->definition, &syntax, err));
    HL_TRY(bind_body(inner, &syntax, body, err));
    if (arguments->count != body->parameters.count) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "expected %zu arguments, not %zu",
                       body->parameters.count, arguments->count);
    }
    for (size_t i = 0; i < arguments->count; i++) {
        HL_TRY(hl_bind_cast(binder, &arguments->items[i], body->parameters.items[i]->type,
                            HL_CAST_IMPLICIT, err));
    }
    *binding = (HlBinding){.function = &macro->function,
                           .name = macro->name,
                           .arena = arena,
                           .environment = binder->planner->environment,
                           .argument_count = arguments->count,
                           .evaluated_count = arguments->count,
                           .result_type = body->expression->type,
                           .flags = HL_FUNCTION_SEES_NULLS | body->expression->flags,
                           .run = run_body,
                           .data = body};
    return HL_OK;
}

HlStatus hl_bind_macro_call(HlBinder *binder, const HlMacro *macro, HlExpressionList arguments,
                            HlSpan span, const HlExpression **call, HlError *err) {
    HlBinding *binding = HL_NEW(hl_binder_arena(binder), HlBinding);
    if (bind_call(binder, macro, &arguments, binding, err) != HL_OK) {
        err->span = span;
        return hl_error_append(err, " in macro %s", macro->name);
    }
    *call = hl_expression_call(hl_binder_arena(binder), binding, arguments, span);
    return HL_OK;
}
