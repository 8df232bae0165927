/* The rules are those of Hive's FunctionRegistry, TypeInfoUtils and HiveDecimalUtils. */
#include "types/coercion.h"

#include "types/decimal.h"

enum { MINIMUM_ADJUSTED_SCALE = 6 };

typedef const HlType *(*Meeting)(HlArena *arena, const HlType *left, const HlType *right);

static int larger(int left, int right) { return left > right ? left : right; }

static int smaller(int left, int right) { return left < right ? left : right; }

static bool have_same_shape(const HlType *left, const HlType *right) {
    return left->kind == right->kind && left->child_count == right->child_count;
}

bool hl_type_converts_implicitly(const HlType *from, const HlType *to) {
    if (from->kind == HL_VOID) {
        return true;
    }
    if (hl_type_is_nested(from) || hl_type_is_nested(to)) {
        bool converts = have_same_shape(from, to);
        for (size_t i = 0; converts && i < from->child_count; i++) {
            converts = hl_type_converts_implicitly(from->children[i], to->children[i]);
        }
        return converts;
    }
    if (hl_type_is_text(to)) {
        return hl_type_is_text(from) || hl_type_is_numeric(from) || hl_type_is_datetime(from);
    }
    if (hl_type_is_text(from)) {
        return to->kind == HL_DOUBLE;
    }
    /* The numeric kinds are declared in the order in which they widen. */
    return from->kind == to->kind ||
           (hl_type_is_numeric(from) && hl_type_is_numeric(to) && from->kind < to->kind);
}

const HlType *hl_type_as_decimal(HlArena *arena, const HlType *type) {
    switch (type->kind) {
    case HL_DECIMAL:
        return type;
    case HL_VOID:
        return hl_type_decimal(arena, 1, 0);
    case HL_TINYINT:
        return hl_type_decimal(arena, 3, 0);
    case HL_SMALLINT:
        return hl_type_decimal(arena, 5, 0);
    case HL_INT:
        return hl_type_decimal(arena, 10, 0);
    case HL_BIGINT:
        return hl_type_decimal(arena, 19, 0);
    default:
        return hl_type_decimal(arena, HL_MAX_DECIMAL_PRECISION, 18);
    }
}

const HlType *hl_type_of_decimal_text(HlArena *arena, HlString text) {
    HlDecimal value;
    if (!hl_parse_exact_decimal(text, &value)) {
        return NULL;
    }
    value = hl_decimal_normalize(value);
    return hl_type_decimal(arena, larger(hl_decimal_digit_count(value.unscaled), value.scale),
                           value.scale);
}

const HlType *hl_type_fit_decimal(HlArena *arena, int precision, int scale) {
    if (precision <= HL_MAX_DECIMAL_PRECISION) {
        return hl_type_decimal(arena, precision, scale);
    }
    int spare = HL_MAX_DECIMAL_PRECISION - (precision - scale);
    return hl_type_decimal(arena, HL_MAX_DECIMAL_PRECISION,
                           larger(spare, smaller(scale, MINIMUM_ADJUSTED_SCALE)));
}

static const HlType *common_decimal(HlArena *arena, const HlType *left, const HlType *right) {
    left = hl_type_as_decimal(arena, left);
    right = hl_type_as_decimal(arena, right);
    int whole_digits = larger(left->precision - left->scale, right->precision - right->scale);
    int scale = smaller(larger(left->scale, right->scale), HL_MAX_DECIMAL_PRECISION - whole_digits);
    return hl_type_decimal(arena, whole_digits + scale, scale);
}

/* Of the nested types that differ, only structs meet, and only if their fields' names agree. */
static const HlType *common_struct(HlArena *arena, const HlType *left, const HlType *right,
                                   Meeting meet) {
    if (left->kind != HL_STRUCT || !have_same_shape(left, right)) {
        return NULL;
    }
    const HlType **children = HL_NEW_ARRAY(arena, const HlType *, left->child_count);
    for (size_t i = 0; i < left->child_count; i++) {
        children[i] = meet(arena, left->children[i], right->children[i]);
        if (!children[i] ||
            !hl_string_equals_ignoring_case(hl_string(left->names[i]), right->names[i])) {
            return NULL;
        }
    }
    return hl_type_nested(arena, left->kind, children, left->names, left->child_count);
}

const HlType *hl_type_common(HlArena *arena, const HlType *left, const HlType *right) {
    if (right->kind == HL_VOID || hl_type_equals(left, right)) {
        return left;
    }
    if (left->kind == HL_VOID) {
        return right;
    }
    if (hl_type_is_nested(left) || hl_type_is_nested(right)) {
        return common_struct(arena, left, right, hl_type_common);
    }
    const HlType *wider = left->kind > right->kind ? left : right;
    if (hl_type_is_numeric(left) && hl_type_is_numeric(right)) {
        return wider->kind == HL_DECIMAL ? common_decimal(arena, left, right) : wider;
    }
    if (hl_type_is_datetime(left) && hl_type_is_datetime(right)) {
        return wider;
    }
    if (left->kind == right->kind) {
        return left->precision > right->precision ? left : right;
    }
    const HlType *text = hl_type_is_text(left) ? left : right;
    const HlType *other = text == left ? right : left;
    if (!hl_type_is_text(text) ||
        (other->kind != HL_BOOLEAN && !hl_type_converts_implicitly(other, text))) {
        return NULL;
    }
    /* A CHAR or VARCHAR keeps its length, however long the other's text is. */
    return hl_type_is_text(other) ? hl_type(HL_STRING) : text;
}

const HlType *hl_type_common_for_comparison(HlArena *arena, const HlType *left,
                                            const HlType *right) {
    if (left->kind == HL_STRUCT && right->kind == HL_STRUCT) {
        return common_struct(arena, left, right, hl_type_common_for_comparison);
    }
    const HlType *low = left->kind < right->kind ? left : right;
    const HlType *high = low == left ? right : left;
    if (hl_type_is_text(low) && hl_type_is_datetime(high)) {
        return high;
    }
    if (hl_type_is_numeric(low) && (hl_type_is_text(high) || hl_type_is_datetime(high))) {
        return hl_type(hl_type_is_text(high) || high->kind == HL_TIMESTAMP ? HL_DOUBLE : HL_STRING);
    }
    return low->kind == HL_BOOLEAN && high->kind != HL_BOOLEAN ? NULL
                                                               : hl_type_common(arena, left, right);
}

const HlType *hl_type_common_for_arithmetic(HlArena *arena, const HlType *left,
                                            const HlType *right) {
    const HlType *as_double = hl_type(HL_DOUBLE);
    if (!hl_type_converts_implicitly(left, as_double) ||
        !hl_type_converts_implicitly(right, as_double)) {
        return NULL;
    }
    if (left->kind == HL_VOID || right->kind == HL_VOID) {
        const HlType *other = left->kind == HL_VOID ? right : left;
        return hl_type_is_integer(other) || other->kind == HL_FLOAT ? other : as_double;
    }
    return hl_type_is_numeric(left) && hl_type_is_numeric(right)
               ? hl_type_common(arena, left, right)
               : as_double;
}
