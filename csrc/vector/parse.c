#include "base/utf8.h"
#include "types/short_number.h"
#include "vector/text.h"

HlString hl_text_fit(HlString text, const HlType *type) {
    if (type->kind != HL_CHAR && type->kind != HL_VARCHAR) {
        return text;
    }
    text.length = hl_utf8_offset(text, (size_t)type->precision);
    return type->kind == HL_CHAR ? hl_string_trim_trailing_spaces(text) : text;
}

static bool parse_boolean(HlString text, HlTextRules rules, uint8_t *value) {
    if (rules == HL_TEXT_FIELD) {
        *value = hl_string_equals_ignoring_case(text, "true");
        return *value || hl_string_equals_ignoring_case(text, "false");
    }
    static const char *const false_words[] = {"", "0", "no", "off", "false"};
    *value = true;
    for (size_t i = 0; i < HL_COUNT_OF(false_words); i++) {
        *value &= !hl_string_equals_ignoring_case(text, false_words[i]);
    }
    return true;
}

HL_INLINE bool parse(HlTypeKind kind, HlVector *target, size_t slot, HlString text,
                     HlTextRules rules) {
    const HlType *type = target->type;
    switch (kind) {
    case HL_BOOLEAN:
        return parse_boolean(text, rules, &target->booleans[slot]);
    case HL_TINYINT:
    case HL_SMALLINT:
    case HL_INT:
    case HL_BIGINT: {
        int64_t *value = &target->integers[slot];
        return hl_parse_integer(rules == HL_TEXT_CAST ? hl_string_trim(text) : text, value) &&
               *value == hl_integer_wrap(*value, kind);
    }
    case HL_DECIMAL: {
        HlInt128 unscaled = 0;
        bool is_valid = hl_parse_decimal(text, type, &unscaled);
        hl_vector_set_decimal(target, slot, unscaled);
        return is_valid;
    }
    case HL_FLOAT:
    case HL_DOUBLE:
        return hl_parse_double(text, kind == HL_FLOAT, &target->doubles[slot]);
    case HL_STRING:
    case HL_BINARY:
        target->strings[slot] = text;
        return true;
    case HL_VARCHAR:
    case HL_CHAR:
        target->strings[slot] = hl_text_fit(text, type);
        return true;
    case HL_DATE:
        return rules == HL_TEXT_CAST ? hl_parse_any_date(text, &target->integers[slot])
                                     : hl_parse_date(text, &target->integers[slot]);
    case HL_TIMESTAMP:
        return rules == HL_TEXT_CAST ? hl_parse_any_timestamp(text, &target->times[slot])
                                     : hl_parse_timestamp(text, &target->times[slot]);
    case HL_TIMESTAMP_LOCAL:
        return hl_parse_zoned_timestamp(text, rules == HL_TEXT_CAST,
                                        rules == HL_TEXT_LITERAL ? NULL : type->zone,
                                        &target->times[slot]);
    case HL_INTERVAL_MONTHS:
        return hl_parse_interval_months(text, &target->integers[slot]);
    case HL_INTERVAL_TIME:
        return hl_parse_interval_time(text, &target->times[slot]);
    default:
        return false;
    }
}

bool hl_vector_parse_slot(HlVector *target, size_t slot, HlString text, HlTextRules rules) {
    bool is_valid = parse(target->type->kind, target, slot, text, rules);
    hl_bit_assign(target->validity, slot, is_valid);
    return is_valid;
}

void hl_vector_parse(HlVector *target, const HlString *texts, size_t count, HlTextRules rules) {
    HlVector local = *target;
    for (size_t i = 0; i < count; i++) {
        if (hl_bit_get(local.validity, i) && !parse(local.type->kind, &local, i, texts[i], rules)) {
            hl_vector_set_null(&local, i);
        }
    }
}

/* ---- Padded fields ---- */

/* Each of these stores a value if its text is short and plain, and its magnitude is below `limit`.
 */
typedef bool (*Shortcut)(HlVector *target, size_t slot, HlString text, int64_t limit);

HL_INLINE bool store_integer(HlVector *target, size_t slot, HlString text, int64_t limit) {
    int64_t value = 0;
    bool is_short = hl_read_short_integer(text, &value);
    target->integers[slot] = value;
    return is_short && value < limit && value > -limit;
}

/* One division of two exact doubles is rounded correctly. */
HL_INLINE bool store_double(HlVector *target, size_t slot, HlString text, int64_t) {
    HlShortNumber number;
    if (!hl_read_short_number(text, &number)) {
        return false;
    }
    double magnitude = (double)number.unscaled / (double)hl_short_power_of_ten(number.scale);
    target->doubles[slot] = number.is_negative ? -magnitude : magnitude;
    return true;
}

HL_INLINE bool store_decimal(HlVector *target, size_t slot, HlString text, int64_t limit) {
    HlShortNumber number;
    size_t scale = (size_t)target->type->scale;
    if (!hl_read_short_number(text, &number) || number.scale > scale || scale > 8) {
        return false;
    }
    int64_t magnitude = number.unscaled * hl_short_power_of_ten(scale - number.scale);
    hl_vector_set_decimal(target, slot, number.is_negative ? -magnitude : magnitude);
    return magnitude < limit;
}

HL_INLINE size_t parse_fields(HlVector target, const HlString *fields, size_t count,
                              Shortcut shortcut, int64_t limit) {
    size_t malformed = 0;
    bool has_no_null = hl_bits_all_set(target.validity, count);
    for (size_t i = 0; i < count; i++) {
        if ((has_no_null || hl_bit_get(target.validity, i)) &&
            (!shortcut || HL_UNLIKELY(!shortcut(&target, i, fields[i], limit)))) {
            HlVector unaliased = target;
            malformed += !hl_vector_parse_slot(&unaliased, i, fields[i], HL_TEXT_FIELD);
        }
    }
    return malformed;
}

size_t hl_vector_parse_padded_fields(HlVector *target, const HlString *fields, size_t count) {
    const HlType *type = target->type;
    if (hl_type_is_integer(type)) {
        return parse_fields(*target, fields, count, store_integer,
                            INT64_MAX >> (64 - (8 << (type->kind - HL_TINYINT))));
    }
    if (type->kind == HL_DOUBLE) {
        return parse_fields(*target, fields, count, store_double, 0);
    }
    if (type->kind == HL_DECIMAL) {
        return parse_fields(*target, fields, count, store_decimal,
                            (int64_t)hl_power_of_ten(
                                (int)hl_min((size_t)type->precision, HL_MAX_NARROW_PRECISION)));
    }
    return parse_fields(*target, fields, count, NULL, 0);
}
