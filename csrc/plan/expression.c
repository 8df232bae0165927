#include "plan/expression.h"

#include "base/words.h"
#include "vector/compare.h"

enum { MAX_SHORT_LIST = 16 }; /* Up to here, nothing beats looking at each item. */

static size_t argument_count(const HlExpression *expression) {
    return expression->kind == HL_EXPRESSION_CALL ? expression->arguments.count : 0;
}

static uint64_t hash_constant(HlCell value) {
    const HlType *type = value.vector->type;
    if (hl_cell_is_null(value)) {
        return 0;
    }
    if (type->kind == HL_STRING) {
        return hl_hash_text(hl_cell_string(value));
    }
    return type->layout == HL_LAYOUT_INT64 ? (uint64_t)hl_cell_integer(value) : 0;
}

static uint64_t hash_of(const HlExpression *expression) {
    if (expression->kind == HL_EXPRESSION_COLUMN) {
        return ~(uint64_t)expression->symbol->id;
    }
    if (expression->kind == HL_EXPRESSION_CONSTANT) {
        return hash_constant((HlCell){&expression->constant, 0});
    }
    uint64_t hash = (uintptr_t)expression->binding->function;
    for (size_t i = 0; i < expression->arguments.count; i++) {
        hash = hl_hash_combine(hash, expression->arguments.items[i]->hash);
    }
    return hash;
}

static const HlExpression *place(HlArena *arena, HlExpression expression) {
    expression.hash = hash_of(&expression);
    return hl_arena_copy(arena, &expression, sizeof expression);
}

const HlExpression *hl_expression_constant(HlArena *arena, HlVector value) {
    value.encoding = HL_CONSTANT;
    return place(arena, (HlExpression){
                            .kind = HL_EXPRESSION_CONSTANT, .type = value.type, .constant = value});
}

const HlExpression *hl_expression_integer(HlArena *arena, HlTypeKind kind, int64_t value) {
    HlVector vector = hl_vector_new(arena, hl_type(kind), 1);
    vector.integers[0] = value;
    return hl_expression_constant(arena, vector);
}

const HlExpression *hl_expression_null(HlArena *arena, const HlType *type) {
    return hl_expression_constant(arena, hl_vector_null(arena, type));
}

const HlExpression *hl_expression_boolean(HlArena *arena, bool value) {
    HlVector vector = hl_vector_new(arena, hl_type(HL_BOOLEAN), 1);
    vector.booleans[0] = value;
    return hl_expression_constant(arena, vector);
}

const HlExpression *hl_expression_string(HlArena *arena, HlString value) {
    HlVector vector = hl_vector_new(arena, hl_type(HL_STRING), 1);
    vector.strings[0] = value;
    return hl_expression_constant(arena, vector);
}

const HlExpression *hl_expression_column(HlArena *arena, const HlSymbol *symbol, HlSpan span) {
    return place(arena, (HlExpression){.kind = HL_EXPRESSION_COLUMN,
                                       .type = symbol->type,
                                       .span = span,
                                       .symbol = symbol});
}

const HlExpression *hl_expression_call(HlArena *arena, const HlBinding *binding,
                                       HlExpressionList arguments, HlSpan span) {
    unsigned flags = binding->flags & HL_PINNING_FLAGS;
    for (size_t i = 0; i < arguments.count; i++) {
        flags |= arguments.items[i]->flags;
    }
    return place(arena, (HlExpression){.kind = HL_EXPRESSION_CALL,
                                       .type = binding->result_type,
                                       .span = span,
                                       .flags = flags,
                                       .binding = binding,
                                       .arguments = arguments});
}

bool hl_expression_is_text(const HlExpression *expression) {
    return expression->kind == HL_EXPRESSION_CONSTANT && expression->type->kind == HL_STRING &&
           !hl_cell_is_null((HlCell){&expression->constant, 0});
}

bool hl_expression_is_true(const HlExpression *expression) {
    HlCell value = {&expression->constant, 0};
    return expression->kind == HL_EXPRESSION_CONSTANT && !hl_cell_is_null(value) &&
           hl_cell_boolean(value);
}

/* Equal maps print differently unless their keys are in the same order. */
static bool are_interchangeable(HlCell left, HlCell right) {
    bool are_alike = hl_cell_compare(left, right) == 0;
    bool is_map = left.vector->type->kind == HL_MAP && !hl_cell_is_null(left);
    for (size_t i = 0; are_alike && is_map && i < hl_cell_length(left); i++) {
        are_alike = hl_cell_compare(hl_cell_element(left, i), hl_cell_element(right, i)) == 0;
    }
    return are_alike;
}

bool hl_expression_equals(const HlExpression *left, const HlExpression *right) {
    if (left->hash != right->hash || left->kind != right->kind ||
        argument_count(left) != argument_count(right)) {
        return false;
    }
    if (left->kind == HL_EXPRESSION_COLUMN) {
        return left->symbol == right->symbol;
    }
    if (!hl_type_equals(left->type, right->type)) {
        return false;
    }
    if (left->kind == HL_EXPRESSION_CONSTANT) {
        return are_interchangeable((HlCell){&left->constant, 0}, (HlCell){&right->constant, 0});
    }
    bool equal = left->binding->function == right->binding->function;
    for (size_t i = 0; equal && i < left->arguments.count; i++) {
        equal = hl_expression_equals(left->arguments.items[i], right->arguments.items[i]);
    }
    return equal;
}

size_t hl_expressions_find(const HlExpressionList *list, const HlExpression *expression) {
    for (size_t i = 0; i < list->count; i++) {
        if (hl_expression_equals(list->items[i], expression)) {
            return i;
        }
    }
    return HL_NOT_FOUND;
}

static HlString hash_bytes(const HlExpression *expression) {
    return (HlString){(const char *)&expression->hash, sizeof expression->hash};
}

size_t hl_expressions_look_up(HlArena *arena, const HlExpressionList *list,
                              HlExpressionIndex *index, const HlExpression *expression) {
    if (list->count <= MAX_SHORT_LIST) {
        return hl_expressions_find(list, expression);
    }
    for (; index->count < list->count; index->count++) {
        HlString key = hash_bytes(list->items[index->count]);
        if (!hl_map_get(&index->positions, key)) {
            hl_map_put(&index->positions, arena, key,
                       hl_arena_copy(arena, &index->count, sizeof index->count));
        }
    }
    const size_t *first = hl_map_get(&index->positions, hash_bytes(expression));
    for (size_t i = first ? *first : list->count; i < list->count; i++) {
        if (hl_expression_equals(list->items[i], expression)) {
            return i;
        }
    }
    return HL_NOT_FOUND;
}

HlExpressionList hl_expressions_of(HlArena *arena, const HlSymbolList *symbols) {
    HlExpressionList columns = {0};
    for (size_t i = 0; i < symbols->count; i++) {
        HL_APPEND(arena, &columns, hl_expression_column(arena, symbols->items[i], (HlSpan){0}));
    }
    return columns;
}

void hl_expression_split_and(HlArena *arena, const HlExpression *expression,
                             HlExpressionList *conjuncts) {
    if (!hl_expression_has_form(expression, HL_FORM_AND)) {
        HL_APPEND(arena, conjuncts, expression);
        return;
    }
    for (size_t i = 0; i < expression->arguments.count; i++) {
        hl_expression_split_and(arena, expression->arguments.items[i], conjuncts);
    }
}

const HlExpression *hl_expression_rewrite(HlArena *arena, const HlExpression *expression,
                                          HlRewriter rewriter, void *context) {
    const HlExpression *replacement = rewriter(context, expression);
    if (replacement) {
        return replacement;
    }
    HlExpressionList arguments = {0};
    for (size_t i = 0; i < argument_count(expression); i++) {
        const HlExpression *argument =
            hl_expression_rewrite(arena, expression->arguments.items[i], rewriter, context);
        if (argument != expression->arguments.items[i] && !arguments.items) {
            size_t count = expression->arguments.count;
            arguments = (HlExpressionList){
                hl_arena_copy(arena, expression->arguments.items, count * sizeof *arguments.items),
                count, count};
        }
        if (arguments.items) {
            arguments.items[i] = argument;
        }
    }
    return arguments.items
               ? hl_expression_call(arena, expression->binding, arguments, expression->span)
               : expression;
}

typedef struct {
    const HlSymbolList *symbols;
    const HlExpressionList *values;
} Substitution;

static const HlExpression *substitute(void *context, const HlExpression *expression) {
    const Substitution *substitution = context;
    size_t position = expression->kind == HL_EXPRESSION_COLUMN
                          ? hl_symbols_find(substitution->symbols, expression->symbol)
                          : HL_NOT_FOUND;
    return position == HL_NOT_FOUND ? NULL : substitution->values->items[position];
}

const HlExpression *hl_expression_substitute(HlArena *arena, const HlExpression *expression,
                                             const HlSymbolList *symbols,
                                             const HlExpressionList *values) {
    return hl_expression_rewrite(arena, expression, substitute, &(Substitution){symbols, values});
}

void hl_expression_collect_symbols(HlArena *arena, const HlExpression *expression,
                                   HlSymbolList *symbols) {
    if (expression->kind == HL_EXPRESSION_COLUMN &&
        hl_symbols_find(symbols, expression->symbol) == HL_NOT_FOUND) {
        HL_APPEND(arena, symbols, expression->symbol);
    }
    for (size_t i = 0; i < argument_count(expression); i++) {
        hl_expression_collect_symbols(arena, expression->arguments.items[i], symbols);
    }
}

/* Whether it reads a symbol that is in the list, or one that is not. */
static bool reads(const HlExpression *expression, const HlSymbolList *symbols, bool listed) {
    bool found = expression->kind == HL_EXPRESSION_COLUMN &&
                 (hl_symbols_find(symbols, expression->symbol) != HL_NOT_FOUND) == listed;
    for (size_t i = 0; !found && i < argument_count(expression); i++) {
        found = reads(expression->arguments.items[i], symbols, listed);
    }
    return found;
}

bool hl_expression_reads_only(const HlExpression *expression, const HlSymbolList *symbols) {
    return !reads(expression, symbols, false);
}

bool hl_expression_reads_any(const HlExpression *expression, const HlSymbolList *symbols) {
    return reads(expression, symbols, true);
}

bool hl_expression_equates(const HlExpression *condition, const HlSymbolList *left,
                           const HlSymbolList *right, const HlExpression *operands[2]) {
    if (condition->kind != HL_EXPRESSION_CALL ||
        !(condition->binding->flags & HL_FUNCTION_EQUALITY)) {
        return false;
    }
    size_t first = !hl_expression_reads_any(condition->arguments.items[0], left);
    operands[0] = condition->arguments.items[first];
    operands[1] = condition->arguments.items[!first];
    return hl_type_equals(operands[0]->type, operands[1]->type) &&
           hl_expression_reads_any(operands[0], left) &&
           hl_expression_reads_only(operands[0], left) &&
           hl_expression_reads_any(operands[1], right) &&
           hl_expression_reads_only(operands[1], right);
}

/* A long list is usually in the order in which its symbols were made, so halving is tried first. */
size_t hl_symbols_find(const HlSymbolList *symbols, const HlSymbol *symbol) {
    for (size_t low = 0, high = symbols->count; symbols->count > MAX_SHORT_LIST && low < high;) {
        size_t middle = (low + high) / 2;
        const HlSymbol *found = symbols->items[middle];
        if (found == symbol) {
            return middle;
        }
        if (found && found->id < symbol->id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    for (size_t i = 0; i < symbols->count; i++) {
        if (symbols->items[i] == symbol) {
            return i;
        }
    }
    return HL_NOT_FOUND;
}

HlSymbolList hl_symbols_join(HlArena *arena, const HlSymbolList *first,
                             const HlSymbolList *second) {
    size_t count = first->count + (second ? second->count : 0);
    HlSymbolList joined = {HL_NEW_ARRAY(arena, const HlSymbol *, count), count, count};
    for (size_t i = 0; i < count; i++) {
        joined.items[i] = i < first->count ? first->items[i] : second->items[i - first->count];
    }
    return joined;
}

void hl_symbols_add_all(HlArena *arena, HlSymbolList *symbols, const HlSymbolList *others) {
    for (size_t i = 0; i < others->count; i++) {
        if (hl_symbols_find(symbols, others->items[i]) == HL_NOT_FOUND) {
            HL_APPEND(arena, symbols, others->items[i]);
        }
    }
}

HlTypeList hl_symbols_types(HlArena *arena, const HlSymbolList *symbols) {
    HlTypeList types = {0};
    for (size_t i = 0; i < symbols->count; i++) {
        HL_APPEND(arena, &types, symbols->items[i]->type);
    }
    return types;
}

const size_t *hl_symbols_positions(HlArena *arena, const HlSymbolList *wanted,
                                   const HlSymbolList *available) {
    size_t *positions = HL_NEW_ARRAY(arena, size_t, wanted->count);
    for (size_t i = 0; i < wanted->count; i++) {
        positions[i] = hl_symbols_find(available, wanted->items[i]);
        assert(positions[i] != HL_NOT_FOUND);
    }
    return positions;
}
