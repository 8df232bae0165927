/* Query plans. The binder builds one, the optimizer rewrites it in place, and then it is read-only.
 * Unless its kind says otherwise, a node's output is any subset of the symbols that it has to hand.
 */
#pragma once

#include "catalog/table.h"
#include "plan/expression.h"
#include "rows/sort_key.h"

typedef struct HlPlan HlPlan;
typedef HL_LIST(HlPlan *) HlPlanList;

#define HL_NO_LIMIT SIZE_MAX

/* A hidden BIGINT that tells apart the rows that one statement scans. */
#define HL_ROW_ID_COLUMN "hivelite__row__id"

typedef enum HlVirtualColumn {
    HL_VIRTUAL_FILE_NAME,
    HL_VIRTUAL_ROW_ID,
    HL_VIRTUAL_OFFSET
} HlVirtualColumn;

typedef struct HlScanColumn {
    const HlSymbol *symbol;
    /* Among the table's columns, then its partition columns, then the virtual ones. */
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

typedef struct HlWindowCall {
    HlAggregateCall call; /* An aggregate, or a function with a `window`. */
    HlFrame frame;
} HlWindowCall;

typedef struct HlWindow {
    HlSymbolList partition;
    HlSortKeyList order;
    HL_LIST(HlWindowCall) calls;
    /* Every call is a ranking, and rows that rank after this in their partition may be dropped. */
    size_t rank_limit;
} HlWindow;

typedef struct HlJoin {
    HlJoinKind kind;
    HlExpressionList conditions; /* Tried in order. */
    /* In a mark join: the OR of `test`, which may be null for true, over the matching rows. */
    const HlSymbol *mark;
    const HlExpression *test;
} HlJoin;

/* A plan that is run once, however many nodes read its rows. */
typedef struct HlSharedPlan {
    HlPlan *plan;
    const struct HlSpool *rows; /* Once it has run. */
} HlSharedPlan;

typedef HL_LIST(HlSharedPlan *) HlSharedPlanList;

typedef struct HlEstimate {
    double rows;
    double unfiltered_rows; /* Had no condition applied. It bounds the distinct values of a key. */
    double grouped_rows;    /* If it is an aggregate's result: the rows that went into that. */
    double cautious_rows;   /* If it is a table's filtered rows: as many as may well be kept. */
} HlEstimate;

typedef enum HlPlanKind {
    HL_PLAN_SCAN,
    HL_PLAN_VALUES,
    HL_PLAN_MEMORY, /* A table that the host has lent. */
    HL_PLAN_SHARED,
    HL_PLAN_FILTER,
    HL_PLAN_PROJECT,
    HL_PLAN_EXPAND,    /* Each input row once for each of `rows`. */
    HL_PLAN_UNNEST,    /* Each input row beside each row that a table function makes of it. */
    HL_PLAN_TRANSFORM, /* The lines that a script writes. */
    HL_PLAN_JOIN,      /* The left input streams past the right one. */
    HL_PLAN_UNION,     /* All rows of its inputs, each of which gives the union's own symbols. */
    HL_PLAN_WINDOW,
    HL_PLAN_AGGREGATE, /* Gives its keys, then its calls' results. */
    HL_PLAN_SORT,      /* Stable. */
    HL_PLAN_LIMIT,
    HL_PLAN_RECEIVE, /* Rows from other processes. Only cluster/ makes one, after the optimizer. */
} HlPlanKind;

struct HlPlan {
    HlPlanKind kind;
    HlPlanList inputs;
    HlSymbolList output;
    HlEstimate estimate; /* Once joins have been ordered. */
    HlMeter *meter;      /* Null except under EXPLAIN ANALYZE. */
    union {
        HlScan scan;
        HL_LIST(HlExpressionList) rows; /* VALUES and EXPAND. */
        HlExpressionList conditions;    /* FILTER: tried in order. */
        struct {
            HlExpressionList expressions; /* PROJECT: one for each output symbol. */
            HlExpressionIndex index;      /* For hl_project_value, while the node is built. */
        };
        struct {
            HlSymbolList keys;
            HlAggregateCallList calls;
            /* Optional: a row in which it is NULL makes its group, but is given to no call. */
            const HlSymbol *presence;
        } aggregate;
        HlWindow window;
        HlJoin join;
        struct {
            const HlMemoryTable *table;
            const char *name;
            HlSymbolList columns; /* One for each of the table's. */
        } memory;
        struct {
            HlSharedPlan *source;
            HlSymbolList symbols; /* The source's, one for each output symbol. */
        } shared;
        struct {
            const HlExpression *call;
            HlSymbolList results; /* One for each field of the function's rows. */
            bool is_outer;
        } unnest;
        struct {
            const HlAstTransform *script;
            HlSymbolList arguments;
            HlSymbolList results; /* One for each column of the script's output. */
        } transform;
        struct {
            HlSortKeyList keys;
            size_t limit; /* Only so many of the first rows are wanted. */
        } sort;
        struct {
            size_t offset;
            size_t count;
        } limit;
        struct {
            size_t stage;
            const struct HlOperatorDef *def;
            struct HlInbox *inbox;
        } receive;
    };
};

/* What all of a statement's plans are built with. */
typedef struct HlPlanner {
    HlArena *arena;
    const HlEnvironment *environment;
    size_t symbol_count;
    HL_LIST(const HlTable *) tables; /* Each table and view that has been named, even by a view. */
    bool has_untyped_call;           /* See binder/untyped.h. */
} HlPlanner;

const HlSymbol *hl_symbol_new(HlPlanner *planner, const char *name, const HlType *type);

/* A node that gives its input's symbols. `input` may be null. */
HlPlan *hl_plan_new(HlPlanner *planner, HlPlanKind kind, HlPlan *input);
/* The input itself, if there are no conditions. */
HlPlan *hl_plan_filter(HlPlanner *planner, HlPlan *input, HlExpressionList conditions);
HlPlan *hl_plan_limit(HlPlanner *planner, HlPlan *input, size_t offset, size_t count);
HlPlan *hl_plan_aggregate(HlPlanner *planner, HlPlan *input, HlSymbolList keys,
                          HlAggregateCallList calls);
/* Gives all the symbols that a join of this kind can, short of a mark. */
HlPlan *hl_plan_join(HlPlanner *planner, HlJoinKind kind, HlPlan *left, HlPlan *right,
                     HlExpressionList conditions);
/* One row of no columns. */
HlPlan *hl_plan_single_row(HlPlanner *planner);

/* A second reader of a plan's rows, under new symbols. `plan` becomes the first, in place. */
HlPlan *hl_plan_share(HlPlanner *planner, HlPlan *plan);
/* Appends the shared plans that are not listed yet, each after those that it reads. */
void hl_plan_find_shared(HlArena *arena, const HlPlan *plan, HlSharedPlanList *found);

/* A projection that passes on `kept`, which may be null, and to which more can be added. */
HlPlan *hl_plan_project(HlPlanner *planner, HlPlan *input, const HlSymbolList *kept);
void hl_project_add(HlPlanner *planner, HlPlan *project, const HlSymbol *symbol,
                    const HlExpression *value);
/* The symbol under which a projection gives `value`, which is added if it is not there. */
const HlSymbol *hl_project_value(HlPlanner *planner, HlPlan *project, const HlExpression *value);

static inline HlPlan *hl_plan_input(const HlPlan *plan) { return plan->inputs.items[0]; }

HlSymbolList hl_scan_partition_symbols(HlArena *arena, const HlScan *scan);

/* Whether a join gives the columns of an input (0 is the left), and that input's unmatched rows. */
bool hl_join_gives_columns(HlJoinKind kind, size_t side);
bool hl_join_keeps_unmatched(HlJoinKind kind, size_t side);

/* Visits the place of each expression that the node itself holds. */
void hl_plan_visit_expressions(HlPlan *plan,
                               void (*visit)(void *context, const HlExpression **place),
                               void *context);
/* Whether any of those expressions does. */
bool hl_node_reads_any(const HlPlan *plan, const HlSymbolList *symbols);
/* Whether it is sure to give exactly one row. */
bool hl_plan_gives_one_row(const HlPlan *plan);
/* The flags of all the functions that the node itself calls. */
unsigned hl_plan_flags(const HlPlan *plan);

/* One line for each node, as EXPLAIN shows it. */
void hl_plan_explain(HlArena *arena, const HlPlan *plan, HlNameList *lines);
