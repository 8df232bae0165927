/* Upper and lower case, by Unicode's rules with no locale. */
#include "base/unicode.h"
#include "base/utf8.h"
#include "functions/row.h"

static HlStatus map_unicode(HlRow *row, HlString text, HlLetterCase letter_case) {
    HL_TRY(hl_unicode_load(row->call->err));
    HL_TRY(hl_utf8_repair(&text, row->call->arena, row->call->err));
    hl_unicode_append_in_case(hl_row_buffer(row), text, letter_case);
    return hl_return_buffer(row);
}

HL_INLINE HlStatus map_case(HlRow *row, char (*map_ascii)(char), HlLetterCase letter_case) {
    HlString text = hl_arg_string(row, 0);
    char *restrict out = hl_arena_try_allocate(row->call->arena, text.length, row->call->err);
    if (!out) {
        return HL_FAILED;
    }
    unsigned char seen = 0;
    for (size_t i = 0; i < text.length; i++) {
        seen |= (unsigned char)text.data[i];
        out[i] = map_ascii(text.data[i]);
    }
    return seen < 0x80 ? hl_return_string(row, (HlString){out, text.length})
                       : map_unicode(row, text, letter_case);
}

static HlStatus lower_row(HlRow *row) { return map_case(row, hl_to_lower, HL_LOWER_CASE); }

static HlStatus lower_batch(HlCall *call) { return hl_each_row(call, lower_row); }

static HlStatus upper_row(HlRow *row) { return map_case(row, hl_to_upper, HL_UPPER_CASE); }

static HlStatus upper_batch(HlCall *call) { return hl_each_row(call, upper_row); }

const HlFunction hl_letter_case_functions[] = {
    {
        .signature = "lower(text ~string) -> string",
        .aliases = "lcase",
        .run = lower_batch,
        .summary = "The text in lower case.",
        .example = {"lower('ÉCOLE')", "école"},
    },
    {
        .signature = "upper(text ~string) -> string",
        .aliases = "ucase",
        .run = upper_batch,
        .summary = "The text in upper case.",
        .example = {"upper('straße')", "STRASSE"},
    },
    {0},
};
