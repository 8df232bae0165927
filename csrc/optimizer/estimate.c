#include "optimizer/estimate.h"

#include <math.h>

#include "plan/memory_table.h"
#include "storage/snapshot.h"

double hl_estimate_selectivity(const HlExpression *condition) {
    if (condition->kind != HL_EXPRESSION_CALL) {
        return 0.5;
    }
    bool is_or = hl_expression_has_form(condition, HL_FORM_OR);
    if (!is_or && !hl_expression_has_form(condition, HL_FORM_AND)) {
        bool is_equality = condition->binding->flags & HL_FUNCTION_EQUALITY;
        return is_equality ? 0.05 : (condition->arguments.count == 1 ? 0.8 : 0.25);
    }
    double product = 1;
    for (size_t i = 0; i < condition->arguments.count; i++) {
        double kept = hl_estimate_selectivity(condition->arguments.items[i]);
        product *= is_or ? 1 - kept : kept;
    }
    return is_or ? 1 - product : product;
}

static HlEstimate filtered(HlEstimate estimate, const HlExpressionList *conditions) {
    estimate.grouped_rows = 0;
    for (size_t i = 0; i < conditions->count; i++) {
        estimate.rows *= hl_estimate_selectivity(conditions->items[i]);
    }
    return estimate;
}

static HlEstimate exactly(double rows) { return (HlEstimate){rows, rows}; }

static HlEstimate scaled(HlEstimate estimate, double factor) {
    return (HlEstimate){estimate.rows * factor, estimate.unfiltered_rows * factor};
}

static HlEstimate grouped(HlEstimate input) {
    HlEstimate groups = scaled(input, 0.25);
    groups.grouped_rows = input.rows;
    return groups;
}

static double table_rows(const HlScan *scan) {
    double row_size = 1;
    for (size_t i = 0; i < scan->table->columns.count; i++) {
        row_size += scan->table->columns.items[i].type->layout >= HL_LAYOUT_STRING ? 16 : 7;
    }
    return (double)hl_table_files_size(scan->files) / row_size;
}

/* A condition on partitions has done its work, since only their files were listed. */
static HlEstimate estimate_scan(HlArena *arena, const HlScan *scan) {
    HlSymbolList partitioning = hl_scan_partition_symbols(arena, scan);
    HlEstimate estimate = exactly(table_rows(scan));
    estimate.cautious_rows = estimate.rows / 4;
    for (size_t i = 0; i < scan->conditions.count; i++) {
        if (!hl_expression_reads_only(scan->conditions.items[i], &partitioning)) {
            estimate.rows *= hl_estimate_selectivity(scan->conditions.items[i]);
        }
    }
    return estimate;
}

HlEstimate hl_estimate_node(HlArena *arena, const HlPlan *plan) {
    HlEstimate input = plan->inputs.count > 0 ? hl_plan_input(plan)->estimate : (HlEstimate){0};
    HlEstimate sum = {0};
    switch (plan->kind) {
    case HL_PLAN_SCAN:
        return estimate_scan(arena, &plan->scan);
    case HL_PLAN_SHARED:
        input = plan->shared.source->plan->estimate;
        return (HlEstimate){input.rows, input.unfiltered_rows};
    case HL_PLAN_VALUES:
        return exactly((double)plan->rows.count);
    case HL_PLAN_MEMORY:
        return exactly((double)hl_memory_table_row_count(plan->memory.table));
    case HL_PLAN_FILTER:
        return filtered(input, &plan->conditions);
    case HL_PLAN_PROJECT:
        return input;
    case HL_PLAN_EXPAND:
        return scaled(input, (double)plan->rows.count);
    case HL_PLAN_UNNEST:
        return scaled(input, 4);
    case HL_PLAN_AGGREGATE:
        return plan->aggregate.keys.count > 0 ? grouped(input) : exactly(1);
    case HL_PLAN_LIMIT:
        return (HlEstimate){fmin(input.rows, (double)plan->limit.count), input.unfiltered_rows};
    default:
        for (size_t i = 0; i < plan->inputs.count; i++) {
            sum.rows += plan->inputs.items[i]->estimate.rows;
            sum.unfiltered_rows += plan->inputs.items[i]->estimate.unfiltered_rows;
            sum.cautious_rows += plan->inputs.items[i]->estimate.cautious_rows;
        }
        return sum;
    }
}
