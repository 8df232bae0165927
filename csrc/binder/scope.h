/* What an expression can see and may contain, for the files of this folder. */
#pragma once

#include "binder/binder.h"

/* An aggregate that a query block mentions. `result` stands for it in expressions. */
typedef struct HlPendingAggregate {
    const HlSymbol *result;
    const HlExpression *call;
    bool distinct;
} HlPendingAggregate;

typedef HL_LIST(HlPendingAggregate) HlPendingAggregateList;

/* Select-list items, which HAVING and ORDER BY can name. */
typedef struct HlAliases {
    HlNameList names;
    HlExpressionList values;
} HlAliases;

typedef struct HlScope {
    const char *clause;
    const HlNamedColumnList *columns;
    const HlAliases *aliases;           /* These win over columns. May be null. */
    HlPendingAggregateList *aggregates; /* Null where they are not allowed. */
} HlScope;

HlStatus hl_bind_expression(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                            const HlExpression **bound, HlError *err);
/* Appends the conjuncts of a boolean expression. */
HlStatus hl_bind_condition(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                           HlExpressionList *conditions, HlError *err);
HlStatus hl_bind_literal(HlBinder *binder, const HlAstExpression *syntax,
                         const HlExpression **bound, HlError *err);
/* A name, or a name after a dot. */
HlStatus hl_bind_name(HlBinder *binder, const HlScope *scope, const HlAstExpression *syntax,
                      const HlExpression **bound, HlError *err);
/* Appends the columns that a star stands for. */
HlStatus hl_expand_star(HlBinder *binder, const HlScope *scope, const HlAstExpression *star,
                        HlNamedColumnList *columns, HlError *err);
/* Chooses among overloads, converts the arguments and lets the function bind itself. */
HlStatus hl_bind_call(HlBinder *binder, const HlOverloads *overloads, const char *name,
                      HlExpressionList arguments, HlSpan span, const HlExpression **call,
                      HlError *err);

HlStatus hl_bind_from(HlBinder *binder, const HlAstRelation *syntax, HlRelation *relation,
                      HlError *err);
HlStatus hl_bind_select(HlBinder *binder, const HlAstQuery *query, HlRelation *relation,
                        HlError *err);

static inline HlArena *hl_binder_arena(const HlBinder *binder) { return binder->planner->arena; }

static inline bool hl_binder_setting(const HlBinder *binder, const char *key, bool fallback) {
    return hl_properties_get_boolean(binder->planner->environment->settings, key, fallback);
}
