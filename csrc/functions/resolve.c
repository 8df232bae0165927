/* Overload resolution. */
#include "functions/cast.h"
#include "functions/signature.h"
#include "types/coercion.h"

/* A numeric type widens at one for each step, so all of that is cheaper than taking it as `any`. */
enum {
    COST_NULL = 1,
    COST_VARIABLE = 2,
    COST_ANY = 8,
    COST_TO_NUMBER = 10,
    COST_TO_TEXT = 12,
    COST_LENIENT = 20,
    COST_OF_ALL = 16,
    NO_MATCH = -1
};

typedef struct {
    HlArena *arena;
    const HlType *variables[26];
} Matching;

static int conversion_cost(const HlType *from, const HlType *to) {
    if (hl_type_equals(from, to)) {
        return 0;
    }
    if (!hl_type_converts_implicitly(from, to)) {
        return NO_MATCH;
    }
    if (hl_type_is_numeric(from) && hl_type_is_numeric(to)) {
        return (int)to->kind - (int)from->kind;
    }
    if (from->kind != HL_VOID && hl_type_is_text(from) != hl_type_is_text(to)) {
        return hl_type_is_text(to) ? COST_TO_TEXT : COST_TO_NUMBER;
    }
    return COST_NULL;
}

/* What a type outside a family of kinds is converted to, or null. */
static const HlType *family_member_for(HlArena *arena, const HlPattern *pattern,
                                       const HlType *type) {
    if (type->kind >= pattern->first && type->kind <= pattern->last) {
        return type;
    }
    if (pattern->takes_text && hl_type_converts_implicitly(type, hl_type(HL_DOUBLE))) {
        return hl_type(HL_DOUBLE);
    }
    if (pattern->first == HL_DECIMAL && (hl_type_is_integer(type) || type->kind == HL_VOID)) {
        return hl_type_as_decimal(arena, type);
    }
    if (type->kind != HL_VOID || pattern->first >= HL_ARRAY) {
        return NULL;
    }
    return hl_type(pattern->first == HL_TINYINT ? HL_INT : pattern->first);
}

static const HlType *child_or_void(const HlType *type, size_t child) {
    return type->kind == HL_VOID ? type : type->children[child];
}

static int match(Matching *matching, const HlPattern *pattern, const HlType *type) {
    switch (pattern->kind) {
    case HL_PATTERN_EXACT:
        return conversion_cost(type, pattern->type);
    case HL_PATTERN_LENIENT: {
        int cost = conversion_cost(type, pattern->type);
        return cost == NO_MATCH && hl_cast_exists(type, pattern->type) ? COST_LENIENT : cost;
    }
    case HL_PATTERN_KINDS: {
        const HlType *member = family_member_for(matching->arena, pattern, type);
        if (!member) {
            return NO_MATCH;
        }
        return pattern->first == HL_VOID ? COST_ANY : conversion_cost(type, member);
    }
    case HL_PATTERN_VARIABLE: {
        const HlType **bound = &matching->variables[pattern->variable];
        *bound = *bound ? hl_type_common(matching->arena, *bound, type) : type;
        return *bound ? COST_VARIABLE : NO_MATCH;
    }
    case HL_PATTERN_LIST: {
        if (type->kind != pattern->first && type->kind != HL_VOID) {
            return NO_MATCH;
        }
        int first = match(matching, pattern->children[0], child_or_void(type, 0));
        int second = pattern->children[1]
                         ? match(matching, pattern->children[1], child_or_void(type, 1))
                         : 0;
        return first == NO_MATCH || second == NO_MATCH ? NO_MATCH
                                                       : first + second + (type->kind == HL_VOID);
    }
    default:
        return NO_MATCH;
    }
}

/* The type that a pattern stands for, once all are matched. A result has no `given` type. */
static const HlType *instantiate(Matching *matching, const HlPattern *pattern,
                                 const HlType *given) {
    switch (pattern->kind) {
    case HL_PATTERN_KINDS:
        return given ? family_member_for(matching->arena, pattern, given) : hl_type(pattern->first);
    case HL_PATTERN_VARIABLE:
        return matching->variables[pattern->variable] ? matching->variables[pattern->variable]
                                                      : hl_type(HL_VOID);
    case HL_PATTERN_LIST: {
        const HlType *children[2];
        size_t count = pattern->children[1] ? 2 : 1;
        for (size_t i = 0; i < count; i++) {
            children[i] =
                instantiate(matching, pattern->children[i], given ? child_or_void(given, i) : NULL);
        }
        return hl_type_nested(matching->arena, pattern->first, children, NULL, count);
    }
    default:
        return pattern->type;
    }
}

static int64_t match_all(Matching *matching, const HlSignature *signature,
                         const HlBinding *binding) {
    size_t count = binding->argument_count;
    if (count < signature->required_count ||
        (count > signature->parameters.count && !signature->is_variadic)) {
        return NO_MATCH;
    }
    int64_t total = signature->is_variadic;
    for (size_t i = 0; i < count; i++) {
        int cost =
            match(matching, hl_signature_parameter(signature, i), binding->argument_types[i]);
        if (cost == NO_MATCH) {
            return NO_MATCH;
        }
        total += (int64_t)cost * COST_OF_ALL;
    }
    return total;
}

static HlStatus fail_to_match(const HlOverloads *overloads, const HlBinding *binding,
                              HlError *err) {
    (void)hl_fail(err, HL_ERROR_SEMANTIC, "No matching method for %s(", binding->name);
    for (size_t i = 0; i < binding->argument_count; i++) {
        (void)hl_error_append(err, "%s%s", i ? ", " : "",
                              hl_type_name(binding->arena, binding->argument_types[i]));
    }
    (void)hl_error_append(err, "). Possible choices:");
    for (size_t i = 0; i < overloads->count; i++) {
        const HlFunction *function = overloads->items[i].function;
        (void)hl_error_append(err, "%s %s%s", i ? ";" : "", binding->name,
                              function->signature + hl_function_name(function).length);
    }
    return HL_FAILED;
}

HlStatus hl_overloads_resolve(const HlOverloads *overloads, HlBinding *binding,
                              const HlSignature **chosen, HlError *err) {
    const HlOverload *best = NULL;
    Matching best_matching;
    int64_t best_cost = INT64_MAX;
    for (size_t i = 0; i < overloads->count; i++) {
        Matching matching = {.arena = binding->arena};
        int64_t cost = match_all(&matching, &overloads->items[i].signature, binding);
        if (cost != NO_MATCH && cost < best_cost) {
            best = &overloads->items[i];
            best_matching = matching;
            best_cost = cost;
        }
    }
    if (!best) {
        return fail_to_match(overloads, binding, err);
    }
    binding->given_types = binding->argument_types;
    binding->argument_types = HL_NEW_ARRAY(binding->arena, const HlType *, binding->argument_count);
    for (size_t i = 0; i < binding->argument_count; i++) {
        binding->argument_types[i] = instantiate(
            &best_matching, hl_signature_parameter(&best->signature, i), binding->given_types[i]);
    }
    *chosen = &best->signature;
    binding->function = best->function;
    binding->evaluated_count = binding->argument_count;
    binding->result_type = instantiate(&best_matching, best->signature.result, NULL);
    binding->flags = best->function->flags;
    binding->run = best->function->run;
    binding->aggregate = best->function->aggregate;
    binding->data = best->function->data;
    return HL_OK;
}
