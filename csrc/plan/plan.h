/* Query plans. The binder builds one, the optimizer rewrites it in place, and then it is read-only.
 * Only projections, filters, scans and joins hold expressions; the other nodes name symbols. */
#pragma once

#include "catalog/table.h"
#include "plan/expression.h"
#include "rows/sort_key.h"

typedef struct HlPlan HlPlan;
typedef HL_LIST(HlPlan *) HlPlanList;

#define HL_NO_LIMIT SIZE_MAX

typedef struct HlScanColumn {
    const HlSymbol *symbol;
    /* Among the table's columns, then its partition columns, then INPUT__FILE__NAME. */
    size_t position;
} HlScanColumn;

typedef struct HlScan {
    const HlTable *table;
    HL_LIST(HlScanColumn) columns; /* Those in the output, and those that the conditions read. */
    HlExpressionList conditions;
    const struct HlTableFiles *files; /* Listed just before the plan runs. */
} HlScan;

typedef struct HlSortKey {
    const HlSymbol *symbol;
    HlOrder order;
} HlSortKey;

typedef HL_LIST(HlSortKey) HlSortKeyList;

typedef struct HlAggregateCall {
    const HlSymbol *result;
    const HlBinding *binding;
    HlSymbolList arguments;
    bool distinct;
} HlAggregateCall;

typedef HL_LIST(HlAggregateCall) HlAggregateCallList;

typedef enum HlPlanKind {
    HL_PLAN_SCAN,
    HL_PLAN_VALUES,
    HL_PLAN_FILTER,
    HL_PLAN_PROJECT,
    HL_PLAN_AGGREGATE, /* Gives its keys, then its calls' results. */
    HL_PLAN_SORT,      /* Stable. */
    HL_PLAN_LIMIT,
} HlPlanKind;

struct HlPlan {
    HlPlanKind kind;
    HlPlanList inputs;
    HlSymbolList output;
    union {
        HlScan scan;
        HL_LIST(HlExpressionList) rows; /* VALUES. */
        HlExpressionList conditions;    /* FILTER: tried in order. */
        HlExpressionList expressions;   /* PROJECT: one for each output symbol. */
        struct {
            HlSymbolList keys;
            HlAggregateCallList calls;
        } aggregate;
        struct {
            HlSortKeyList keys;
            size_t limit; /* Only so many of the first rows are wanted. */
        } sort;
        struct {
            size_t offset;
            size_t count;
        } limit;
    };
};

/* What all of a statement's plans are built with. */
typedef struct HlPlanner {
    HlArena *arena;
    const HlEnvironment *environment;
    size_t symbol_count;
} HlPlanner;

const HlSymbol *hl_symbol_new(HlPlanner *planner, const char *name, const HlType *type);

/* A node that gives its input's symbols. `input` may be null. */
HlPlan *hl_plan_new(HlPlanner *planner, HlPlanKind kind, HlPlan *input);
/* The input itself, if there are no conditions. */
HlPlan *hl_plan_filter(HlPlanner *planner, HlPlan *input, HlExpressionList conditions);
HlPlan *hl_plan_limit(HlPlanner *planner, HlPlan *input, size_t offset, size_t count);
HlPlan *hl_plan_aggregate(HlPlanner *planner, HlPlan *input, HlSymbolList keys,
                          HlAggregateCallList calls);
/* A projection that passes on `kept`, which may be null, and to which more can be added. */
HlPlan *hl_plan_project(HlPlanner *planner, HlPlan *input, const HlSymbolList *kept);
void hl_project_add(HlPlanner *planner, HlPlan *project, const HlSymbol *symbol,
                    const HlExpression *value);
/* The symbol under which a projection gives `value`, which is added if it is not there. */
const HlSymbol *hl_project_value(HlPlanner *planner, HlPlan *project, const HlExpression *value);

static inline HlPlan *hl_plan_input(const HlPlan *plan) { return plan->inputs.items[0]; }

/* Visits the place of each expression that the node itself holds. */
void hl_plan_visit_expressions(HlPlan *plan,
                               void (*visit)(void *context, const HlExpression **place),
                               void *context);
/* The flags of all the functions that the node itself calls. */
unsigned hl_plan_flags(const HlPlan *plan);

/* One line for each node, as EXPLAIN shows it. */
void hl_plan_explain(HlArena *arena, const HlPlan *plan, HlNameList *lines);
