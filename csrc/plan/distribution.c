#include "plan/distribution.h"

static HlStatus pass_all(HlCall *call) {
    memset(call->result->booleans, true, call->row_count);
    return HL_OK;
}

static const HlFunction marker = {.run = pass_all};

HlPlan *hl_plan_distribute(HlPlanner *planner, HlPlan *input, HlDistribution distribution) {
    HlArena *arena = planner->arena;
    if (distribution.keys.count == 0) {
        return input;
    }
    HlBinding binding = {.function = &marker,
                         .name = "distribute_by",
                         .argument_count = distribution.keys.count,
                         .result_type = hl_type(HL_BOOLEAN),
                         .flags = HL_FUNCTION_VOLATILE | HL_FUNCTION_SEES_NULLS,
                         .run = pass_all,
                         .data = hl_arena_copy(arena, &distribution.is_sorted, sizeof(bool))};
    HlExpressionList conditions = {0};
    HL_APPEND(arena, &conditions,
              hl_expression_call(arena, hl_arena_copy(arena, &binding, sizeof binding),
                                 distribution.keys, (HlSpan){0}));
    return hl_plan_filter(planner, input, conditions);
}

bool hl_plan_distribution(const HlPlan *filter, HlDistribution *distribution) {
    for (size_t i = 0; i < filter->conditions.count; i++) {
        const HlExpression *condition = filter->conditions.items[i];
        if (condition->kind == HL_EXPRESSION_CALL && condition->binding->function == &marker) {
            *distribution =
                (HlDistribution){condition->arguments, *(const bool *)condition->binding->data};
            return true;
        }
    }
    return false;
}
