/* Bound expressions. They are immutable, so plans share them freely, and live in the statement's
 * arena. Every conversion is an explicit call. */
#pragma once

#include "base/map.h"
#include "functions/function.h"

/* A column of a plan. Its id is unique in the statement, and no rewrite changes it. */
typedef struct HlSymbol {
    size_t id;
    const char *name;
    const HlType *type;
} HlSymbol;

typedef HL_LIST(const HlSymbol *) HlSymbolList;

typedef enum HlExpressionKind {
    HL_EXPRESSION_CONSTANT,
    HL_EXPRESSION_COLUMN,
    HL_EXPRESSION_CALL
} HlExpressionKind;

enum { HL_PINNING_FLAGS = HL_FUNCTION_VOLATILE | HL_FUNCTION_GUARDED | HL_FUNCTION_CALLING_THREAD };

typedef struct HlExpression HlExpression;
typedef HL_LIST(const HlExpression *) HlExpressionList;

struct HlExpression {
    HlExpressionKind kind;
    const HlType *type;
    HlSpan span;
    uint64_t hash;  /* The same for equal expressions. */
    unsigned flags; /* The HL_PINNING_FLAGS of every function inside it. */
    union {
        HlVector constant;
        const HlSymbol *symbol;
        struct {
            const HlBinding *binding;
            HlExpressionList arguments;
        };
    };
};

/* `value` must last as long as the arena. */
const HlExpression *hl_expression_constant(HlArena *arena, HlVector value);
const HlExpression *hl_expression_integer(HlArena *arena, HlTypeKind kind, int64_t value);
const HlExpression *hl_expression_null(HlArena *arena, const HlType *type);
const HlExpression *hl_expression_boolean(HlArena *arena, bool value);
const HlExpression *hl_expression_string(HlArena *arena, HlString value);
const HlExpression *hl_expression_column(HlArena *arena, const HlSymbol *symbol, HlSpan span);
const HlExpression *hl_expression_call(HlArena *arena, const HlBinding *binding,
                                       HlExpressionList arguments, HlSpan span);

/* Whether moving, repeating or dropping it could be noticed. */
static inline bool hl_expression_is_pinned(const HlExpression *expression) {
    return expression->flags != 0;
}

static inline bool hl_expression_has_form(const HlExpression *expression, HlForm form) {
    return expression->kind == HL_EXPRESSION_CALL && expression->binding->function->form == form;
}

bool hl_expression_is_true(const HlExpression *expression);
/* Whether it is a constant STRING, and not NULL. */
bool hl_expression_is_text(const HlExpression *expression);
bool hl_expression_equals(const HlExpression *left, const HlExpression *right);
/* The position of an equal expression, or HL_NOT_FOUND. */
size_t hl_expressions_find(const HlExpressionList *list, const HlExpression *expression);

/* Speeds up the searches of one list, which may grow in between. All zeros is the empty index. */
typedef struct HlExpressionIndex {
    HlMap positions; /* Of the first expression with each hash. */
    size_t count;
} HlExpressionIndex;

/* Gives what hl_expressions_find does. */
size_t hl_expressions_look_up(HlArena *arena, const HlExpressionList *list,
                              HlExpressionIndex *index, const HlExpression *expression);

/* One column expression for each symbol. */
HlExpressionList hl_expressions_of(HlArena *arena, const HlSymbolList *symbols);
/* Appends the operands of a chain of ANDs, or the expression itself. */
void hl_expression_split_and(HlArena *arena, const HlExpression *expression,
                             HlExpressionList *conjuncts);

/* Gives an expression's replacement, or null to keep it and look at its arguments. */
typedef const HlExpression *(*HlRewriter)(void *context, const HlExpression *expression);
const HlExpression *hl_expression_rewrite(HlArena *arena, const HlExpression *expression,
                                          HlRewriter rewriter, void *context);
/* Puts values[i] in the place of each mention of symbols[i]. */
const HlExpression *hl_expression_substitute(HlArena *arena, const HlExpression *expression,
                                             const HlSymbolList *symbols,
                                             const HlExpressionList *values);

/* Appends the symbols that it reads, unless they are listed already. */
void hl_expression_collect_symbols(HlArena *arena, const HlExpression *expression,
                                   HlSymbolList *symbols);
/* Whether it is an equality with one operand over each list of symbols, which it gives in that
 * order. */
bool hl_expression_equates(const HlExpression *condition, const HlSymbolList *left,
                           const HlSymbolList *right, const HlExpression *operands[2]);
bool hl_expression_reads_only(const HlExpression *expression, const HlSymbolList *symbols);
bool hl_expression_reads_any(const HlExpression *expression, const HlSymbolList *symbols);

/* The position of a symbol, or HL_NOT_FOUND. */
size_t hl_symbols_find(const HlSymbolList *symbols, const HlSymbol *symbol);
/* A new list of both lists' symbols. `second` may be null. */
HlSymbolList hl_symbols_join(HlArena *arena, const HlSymbolList *first, const HlSymbolList *second);
/* Appends those that are not listed yet. */
void hl_symbols_add_all(HlArena *arena, HlSymbolList *symbols, const HlSymbolList *others);
HlTypeList hl_symbols_types(HlArena *arena, const HlSymbolList *symbols);
/* For each wanted symbol, its position among those available. */
const size_t *hl_symbols_positions(HlArena *arena, const HlSymbolList *wanted,
                                   const HlSymbolList *available);
