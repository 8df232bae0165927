#include "optimizer/optimizer.h"

#include "optimizer/rules.h"
#include "storage/table_reader.h"

HlStatus hl_optimize(HlPlanner *planner, HlTransaction *transaction, HlPlanList *plans,
                     HlError *err) {
    static HlPlan *(*const rules[])(HlPlanner *, HlPlan *) = {hl_push_filters, hl_fold_constants,
                                                              hl_push_limits, hl_prune_columns};
    for (size_t i = 0; planner->environment->options.optimize && i < plans->count; i++) {
        for (size_t rule = 0; rule < HL_COUNT_OF(rules); rule++) {
            plans->items[i] = rules[rule](planner, plans->items[i]);
        }
    }
    return hl_snapshot_take(transaction, planner, plans, err);
}
