/* Signatures, which function.h describes, and choosing among overloads. */
#pragma once

#include "functions/function.h"

typedef enum HlPatternKind {
    HL_PATTERN_EXACT,
    HL_PATTERN_LENIENT,
    HL_PATTERN_KINDS, /* Any type whose kind is from `first` to `last`. */
    HL_PATTERN_VARIABLE,
    HL_PATTERN_LIST, /* An array or a map, by `first`, of `children`. */
    HL_PATTERN_UNKNOWN,
} HlPatternKind;

typedef struct HlPattern {
    HlPatternKind kind;
    const HlType *type;
    HlTypeKind first;
    HlTypeKind last;
    bool takes_text; /* As a DOUBLE. */
    size_t variable; /* A letter, from 0. */
    const struct HlPattern *children[2];
    bool is_constant;
} HlPattern;

typedef struct HlSignature {
    HL_LIST(const HlPattern *) parameters;
    size_t required_count;
    bool is_variadic; /* The last parameter repeats. */
    const HlPattern *result;
} HlSignature;

typedef struct HlOverload {
    const HlFunction *function;
    HlSignature signature;
} HlOverload;

typedef HL_LIST(HlOverload) HlOverloads;

/* What precedes the parameters. */
HlString hl_function_name(const HlFunction *function);
HlStatus hl_signature_parse(HlArena *arena, const char *text, HlSignature *signature, HlError *err);

/* Given a binding's name, arena and arguments, chooses a function and fills in the rest, short of
 * calling its `bind`. `argument_types` is replaced by what the arguments must be converted to. */
HlStatus hl_overloads_resolve(const HlOverloads *overloads, HlBinding *binding,
                              const HlSignature **chosen, HlError *err);
const HlPattern *hl_signature_parameter(const HlSignature *signature, size_t argument);
