#include "base/utf8.h"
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
        return hl_parse_date(text, &target->integers[slot]);
    case HL_TIMESTAMP:
        return hl_parse_timestamp(text, &target->times[slot]);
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

HL_INLINE void parse_rows(HlTypeKind kind, HlVector target, const HlString *texts, size_t count,
                          HlTextRules rules) {
    for (size_t i = 0; i < count; i++) {
        if (hl_bit_get(target.validity, i) && !parse(kind, &target, i, texts[i], rules)) {
            hl_vector_set_null(&target, i);
        }
    }
}

void hl_vector_parse(HlVector *target, const HlString *texts, size_t count, HlTextRules rules) {
    switch (target->type->kind) {
    case HL_INT:
        parse_rows(HL_INT, *target, texts, count, rules);
        break;
    case HL_BIGINT:
        parse_rows(HL_BIGINT, *target, texts, count, rules);
        break;
    default:
        parse_rows(target->type->kind, *target, texts, count, rules);
        break;
    }
}
