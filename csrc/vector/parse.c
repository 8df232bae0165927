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

/* ---- Many at a time ---- */

/* The digits on each side of the point with which any number is sure to fit the type. */
typedef struct {
    size_t whole;
    size_t scale;
} Room;

static Room room_in(const HlType *type) {
    static const size_t integer_digits[] = {2, 4, 9, 18};
    if (hl_type_is_integer(type)) {
        return (Room){integer_digits[type->kind - HL_TINYINT]};
    }
    if (type->kind == HL_DECIMAL) {
        return (Room){(size_t)(type->precision - type->scale), (size_t)type->scale};
    }
    return type->kind == HL_DOUBLE ? (Room){SIZE_MAX - 1, SIZE_MAX} : (Room){0};
}

/* Stores all of them, since the slots of the others will be written again or be NULL. */
HL_VECTORIZED static void store_numbers(HlVector target, size_t start,
                                        const HlShortNumbers *numbers, size_t count) {
    const HlType *type = target.type;
    if (type->kind == HL_DOUBLE) { /* One division of two exact doubles is rounded correctly. */
        static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                        1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
        for (size_t i = 0; i < count; i++) {
            target.doubles[start + i] = (double)numbers->unscaled[i] / powers[numbers->scales[i]];
        }
        return;
    }
    int64_t differences = type->layout != HL_LAYOUT_INT64;
    for (size_t i = 0; i < count; i++) {
        differences |= numbers->scales[i] ^ type->scale;
    }
    if (!differences) {
        memcpy(&target.integers[start], numbers->unscaled, count * sizeof(int64_t));
        return;
    }
    for (size_t i = 0; i < count; i++) {
        int missing = type->scale - (int)hl_min((size_t)numbers->scales[i], (size_t)type->scale);
        hl_vector_set_decimal(
            &target, start + i,
            (HlInt128)((HlUint128)numbers->unscaled[i] * (HlUint128)hl_power_of_ten(missing)));
    }
}

/* The same texts, but for a stand-in that is no number wherever a word cannot be loaded. */
static const HlString *pad(const HlString *texts, uint64_t present, size_t count,
                           HlString *padded) {
    static const char stand_in[HL_SHORT_NUMBER_PADDING];
    for (size_t i = 0; i < count; i++) {
        bool is_safe = ((present >> i) & 1) && texts[i].length > 0 &&
                       hl_may_overread(texts[i].data, HL_SHORT_NUMBER_PADDING);
        padded[i] = is_safe ? texts[i] : (HlString){stand_in, 0};
    }
    return padded;
}

HL_INLINE size_t parse_all(HlVector *target, const HlString *texts, size_t count, HlTextRules rules,
                           bool are_padded) {
    Room room = room_in(target->type);
    size_t malformed = 0;
    for (size_t start = 0; start < count; start += HL_SHORT_NUMBER_COUNT) {
        size_t size = hl_min(count - start, HL_SHORT_NUMBER_COUNT);
        uint64_t left = target->validity[start / 64] & (~0ULL >> (64 - size));
        if (room.whole > 0) {
            HlShortNumbers numbers;
            HlString padded[HL_SHORT_NUMBER_COUNT];
            left &= ~hl_read_short_numbers(are_padded ? texts + start
                                                      : pad(texts + start, left, size, padded),
                                           size, room.whole, room.scale, &numbers);
            store_numbers(*target, start, &numbers, size);
        }
        for (; left; left &= left - 1) {
            size_t row = start + (size_t)__builtin_ctzll(left);
            if (HL_UNLIKELY(!parse(target->type->kind, target, row, texts[row], rules))) {
                hl_vector_set_null(target, row);
                malformed++;
            }
        }
    }
    return malformed;
}

void hl_vector_parse(HlVector *target, const HlString *texts, size_t count, HlTextRules rules) {
    parse_all(target, texts, count, rules, false);
}

size_t hl_vector_parse_padded_fields(HlVector *target, const HlString *fields, size_t count) {
    return parse_all(target, fields, count, HL_TEXT_FIELD, true);
}
