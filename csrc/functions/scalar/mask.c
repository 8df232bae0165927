/* Hiding the letters and digits of a value, but not its shape. */
#include "functions/mask.h"

#include <unicode/utf16.h>

#include "base/unicode.h"
#include "base/utf16.h"
#include "functions/row.h"
#include "types/calendar.h"
#include "vector/text.h"

enum { KEPT = -1, DEFAULT_COUNT = 4 };

/* Which characters are masked. */
typedef enum { ALL, FIRST, LAST, ALL_BUT_FIRST, ALL_BUT_LAST } Extent;

/* In the order of the arguments. */
typedef enum { COUNT, UPPER, LOWER, DIGIT, OTHER, NUMBER, DAY, MONTH, YEAR, SETTING_COUNT } Setting;

typedef struct {
    Extent extent;
    int32_t settings[SETTING_COUNT];
} Mask;

void hl_bind_masked_type(HlBinding *binding) {
    const HlType *type = binding->argument_types[0];
    binding->evaluated_count = 1;
    if (type->kind == HL_CHAR || type->kind == HL_VARCHAR) {
        type = hl_type_bounded_text(binding->arena, type->kind,
                                    type->kind == HL_CHAR ? HL_MAX_CHAR_LENGTH
                                                          : HL_MAX_VARCHAR_LENGTH);
    }
    binding->result_type = type->kind == HL_DECIMAL
                               ? hl_type_decimal(binding->arena, HL_MAX_DECIMAL_PRECISION, 18)
                               : type;
}

/* A setting that is not a constant, or is empty, keeps its default. */
static HlStatus read_setting(const HlBinding *binding, size_t argument, bool is_character,
                             int32_t *setting, HlError *err) {
    HlCell constant;
    if (!hl_binding_constant(binding, argument, &constant)) {
        return HL_OK;
    }
    HlBuffer printed = {.arena = binding->arena};
    hl_cell_write_text(constant, &printed);
    HlString text = {hl_buffer_text(&printed), printed.length};
    int64_t number = *setting;
    if (text.length && is_character && !hl_type_is_integer(constant.vector->type)) {
        number = hl_utf8_next(text, &(size_t){0});
    } else if (text.length && !hl_parse_integer(text, &number)) {
        return hl_binding_fail(binding, err, "argument %zu must be an integer", argument + 1);
    }
    *setting = (int32_t)number;
    return is_character && (*setting < KEPT || *setting > 0x10FFFF)
               ? hl_binding_fail(binding, err, "argument %zu is not a character", argument + 1)
               : HL_OK;
}

static HlStatus bind_mask(HlBinding *binding, HlError *err) {
    static const int32_t defaults[] = {DEFAULT_COUNT, 'X', 'x', 'n', KEPT, 1, 1, 0, 0};
    static const int32_t limits[SETTING_COUNT][2] = {
        [NUMBER] = {0, 9}, [DAY] = {1, 31}, [MONTH] = {0, 11}};
    Mask *mask = HL_NEW(binding->arena, Mask);
    mask->extent = *(const Extent *)binding->data;
    size_t argument = 1;
    for (Setting setting = mask->extent == ALL ? UPPER : COUNT; setting < SETTING_COUNT;
         setting++) {
        int32_t *value = &mask->settings[setting];
        *value = defaults[setting];
        HL_TRY(read_setting(binding, argument++, setting >= UPPER && setting <= OTHER, value, err));
        if (limits[setting][1] && (*value < limits[setting][0] || *value > limits[setting][1]) &&
            (*value != KEPT || setting == NUMBER)) {
            *value = defaults[setting];
        }
    }
    binding->data = mask;
    hl_bind_masked_type(binding);
    return HL_OK;
}

HL_INLINE bool is_masked(const Mask *mask, int64_t position, int64_t length) {
    bool is_counted = mask->extent == FIRST || mask->extent == ALL_BUT_FIRST
                          ? position < mask->settings[COUNT]
                          : position >= length - mask->settings[COUNT];
    return mask->extent == ALL || is_counted == (mask->extent == FIRST || mask->extent == LAST);
}

static HlStatus mask_text(HlRow *row, const Mask *mask) {
    static const Setting by_kind[] = {[HL_CHARACTER_UPPER] = UPPER,
                                      [HL_CHARACTER_LOWER] = LOWER,
                                      [HL_CHARACTER_LETTER] = OTHER,
                                      [HL_CHARACTER_DIGIT] = DIGIT,
                                      [HL_CHARACTER_OTHER] = OTHER};
    HlBuffer padded = {.arena = row->call->arena};
    HlString text;
    hl_cell_write_text(hl_arg(row, 0), &padded);
    HL_TRY(hl_buffer_finish(&padded, &text, row->call->err));
    HL_TRY(hl_utf8_is_ascii(text) ? HL_OK : hl_unicode_load(row->call->err));
    HlBuffer *out = hl_row_buffer(row);
    int64_t length = (int64_t)hl_utf16_length(text);
    for (size_t position = 0, unit = 0; position < text.length;) {
        uint32_t character = hl_utf8_next(text, &position);
        /* Hive sees a character beyond U+FFFF as two of no kind. */
        size_t units = U16_LENGTH(character);
        int32_t replacement =
            is_masked(mask, (int64_t)unit, length)
                ? mask->settings[units > 1 ? OTHER : by_kind[hl_unicode_kind(character)]]
                : KEPT;
        for (size_t i = 0; i < (replacement == KEPT ? 1 : units); i++) {
            hl_utf8_append(out, replacement == KEPT ? character : (uint32_t)replacement);
        }
        unit += units;
    }
    out->length =
        hl_text_fit((HlString){hl_buffer_text(out), out->length}, hl_result_type(row)).length;
    return hl_return_buffer(row);
}

static int64_t mask_integer(const Mask *mask, int64_t value, HlTypeKind kind) {
    char text[HL_SCALAR_TEXT_SIZE];
    int64_t length = (int64_t)hl_format_integer(value, text) - (value < 0);
    /* Hive negates a negative value first, which leaves a type's least one, and its digits,
     * negative. */
    int sign = value < 0 && hl_integer_wrap((int64_t)(0 - (uint64_t)value), kind) < 0 ? -1 : 1;
    uint64_t masked = 0;
    for (int64_t i = 0; i < length; i++) {
        masked = (masked * 10) + (uint64_t)(is_masked(mask, i, length)
                                                ? mask->settings[NUMBER]
                                                : sign * (text[i + (value < 0)] - '0'));
    }
    return hl_integer_wrap((int64_t)(value < 0 ? -masked : masked), kind);
}

static HlStatus mask_date(HlRow *row, const Mask *mask) {
    const int32_t *settings = mask->settings;
    HlCivilDate date = hl_civil_from_days(hl_arg_integer(row, 0));
    date.year = settings[YEAR] == KEPT ? date.year : settings[YEAR];
    date.month = settings[MONTH] == KEPT ? date.month : settings[MONTH] + 1;
    date.day = settings[DAY] == KEPT ? date.day : settings[DAY];
    if (date.year < 0 || date.year > 9999 || date.day > hl_days_in_month(date.year, date.month)) {
        return hl_call_fail(row->call, "%d-%02d-%02d is not a date", date.year, date.month,
                            date.day);
    }
    return hl_return_integer(row, hl_days_from_civil(date));
}

static HlStatus mask_row(HlRow *row) {
    const Mask *mask = row->call->binding->data;
    const HlType *type = hl_result_type(row);
    if (hl_type_is_text(type)) {
        return mask_text(row, mask);
    }
    if (hl_type_is_integer(type)) {
        return hl_return_integer(row, mask_integer(mask, hl_arg_integer(row, 0), type->kind));
    }
    return type->kind == HL_DATE ? mask_date(row, mask) : hl_return_null(row);
}

static HlStatus mask_batch(HlCall *call) { return hl_each_row(call, mask_row); }

const HlFunction hl_mask_functions[] = {
    {
        .signature = "mask(value primitive, replacements primitive...) -> ?",
        .bind = bind_mask,
        .run = mask_batch,
        .data = &(const Extent){ALL},
        .summary = "A string, integer or date with its characters replaced. The replacements are "
                   "constants, or -1 for none: for upper case (X), lower case (x), digits (n), "
                   "other characters (-1), an integer's digits (1), the day (1), the month from 0 "
                   "(0) and the year (0).",
        .example = {"mask('Card 12-34')", "Xxxx nn-nn"},
    },
    {
        .signature =
            "mask_first_n(value primitive, count primitive?, replacements primitive...) -> ?",
        .bind = bind_mask,
        .run = mask_batch,
        .data = &(const Extent){FIRST},
        .summary = "As mask, for the first characters: by default, four.",
        .example = {"mask_first_n('1234-5678')", "nnnn-5678"},
    },
    {
        .signature =
            "mask_last_n(value primitive, count primitive?, replacements primitive...) -> ?",
        .bind = bind_mask,
        .run = mask_batch,
        .data = &(const Extent){LAST},
        .summary = "As mask, for the last characters: by default, four.",
        .example = {"mask_last_n('1234-5678')", "1234-nnnn"},
    },
    {
        .signature =
            "mask_show_first_n(value primitive, count primitive?, replacements primitive...) -> ?",
        .bind = bind_mask,
        .run = mask_batch,
        .data = &(const Extent){ALL_BUT_FIRST},
        .summary = "As mask, for all but the first characters: by default, four.",
        .example = {"mask_show_first_n('1234-5678')", "1234-nnnn"},
    },
    {
        .signature =
            "mask_show_last_n(value primitive, count primitive?, replacements primitive...) -> ?",
        .bind = bind_mask,
        .run = mask_batch,
        .data = &(const Extent){ALL_BUT_LAST},
        .summary = "As mask, for all but the last characters: by default, four.",
        .example = {"mask_show_last_n('1234-5678')", "nnnn-5678"},
    },
    {0},
};
