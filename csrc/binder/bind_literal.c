#include <math.h>

#include "binder/scope.h"
#include "types/coercion.h"
#include "vector/text.h"

/* Hive's lexer takes a suffix in either case, but then only d is understood. */
static bool has_misspelt_suffix(HlString text) {
    return strchr("ysl", text.data[text.length - 1]) || memchr(text.data, 'b', text.length) ||
           hl_string_ends_with(text, HL_LITERAL("Bd"));
}

/* Takes off the suffix. Without one, a number has the first type that holds it, from INT up. */
static const HlType *type_of_number(HlArena *arena, HlString *text) {
    static const char suffixes[] = "YSLDd";
    static const HlTypeKind kinds[] = {HL_TINYINT, HL_SMALLINT, HL_BIGINT, HL_DOUBLE, HL_DOUBLE};
    const char *suffix = strchr(suffixes, text->data[text->length - 1]);
    if (suffix) {
        bool is_decimal = hl_string_ends_with(*text, HL_LITERAL("BD"));
        text->length -= 1 + is_decimal;
        return is_decimal ? hl_type_of_decimal_text(arena, *text)
                          : hl_type(kinds[suffix - suffixes]);
    }
    if (memchr(text->data, 'e', text->length) || memchr(text->data, 'E', text->length)) {
        return hl_type(HL_DOUBLE);
    }
    int64_t integer = 0;
    if (!memchr(text->data, '.', text->length) && hl_parse_integer(*text, &integer)) {
        return hl_type(integer <= INT32_MAX ? HL_INT : HL_BIGINT);
    }
    const HlType *decimal = hl_type_of_decimal_text(arena, *text);
    return decimal ? decimal : hl_type(HL_DOUBLE);
}

HlStatus hl_bind_literal(HlBinder *binder, const HlAstExpression *syntax,
                         const HlExpression **bound, HlError *err) {
    HlArena *arena = hl_binder_arena(binder);
    if (syntax->kind == HL_AST_NULL) {
        *bound = hl_expression_constant(arena, hl_vector_null(arena, hl_type(HL_VOID)));
        return HL_OK;
    }
    HlString text = syntax->text;
    if (syntax->kind == HL_AST_NUMBER && has_misspelt_suffix(text)) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span,
                          "Invalid numerical constant '%.*s'; write its suffix in capitals",
                          HL_STRING_ARGS(text));
    }
    const HlType *type = syntax->kind == HL_AST_NUMBER ? type_of_number(arena, &text)
                                                       : syntax->type;
    if (!type) { /* A decimal of too many digits. */
        *bound = hl_expression_constant(arena, hl_vector_null(arena, hl_type_decimal(arena, 1, 0)));
        return HL_OK;
    }
    HlVector value =
        hl_vector_new(arena, hl_type_in_zone(arena, type, binder->planner->environment->zone), 1);
    if (!hl_vector_parse_slot(&value, 0, text, HL_TEXT_LITERAL) ||
        (type->kind == HL_DOUBLE && isinf(value.doubles[0]))) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, syntax->span, "'%.*s' is not a valid %s",
                          HL_STRING_ARGS(text), hl_type_kind_name(type->kind));
    }
    *bound = hl_expression_constant(arena, value);
    return HL_OK;
}
