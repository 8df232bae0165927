#include "plan/aggregate_steps.h"

#include "functions/partial.h"

bool hl_plan_has_small_steps(const HlPlan *aggregate) {
    const HlAggregateCallList *calls = &aggregate->aggregate.calls;
    for (size_t i = 0; i < calls->count; i++) {
        const HlBinding *binding = calls->items[i].binding;
        if (calls->items[i].distinct || !binding->aggregate->is_summary ||
            !hl_aggregate_can_split(binding)) {
            return false;
        }
    }
    return true;
}

HlPlan *hl_plan_first_steps(HlPlanner *planner, HlPlan *aggregate, HlPlan *input,
                            HlSymbolList keys) {
    HlArena *arena = planner->arena;
    HlAggregateCallList partials = {0};
    for (size_t i = 0; i < aggregate->aggregate.calls.count; i++) {
        HlAggregateCall *call = &aggregate->aggregate.calls.items[i];
        if (!call->distinct) {
            HlAggregateSteps steps = hl_aggregate_split(arena, call->binding);
            const HlSymbol *state =
                hl_symbol_new(planner, call->result->name, steps.partial->result_type);
            HL_APPEND(arena, &partials, {state, steps.partial, call->arguments});
            *call = (HlAggregateCall){call->result, steps.final};
            HL_APPEND(arena, &call->arguments, state);
        }
    }
    return hl_plan_aggregate(planner, input, keys, partials);
}
