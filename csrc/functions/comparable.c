#include "functions/comparable.h"

#include "functions/cast.h"
#include "types/coercion.h"
#include "vector/text.h"

HlStatus hl_binding_refuse_comparison(const HlBinding *binding, const HlType *left,
                                      const HlType *right, HlError *err) {
    return hl_binding_fail(binding, err, "cannot compare %s with %s",
                           hl_type_name(binding->arena, left), hl_type_name(binding->arena, right));
}

static HlStatus meet(const HlBinding *binding, const HlType *left, const HlType *right,
                     const HlType **common, HlError *err) {
    *common = hl_type_common_for_comparison(binding->arena, left, right);
    return *common ? HL_OK : hl_binding_refuse_comparison(binding, left, right, err);
}

HlStatus hl_binding_make_comparable(HlBinding *binding, HlSelection arguments, HlError *err) {
    const HlType **types = binding->argument_types;
    const HlType *common = types[hl_selection_row(arguments, 0)];
    for (size_t i = 1; i < arguments.count; i++) {
        HL_TRY(meet(binding, common, types[hl_selection_row(arguments, i)], &common, err));
    }
    for (size_t i = 0; i < arguments.count; i++) {
        types[hl_selection_row(arguments, i)] = common;
    }
    return HL_OK;
}

/* As in RexNodeExprFactory, a constant that is compared with a column is read as the column's kind
 * of value if it can be. So 0.1D equals the FLOAT 0.1, and a string's padding is lost on a CHAR. */
static const HlType *type_beside(const HlBinding *binding, size_t argument, size_t other) {
    const HlType *type = binding->argument_types[argument];
    const HlType *column = binding->argument_types[other];
    HlCell constant;
    if (!hl_binding_constant(binding, argument, &constant) || binding->constants[other]) {
        return type;
    }
    if (type->kind == HL_STRING && column->kind == HL_CHAR) {
        return hl_type(HL_CHAR);
    }
    if (!hl_type_is_numeric(column) || (type->kind != HL_DOUBLE && !hl_type_is_text(type))) {
        return type;
    }
    bool is_no_number = hl_type_is_text(type) &&
                        !hl_parse_double(hl_cell_string(constant), false, &(double){0});
    if (is_no_number || hl_type_is_floating(column)) {
        return column;
    }
    if (column->kind < HL_BIGINT) {
        return type; /* A DOUBLE holds both exactly. */
    }
    HlBuffer text = {.arena = binding->arena};
    hl_cell_write_text(constant, &text);
    const HlType *exact = hl_type_of_decimal_text(binding->arena, hl_string(hl_buffer_text(&text)));
    return exact ? exact : type;
}

static bool meet_as_doubles(const HlType *first, const HlType *second) {
    return first->kind == HL_BOOLEAN && (hl_type_is_numeric(second) || hl_type_is_text(second));
}

HlStatus hl_binding_pair_type(const HlBinding *binding, size_t left, size_t right,
                              const HlType **type, HlError *err) {
    const HlType **types = binding->argument_types;
    if (meet_as_doubles(types[left], types[right]) || meet_as_doubles(types[right], types[left])) {
        *type = hl_type(HL_DOUBLE);
        return HL_OK;
    }
    return meet(binding, type_beside(binding, left, right), type_beside(binding, right, left), type,
                err);
}

HlStatus hl_binding_check_time_conversion(const HlBinding *binding, size_t left, size_t right,
                                          HlError *err) {
    const HlType *first = binding->given_types[left];
    const HlType *second = binding->given_types[right];
    bool is_mixed = (first->kind == HL_TIMESTAMP && hl_type_is_numeric(second)) ||
                    (second->kind == HL_TIMESTAMP && hl_type_is_numeric(first));
    return is_mixed ? hl_cast_check_strictness(binding->environment, hl_type(HL_TIMESTAMP),
                                               hl_type(HL_DOUBLE), err)
                    : HL_OK;
}

static bool loses_digits(const HlType *exact, const HlType *other) {
    return exact->kind == HL_BIGINT ? hl_type_is_text(other) || other->kind == HL_DOUBLE
                                    : exact->kind == HL_DECIMAL && hl_type_is_text(other);
}

HlStatus hl_binding_check_type_safety(const HlBinding *binding, size_t left, size_t right,
                                      HlError *err) {
    const HlType *first = binding->argument_types[left];
    const HlType *second = binding->argument_types[right];
    if ((loses_digits(first, second) || loses_digits(second, first)) &&
        hl_environment_is_strict(binding->environment, "hive.strict.checks.type.safety", true)) {
        return hl_fail(
            err, HL_ERROR_SEMANTIC,
            "Unsafe compares between different types are disabled: comparing %s with %s "
            "may lose digits. Cast one side, or SET hive.strict.checks.type.safety=false",
            hl_type_name(binding->arena, first), hl_type_name(binding->arena, second));
    }
    return HL_OK;
}
