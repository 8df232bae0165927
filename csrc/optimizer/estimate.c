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

HlEstimate hl_estimate_node(const HlPlan *plan, const HlEstimate *inputs) {
    HlEstimate sum = {0};
    switch (plan->kind) {
    case HL_PLAN_SCAN:
        return filtered(exactly(table_rows(&plan->scan)), &plan->scan.conditions);
    case HL_PLAN_VALUES:
        return exactly((double)plan->rows.count);
    case HL_PLAN_MEMORY:
        return exactly((double)hl_memory_table_row_count(plan->memory.table));
    case HL_PLAN_FILTER:
        return filtered((HlEstimate){inputs[0].rows, inputs[0].unfiltered_rows}, &plan->conditions);
    case HL_PLAN_PROJECT:
        return inputs[0];
    case HL_PLAN_EXPAND:
        return scaled(inputs[0], (double)plan->rows.count);
    case HL_PLAN_UNNEST:
        return scaled(inputs[0], 4);
    case HL_PLAN_AGGREGATE:
        return plan->aggregate.keys.count > 0 ? grouped(inputs[0]) : exactly(1);
    case HL_PLAN_LIMIT:
        return (HlEstimate){fmin(inputs[0].rows, (double)plan->limit.count),
                            inputs[0].unfiltered_rows};
    default:
        for (size_t i = 0; i < plan->inputs.count; i++) {
            sum = (HlEstimate){sum.rows + inputs[i].rows,
                               sum.unfiltered_rows + inputs[i].unfiltered_rows};
        }
        return sum;
    }
}
