/* Turns syntax into plans: resolves names, chooses functions, and makes conversions explicit. */
#pragma once

#include "base/map.h"
#include "functions/cast.h"
#include "functions/registry.h"
#include "plan/plan.h"

/* The queries around a subquery, from the nearest outwards. */
typedef struct HlOuterQuery {
    struct HlCorrelation *correlation;
    const struct HlOuterQuery *next;
    size_t depth; /* Of the subquery. */
} HlOuterQuery;

typedef struct HlMacro HlMacro;

/* A name that the host has given to rows of its own. */
typedef struct HlRegisteredTable {
    const char *name;
    HlMemoryTable *table; /* Null once the name is free again. */
    HlArena *holder;
} HlRegisteredTable;

typedef struct HlBinder {
    HlPlanner *planner;
    HlCatalog *catalog;
    HlRegistry *registry;
    const HlMap *registered_tables; /* Null in a view, which outlasts them. */
    const HlMacro *macros;
    HlExpressionList placeholders; /* What the question marks of a prepared query stand for. */
    const char *database;          /* Where unqualified tables are looked up. */
    struct HlCteScope *ctes;
    const HlOuterQuery *outer;
    size_t depth; /* Of the query being bound, counting views. */
    size_t macro_depth;
    bool is_in_view;
    bool names_by_place; /* In a view that lacks HL_VIEW_HAS_HIVE_NAMES. */
    HlMap sources;       /* The outermost FROM clauses, by the address of their syntax. */
    const struct HlBranchGrouping *groupings; /* Of the queries that read those. */
} HlBinder;

typedef struct HlNamedColumn {
    const char *table; /* Or null. */
    const char *name;
    const HlSymbol *symbol;
    bool is_hidden; /* Can be named, but a star leaves it out. */
    /* The second column of a pair in USING, which an unqualified star leaves out. */
    bool is_repeat;
    bool is_partition; /* Of a table. A function's lone star leaves it out. */
    const char *label; /* In a result: the name, with its table if a star brought it in. */
} HlNamedColumn;

typedef struct HlNamedColumnList {
    HlNamedColumn *items;
    size_t count;
    size_t capacity;
    const struct HlColumnIndex *index; /* Optional, for a list that is complete. */
} HlNamedColumnList;

/* A plan, with the names that its symbols go by. */
typedef struct HlRelation {
    HlPlan *plan;
    HlNamedColumnList columns;
} HlRelation;

/* Makes the names visible to all that is bound from now on. */
HlStatus hl_binder_add_ctes(HlBinder *binder, const HlAstCteList *ctes, HlError *err);

/* Queries that have the very same FROM syntax share its rows, and must be optimized together.
 * The plan gives exactly the relation's columns, in order. */
HlStatus hl_bind_query(HlBinder *binder, const HlAstQuery *query, HlRelation *relation,
                       HlError *err);
/* The same, for rows that will be stored: column i is converted to types[i]. */
HlStatus hl_bind_query_as(HlBinder *binder, const HlAstQuery *query, const HlTypeList *types,
                          HlRelation *relation, HlError *err);
/* A scan of all of a table, under the name `alias`. */
HlRelation hl_bind_scan(HlBinder *binder, const HlTable *table, const char *alias);

/* An expression over some columns, with no aggregates, windows or subqueries. `clause` names its
 * place, for errors. */
HlStatus hl_bind_plain_expression(HlBinder *binder, const HlNamedColumnList *columns,
                                  const char *clause, const HlAstExpression *syntax,
                                  const HlExpression **bound, HlError *err);

/* Replaces `*expression` by its conversion, unless it has that type. */
HlStatus hl_bind_cast(HlBinder *binder, const HlExpression **expression, const HlType *type,
                      HlCastRules rules, HlError *err);
/* A call of a built-in that is sure to accept these arguments, such as AND of booleans. */
const HlExpression *hl_builtin_call(HlPlanner *planner, const char *name,
                                    const HlExpression *const *arguments, size_t count);
/* A call of a built-in. */
HlStatus hl_bind_builtin(HlBinder *binder, const char *name, const HlExpression *const *arguments,
                         size_t count, const HlExpression **call, HlError *err);
