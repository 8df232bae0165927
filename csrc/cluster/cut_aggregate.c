/* Each task aggregates its own rows, and sends the groups' states. Where a function cannot send its
 * state, the rows go. */
#include "cluster/cut.h"
#include "functions/partial.h"
#include "plan/aggregate_steps.h"

/* The arguments of the DISTINCT calls that are not keys, and whether each call takes them all. */
static HlSymbolList distinct_arguments(HlArena *arena, const HlPlan *plan, bool *are_shared) {
    const HlSymbolList *keys = &plan->aggregate.keys;
    HlSymbolList all = hl_symbols_join(arena, keys, NULL);
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < plan->aggregate.calls.count; i++) {
        const HlAggregateCall *call = &plan->aggregate.calls.items[i];
        if (call->distinct) {
            HlSymbolList own = hl_symbols_join(arena, keys, NULL);
            hl_symbols_add_all(arena, &own, &call->arguments);
            hl_symbols_add_all(arena, &all, &call->arguments);
            fewest = hl_min(fewest, own.count);
        }
    }
    *are_shared = fewest == all.count;
    return (HlSymbolList){all.items + keys->count, all.count - keys->count};
}

/* Null if it can be split. */
static const char *obstacle(HlArena *arena, const HlPlan *plan) {
    for (size_t i = 0; i < plan->aggregate.calls.count; i++) {
        const HlAggregateCall *call = &plan->aggregate.calls.items[i];
        if (call->distinct ? plan->aggregate.presence != NULL
                           : !hl_aggregate_can_split(call->binding)) {
            return hl_arena_printf(arena, "%s has no partial result", call->binding->name);
        }
    }
    return NULL;
}

HlStatus hl_cut_aggregate(HlJob *job, HlPlan *plan, HlFragment *fragment, HlError *err) {
    HlArena *arena = job->planner->arena;
    HlSymbolList keys = plan->aggregate.keys;
    const char *reason = obstacle(arena, plan);
    if (!reason && !hl_fragment_is_grouped(fragment, &keys)) {
        bool are_shared = false;
        HlSymbolList arguments = distinct_arguments(arena, plan, &are_shared);
        HlPlan *first = hl_plan_first_steps(job->planner, plan, hl_plan_input(plan),
                                            hl_symbols_join(arena, &keys, &arguments));
        first->aggregate.presence = plan->aggregate.presence;
        plan->aggregate.presence = NULL;
        if (are_shared) {
            /* Once each value is in one task, and there only once, DISTINCT is done. */
            for (size_t i = 0; i < plan->aggregate.calls.count; i++) {
                plan->aggregate.calls.items[i].distinct = false;
            }
            HL_TRY(hl_cut_aggregate(job, first, fragment, err));
            return hl_cut_aggregate(job, plan, fragment, err);
        }
        hl_fragment_extend(fragment, first);
        reason = arguments.count > 0 ? "its DISTINCT calls have different arguments" : NULL;
    }
    HL_TRY(keys.count > 0 ? hl_fragment_group(job, fragment, keys, err)
                          : hl_fragment_gather(job, fragment, reason, err));
    hl_fragment_extend(fragment, plan);
    return HL_OK;
}
