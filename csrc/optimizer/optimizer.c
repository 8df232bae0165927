#include "optimizer/optimizer.h"

#include "optimizer/rules.h"
#include "storage/snapshot.h"

static HlRoots find_roots(HlArena *arena, HlPlanList *plans) {
    HlRoots roots = {0};
    HlSharedPlanList shared = {0};
    for (size_t i = 0; i < plans->count; i++) {
        HL_APPEND(arena, &roots, {.plan = &plans->items[i]});
        hl_plan_find_shared(arena, plans->items[i], &shared);
    }
    for (size_t i = shared.count; i-- > 0;) {
        HL_APPEND(arena, &roots, {&shared.items[i]->plan, shared.items[i]});
    }
    return roots;
}

HlStatus hl_optimize(HlPlanner *planner, HlTransaction *transaction, HlPlanList *plans,
                     HlError *err) {
    bool rewrites = planner->environment->options.optimize;
    HlRoots roots = find_roots(planner->arena, plans);
    if (rewrites) {
        hl_push_filters(planner, &roots);
        for (size_t i = 0; i < roots.count; i++) {
            *roots.items[i].plan =
                hl_push_limits(planner, hl_fold_constants(planner, *roots.items[i].plan));
        }
        hl_prune_columns(planner, &roots);
        for (size_t i = 0; i < roots.count; i++) {
            hl_limit_rankings(*roots.items[i].plan);
        }
    }
    HlPlanList all = {0};
    for (size_t i = 0; i < roots.count; i++) {
        HL_APPEND(planner->arena, &all, *roots.items[i].plan);
    }
    HL_TRY(hl_snapshot_take(transaction, planner, &all, err));
    if (rewrites) {
        hl_share_scans(planner, &roots);
        roots = find_roots(planner->arena, plans);
        hl_order_joins(planner, &roots);
        HL_TRY(hl_check_products(planner, &roots, err));
        for (size_t i = 0; i < roots.count; i++) {
            hl_aggregate_early(planner, *roots.items[i].plan);
        }
        hl_prune_columns(planner, &roots);
    }
    return HL_OK;
}
