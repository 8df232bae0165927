/* Partitioned table functions. noop is a sort; matchpath is a window function that gives each row's
 * path, under a filter and a projection. */
#include "binder/untyped.h"
#include "eval/evaluator.h"
#include "functions/window.h"

typedef struct {
    HlBinder *binder;
    const HlAstExpression *syntax;
    HlRelation input;
    HlWindowing windowing; /* lead and lag may be used without OVER. */
    HlExpressionList arguments;
    HlPendingWindow window;
} Invocation;

static HlStatus read_text(const Invocation *invocation, size_t position, const char *what,
                          HlString *text, HlError *err) {
    const HlExpression *argument = hl_expression_fold(hl_binder_arena(invocation->binder),
                                                      invocation->arguments.items[position]);
    if (!hl_expression_is_text(argument)) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC,
                          invocation->syntax->arguments.items[position]->span,
                          "%s must be a constant string", what);
    }
    *text = argument->constant.strings[0];
    return HL_OK;
}

/* Gives the conditions by their names, in lower case. */
static HlStatus find_symbols(const Invocation *invocation, HlMap *symbols, HlError *err) {
    HlArena *arena = hl_binder_arena(invocation->binder);
    const HlExpressionList *arguments = &invocation->arguments;
    if (arguments->count < 4 || arguments->count % 2 != 0) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, invocation->syntax->span,
                          "%s takes a pattern, then a name and a condition for each symbol, then a "
                          "select list",
                          invocation->syntax->name);
    }
    for (size_t i = 1; i + 1 < arguments->count; i += 2) {
        HlString name = {0};
        HL_TRY(read_text(invocation, i, "a symbol's name", &name, err));
        HlExpressionList condition = {&arguments->items[i + 1], 1};
        if (condition.items[0]->type->kind != HL_BOOLEAN &&
            !hl_untyped_among(invocation->binder->planner, &condition)) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC,
                              invocation->syntax->arguments.items[i + 1]->span,
                              "the symbol %.*s needs a boolean", HL_STRING_ARGS(name));
        }
        hl_map_put(symbols, arena, hl_string(hl_string_to_lower_text(arena, name)),
                   (void *)arguments->items[i + 1]);
    }
    return HL_OK;
}

/* Appends the condition of each step. */
static HlStatus bind_pattern(const Invocation *invocation, HlExpressionList *conditions,
                             const HlPathRepeat **repeats, HlError *err) {
    HlArena *arena = hl_binder_arena(invocation->binder);
    HlMap symbols = {0};
    HlString pattern = {0};
    HL_TRY(find_symbols(invocation, &symbols, err));
    HL_TRY(read_text(invocation, 0, "the pattern", &pattern, err));
    while (pattern.length > 0 && pattern.data[pattern.length - 1] == '.') {
        pattern.length--; /* As Java's split does. */
    }
    HL_LIST(HlPathRepeat) steps = {0};
    do {
        HlString name = {"", 0};
        hl_string_split(&pattern, '.', &name);
        const char *suffix = name.length > 0 ? &name.data[name.length - 1] : "";
        HlPathRepeat repeat = *suffix == '+' ? HL_PATH_ONE_OR_MORE : HL_PATH_ONCE;
        repeat = *suffix == '*' ? HL_PATH_ANY_NUMBER : repeat;
        name.length -= repeat != HL_PATH_ONCE;
        const HlExpression *condition =
            hl_map_get(&symbols, hl_string(hl_string_to_lower_text(arena, name)));
        if (!condition) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, invocation->syntax->arguments.items[0]->span,
                              "Unknown Symbol '%.*s'", HL_STRING_ARGS(name));
        }
        HL_APPEND(arena, &steps, repeat);
        HL_APPEND(arena, conditions, condition);
    } while (pattern.length > 0);
    *repeats = steps.items;
    return HL_OK;
}

static HlStatus bind_whole_row(const Invocation *invocation, const HlExpression **row,
                               HlError *err) {
    HlArena *arena = hl_binder_arena(invocation->binder);
    HlExpressionList fields = {0};
    for (size_t i = 0; i < invocation->input.columns.count; i++) {
        const HlNamedColumn *column = &invocation->input.columns.items[i];
        if (!column->is_hidden) {
            HL_APPEND(arena, &fields, hl_expression_string(arena, hl_string(column->name)));
            HL_APPEND(arena, &fields, hl_expression_column(arena, column->symbol, (HlSpan){0}));
        }
    }
    return hl_bind_builtin(invocation->binder, "named_struct", fields.items, fields.count, row,
                           err);
}

/* Leaves only the input's rows that start a path, and gives them that as a column. */
static HlStatus plan_paths(Invocation *invocation, const HlFunction *function, HlError *err) {
    HlPlanner *planner = invocation->binder->planner;
    HlArena *arena = planner->arena;
    HlExpressionList arguments = {0};
    const HlPathRepeat *repeats = NULL;
    HL_APPEND(arena, &arguments, NULL);
    HL_TRY(bind_pattern(invocation, &arguments, &repeats, err));
    HL_TRY(bind_whole_row(invocation, &arguments.items[0], err));
    HlBinding binding = {.function = function,
                         .name = invocation->syntax->name,
                         .argument_count = arguments.count,
                         .evaluated_count = arguments.count,
                         .result_type = hl_type_array(arena, arguments.items[0]->type),
                         .flags = function->flags,
                         .data = repeats};
    const HlSymbol *path = hl_symbol_new(planner, "tpath", binding.result_type);
    invocation->window.function = (HlPendingAggregate){
        path, hl_expression_call(arena, hl_arena_copy(arena, &binding, sizeof binding), arguments,
                                 invocation->syntax->span)};
    HL_APPEND(arena, &invocation->windowing.calls, invocation->window);

    HlRelation *input = &invocation->input;
    const HlExpression *column = hl_expression_column(arena, path, (HlSpan){0});
    HlExpressionList conditions = {0};
    HL_APPEND(arena, &conditions, hl_builtin_call(planner, "isnotnull", &column, 1));
    input->plan = hl_plan_filter(
        planner, hl_plan_windows(planner, &invocation->windowing, input->plan), conditions);
    HL_APPEND(arena, &input->columns, {.name = path->name, .symbol = path});
    return HL_OK;
}

static HlStatus bind_select_list(const Invocation *invocation, HlString text, HlRelation *relation,
                                 HlError *err) {
    HlBinder *binder = invocation->binder;
    HlArena *arena = hl_binder_arena(binder);
    HlAstSelect select;
    HL_TRY(hl_parse_select_list_text(arena, text, &select, err));
    *relation =
        (HlRelation){.plan = hl_plan_project(binder->planner, invocation->input.plan, NULL)};
    for (size_t i = 0; i < select.items.count; i++) {
        const HlAstSelectItem *item = &select.items.items[i];
        const HlExpression *value = NULL;
        HL_TRY(hl_bind_plain_expression(binder, &invocation->input.columns, "a path's select list",
                                        item->expression, &value, err));
        const char *name = hl_select_item_name(item);
        HL_APPEND(arena, &relation->plan->expressions, value);
        hl_relation_add_column(binder, relation, NULL,
                               name ? name : hl_arena_printf(arena, "matchpath_col_%zu", i),
                               value->type);
    }
    return HL_OK;
}

static HlStatus bind_paths(Invocation *invocation, const HlFunction *function, HlRelation *relation,
                           HlError *err) {
    HlString text = {0};
    size_t last = invocation->arguments.count - 1;
    HL_TRY(plan_paths(invocation, function, err));
    HL_TRY(read_text(invocation, last, "the select list", &text, err));
    if (bind_select_list(invocation, text, relation, err) != HL_OK) {
        err->span = invocation->syntax->arguments.items[last]->span; /* It was one in the string. */
        return HL_FAILED;
    }
    return HL_OK;
}

static HlPlan *plan_in_order(const Invocation *invocation) {
    HlPlanner *planner = invocation->binder->planner;
    const HlPendingWindow *window = &invocation->window;
    HlPendingSortKeyList keys = {0};
    for (size_t i = 0; i < window->partition.count; i++) {
        HL_APPEND(planner->arena, &keys, {window->partition.items[i], {.nulls_first = true}});
    }
    for (size_t i = 0; i < window->order.count; i++) {
        HL_APPEND(planner->arena, &keys, window->order.items[i]);
    }
    return hl_plan_sort(planner, invocation->input.plan, &invocation->input.plan->output, &keys);
}

HlStatus hl_bind_partitioned(HlBinder *binder, const HlAstRelation *syntax, HlRelation *relation,
                             HlError *err) {
    const HlAstExpression *call = syntax->expression;
    HlOverloads overloads = {0};
    HL_TRY(hl_builtins_find(hl_binder_arena(binder), call->name, &overloads, err));
    if (overloads.count == 0 || !(overloads.items[0].function->flags & HL_FUNCTION_PARTITIONED)) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, call->span, "Unknown Table Function %s",
                          call->name);
    }
    Invocation invocation = {.binder = binder, .syntax = call};
    HL_TRY(hl_bind_from(binder, syntax->left, &invocation.input, err));
    HlScope scope = {.clause = call->name, .columns = &invocation.input.columns};
    HL_TRY(hl_bind_window_keys(binder, &scope, call->window, &invocation.window, err));
    scope.windowing = &invocation.windowing;
    scope.window = call->window;
    HL_TRY(hl_bind_expressions(binder, &scope, &call->arguments, &invocation.arguments, err));
    if (overloads.items[0].function->window) {
        HL_TRY(bind_paths(&invocation, overloads.items[0].function, relation, err));
    } else {
        *relation = (HlRelation){plan_in_order(&invocation), invocation.input.columns};
    }
    return hl_relation_rename(binder, relation, syntax->alias, &(HlNameList){0}, syntax->span, err);
}
