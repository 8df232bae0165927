/* What an expression can see and may contain, for the files of this folder. */
#pragma once

#include "binder/binder.h"

/* Aggregates, windows and subqueries become plan nodes, but only once their whole clause is bound.
 * Until then each is pending, and its `result` stands for it in expressions. */

typedef struct HlPendingAggregate {
    const HlSymbol *result;
    const HlExpression *call;
    bool distinct;
} HlPendingAggregate;

/* grouping(keys), or with no keys GROUPING__ID. */
typedef struct HlPendingGrouping {
    const HlSymbol *result;
    HlExpressionList keys;
    HlSpan span;
} HlPendingGrouping;

typedef struct HlAggregation {
    HL_LIST(HlPendingAggregate) calls;
    HlExpressionList expressions; /* Each one's `call`, as it was first bound. */
    HlExpressionIndex index;
    HL_LIST(HlPendingGrouping) groupings;
} HlAggregation;

typedef struct HlPendingSortKey {
    const HlExpression *value;
    HlOrder order;
} HlPendingSortKey;

typedef HL_LIST(HlPendingSortKey) HlPendingSortKeyList;

typedef struct HlPendingWindow {
    HlPendingAggregate function;
    HlExpressionList partition;
    HlPendingSortKeyList order;
    HlFrame frame;
} HlPendingWindow;

typedef struct HlWindowing {
    const HlAstSelect *select; /* For its named windows. */
    HL_LIST(HlPendingWindow) calls;
    size_t sort_count;
} HlWindowing;

/* Inside a subquery, a parameter stands for each column that it takes from the query around it. */
typedef struct HlCorrelation {
    const struct HlScope *scope;
    HlSymbolList parameters;
    HlExpressionList arguments;
    bool has_window;
} HlCorrelation;

typedef struct HlPendingSubquery {
    const HlSymbol *result;
    HlJoinKind kind; /* HL_JOIN_SINGLE gives its value, and HL_JOIN_MARK the outcome of `test`. */
    HlPlan *plan;    /* Null once it is planned. */
    const HlSymbol *value; /* Its column. Null for EXISTS. */
    const HlExpression *test;
    HlCorrelation correlation;
    bool is_in_condition;
} HlPendingSubquery;

typedef HL_LIST(HlPendingSubquery) HlPendingSubqueryList;

/* Select-list items, which later clauses can name. */
typedef struct HlAliases {
    HlNameList names;
    HlExpressionList values;
} HlAliases;

typedef struct HlScope {
    const char *clause;
    bool is_condition;
    const HlNamedColumnList *columns;
    const HlAliases *aliases; /* These win over columns. May be null. */
    /* Where a name fits several columns, one of these is meant. May be null. */
    const HlExpressionList *group_keys;
    bool keys_hide_aliases;
    const HlAstWindow *window; /* Inside whose call this is; lead and lag may borrow it. */
    HlNameList column_aliases; /* What AS calls a table function's columns. */
    /* Each is null where it is not allowed. */
    HlAggregation *aggregation;
    HlWindowing *windowing;
    HlPendingSubqueryList *subqueries;
} HlScope;

/* ---- Expressions ---- */

HlStatus hl_bind_expression(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                            const HlExpression **bound, HlError *err);
/* Appends them, with stars expanded. */
HlStatus hl_bind_expressions(HlBinder *binder, const HlScope *scope,
                             const HlAstExpressionList *syntax, HlExpressionList *bound,
                             HlError *err);
/* Appends the conjuncts of a boolean expression, if there is one. */
HlStatus hl_bind_condition(HlBinder *binder, HlScope scope, const HlAstExpression *syntax,
                           HlExpressionList *conditions, HlError *err);

HlStatus hl_bind_literal(HlBinder *binder, const HlAstExpression *syntax,
                         const HlExpression **bound, HlError *err);
/* Speeds up the search for names in a list that will not change. */
void hl_index_columns(HlArena *arena, HlNamedColumnList *columns);
/* A name, or a name after a dot. */
HlStatus hl_bind_name(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                      const HlExpression **bound, HlError *err);
/* The parameter under which a subquery sees a value of the query around it. */
const HlExpression *hl_bind_parameter(HlBinder *binder, HlCorrelation *correlation,
                                      const HlExpression *argument);
/* Whether it stands for a list of columns: a star, or a quoted name that is a regular expression.
 */
bool hl_is_column_pattern(const HlBinder *binder, const HlScope *scope,
                          const HlAstExpression *syntax);
/* Appends the columns that it stands for. */
HlStatus hl_expand_column_pattern(HlBinder *binder, const HlScope *scope,
                                  const HlAstExpression *pattern, HlNamedColumnList *columns,
                                  HlError *err);
/* A call by name, of any kind of function. A table function is allowed only with `is_table`, which
 * then says whether it is one. */
HlStatus hl_bind_function(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                          const HlExpression **bound, bool *is_table, HlError *err);
/* Chooses among overloads, converts the arguments and lets the function bind itself. `seed` has the
 * call's name, and any column aliases. */
HlStatus hl_bind_call(HlBinder *binder, const HlOverloads *overloads, HlBinding seed,
                      HlExpressionList arguments, HlSpan span, const HlExpression **call,
                      HlError *err);
HlStatus hl_bind_window(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                        const HlOverloads *overloads, const HlExpression **bound, HlError *err);
/* Fills in all but the function. */
HlStatus hl_bind_window_keys(HlBinder *binder, const HlScope *scope, const HlAstWindow *window,
                             HlPendingWindow *pending, HlError *err);
/* A function's arguments, where count(*) has none. */
HlStatus hl_bind_aggregate_arguments(HlBinder *binder, const HlScope *scope,
                                     const HlAstExpression *syntax, const HlOverloads *overloads,
                                     HlExpressionList *arguments, HlError *err);
HlStatus hl_bind_grouping(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                          const HlExpression **bound, HlError *err);
HlStatus hl_bind_subquery(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                          const HlExpression **bound, HlError *err);
HlOrder hl_bind_order(const HlBinder *binder, const HlAstSortKey *key);

/* ---- Relations ---- */

HlStatus hl_bind_from(HlBinder *binder, const HlAstRelation *syntax, HlRelation *relation,
                      HlError *err);
/* What an outermost FROM clause was first bound to, or null. */
const HlRelation *hl_binder_find_source(const HlBinder *binder, const HlAstRelation *syntax);
/* A table, a view or a name that WITH gave. */
HlStatus hl_bind_table(HlBinder *binder, const HlAstRelation *syntax, HlRelation *relation,
                       HlError *err);
HlStatus hl_bind_partitioned(HlBinder *binder, const HlAstRelation *syntax, HlRelation *relation,
                             HlError *err);
HlStatus hl_bind_unique_join(HlBinder *binder, const HlAstRelation *syntax, HlRelation *relation,
                             HlError *err);
/* Appends the names that WITH has given. */
void hl_binder_list_ctes(const HlBinder *binder, HlNameList *names);
/* Leaves the plan null if WITH gave no such name. */
HlStatus hl_bind_cte(HlBinder *binder, HlQualifiedName name, HlRelation *relation, HlError *err);
HlStatus hl_bind_select(HlBinder *binder, const HlAstQuery *query, HlRelation *relation,
                        HlError *err);
HlStatus hl_bind_set_operation(HlBinder *binder, const HlAstQuery *query, HlRelation *relation,
                               HlError *err);
/* Applies a query's ORDER BY, LIMIT and the like to a relation that is not a plain SELECT's. */
HlStatus hl_bind_final_clauses(HlBinder *binder, const HlAstQuery *query, HlRelation *relation,
                               HlError *err);
/* Puts a table function's rows on the relation's plan, and appends their columns. */
HlStatus hl_bind_unnest(HlBinder *binder, const HlExpression *call, const HlNameList *names,
                        const char *alias, HlRelation *relation, HlError *err);
/* Appends a new column, and gives its symbol. */
const HlSymbol *hl_relation_add_column(HlBinder *binder, HlRelation *relation, const char *table,
                                       const char *name, const HlType *type);
/* Appends the columns of another table of a join, whose alias must be new. */
HlStatus hl_columns_append(HlArena *arena, HlNamedColumnList *columns,
                           const HlNamedColumnList *more, HlSpan span, HlError *err);
/* Gives a subquery's columns its alias, and the first of them new names. */
HlStatus hl_relation_rename(HlBinder *binder, HlRelation *relation, const char *alias,
                            const HlNameList *names, HlSpan span, HlError *err);
/* The same rows again, under new symbols, without computing them twice. */
HlRelation hl_relation_share(HlBinder *binder, const HlRelation *relation);

/* ---- Planning what is pending ---- */

/* Filters the plan, joining each subquery to it just before the first condition that reads it. */
HlStatus hl_plan_conditions(HlBinder *binder, const HlExpressionList *conditions,
                            HlPendingSubqueryList *subqueries, HlPlan **plan, HlError *err);
/* Joins those that are still pending. */
HlStatus hl_plan_subqueries(HlBinder *binder, HlPendingSubqueryList *subqueries, HlPlan **plan,
                            HlError *err);
HlPlan *hl_plan_windows(HlPlanner *planner, const HlWindowing *windowing, HlPlan *input);
/* Sorts the rows of `columns`, if there are any keys. */
HlPlan *hl_plan_sort(HlPlanner *planner, HlPlan *input, const HlSymbolList *columns,
                     const HlPendingSortKeyList *keys);
/* Projects a pending call's arguments. */
HlAggregateCall hl_plan_call(HlPlanner *planner, HlPlan *project,
                             const HlPendingAggregate *pending);
/* Numbers the rows of each partition from 1. The number is the last symbol of the result. */
HlPlan *hl_plan_row_numbers(HlPlanner *planner, HlPlan *input, HlSymbolList partition,
                            HlSortKeyList order);
/* Gives an aggregate a group for each row of `groups`, even one of no rows. `values` are those of
 * its keys. */
void hl_plan_ensure_groups(HlPlanner *planner, HlPlan *aggregate, HlPlan *groups,
                           const HlExpressionList *values);
/* Appends left[i] <=> right[i] for each i. */
HlStatus hl_bind_sameness(HlBinder *binder, HlExpressionList left, const HlSymbolList *right,
                          HlExpressionList *conditions, HlError *err);

static inline HlArena *hl_binder_arena(const HlBinder *binder) { return binder->planner->arena; }

/* For what has a clear meaning, but fails in Hive. A view that exists goes on working. */
static inline HlStatus hl_binder_refuse(const HlBinder *binder, HlSpan span, const char *reason,
                                        HlError *err) {
    return binder->is_in_view ? HL_OK : hl_fail_at(err, HL_ERROR_SEMANTIC, span, "%s", reason);
}

static inline bool hl_binder_setting(const HlBinder *binder, const char *key, bool fallback) {
    return hl_properties_get_boolean(binder->planner->environment->settings, key, fallback);
}
