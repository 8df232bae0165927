/* Upper and lower case, by Unicode's rules with no locale. */
#include "base/unicode.h"
#include "base/utf8.h"
#include "functions/row.h"
#include "vector/text.h"

/* A CHAR or a VARCHAR keeps its type. */
static HlStatus bind_case(HlBinding *binding, HlError *) {
    if (!hl_type_is_text(binding->argument_types[0])) {
        binding->argument_types[0] = hl_type(HL_STRING);
    }
    binding->result_type = binding->argument_types[0];
    return HL_OK;
}

enum { STEP = 2 * HL_BYTES_SIZE };

/* Flips the case of the 26 letters from `first`, among the `chosen` bytes. */
HL_INLINE void store_flipped(HlBytes bytes, HlBytes chosen, signed char first, char *out) {
    bytes ^= chosen & (bytes >= first) & (bytes < (signed char)(first + 26)) & 0x20;
    memcpy(out, &bytes, sizeof bytes);
}

/* `out` has room for a STEP more than the text. False if the text has other characters. */
HL_INLINE bool map_ascii(HlString text, signed char first, char *restrict out) {
    uint64_t others = 0;
    for (size_t start = 0; start < text.length; start += STEP) {
        char spare[STEP];
        const char *step = hl_bytes_padded(hl_string_skip(text, start), STEP, spare);
        for (size_t i = 0; i < STEP; i += HL_BYTES_SIZE) {
            HlBytes bytes = hl_bytes_load(step + i);
            store_flipped(bytes, ~(HlBytes){0}, first, out + start + i);
            others |= ((uint64_t)hl_bytes_mask(bytes) << i) &
                      ~(~0ULL << hl_min(text.length - start, STEP));
        }
    }
    return !others;
}

HL_INLINE HlStatus map_case(HlRow *row, HlLetterCase letter_case) {
    HlString text = hl_arg_string(row, 0);
    char *out = NULL;
    HL_TRY(hl_row_reserve(row, text.length + STEP, &out));
    HL_TRY(hl_return_written(row, text.length));
    if (map_ascii(text, letter_case == HL_LOWER_CASE ? 'A' : 'a', out)) {
        return HL_OK;
    }
    HL_TRY(hl_unicode_load(row->call->err));
    if (hl_unicode_map_case_in_place(out, text.length, letter_case)) {
        return HL_OK;
    }
    HL_TRY(hl_unicode_map_case(&text, letter_case, row->call->arena, row->call->err));
    return hl_return_string(row, hl_text_fit(text, hl_result_type(row)));
}

static HlStatus lower_row(HlRow *row) { return map_case(row, HL_LOWER_CASE); }

static HlStatus lower_batch(HlCall *call) { return hl_each_row(call, lower_row); }

static HlStatus upper_row(HlRow *row) { return map_case(row, HL_UPPER_CASE); }

static HlStatus upper_batch(HlCall *call) { return hl_each_row(call, upper_row); }

/* Only ASCII's white space ends a word. */
HL_INLINE bool ends_word(uint32_t character) {
    return (character - '\t' <= '\r' - '\t') | (character - 0x1C <= ' ' - 0x1C);
}

/* `out` has room for a STEP more than the text. False if a word begins with some other character.
 */
HL_INLINE bool capitalize_ascii(HlString text, char *restrict out) {
    unsigned others = (uint8_t)text.data[0] >= 0x80;
    out[0] = hl_to_upper(text.data[0]);
    for (size_t i = 1; i < text.length; i += HL_BYTES_SIZE) {
        char spare[HL_BYTES_SIZE + 1];
        const char *block = hl_bytes_padded(hl_string_skip(text, i - 1), sizeof spare, spare);
        HlBytes before = hl_bytes_load(block);
        HlBytes bytes = hl_bytes_load(block + 1);
        HlBytes initials = ((before >= '\t') & (before <= '\r')) |
                           ((before >= 0x1C) & (before <= ' '));
        store_flipped(bytes, initials, 'a', out + i);
        others |= hl_bytes_mask(bytes & initials) &
                  ~(~0U << hl_min(text.length - i, HL_BYTES_SIZE));
    }
    return !others;
}

static HlStatus initcap_row(HlRow *row) {
    HL_TRY(map_case(row, HL_LOWER_CASE));
    HlString text = row->call->result->strings[row->index];
    char *room = NULL;
    HL_TRY(hl_row_reserve(row, text.length + STEP, &room));
    if (text.length == 0 || capitalize_ascii(text, room)) {
        return hl_return_written(row, text.length);
    }
    HlBuffer *out = hl_row_buffer(row);
    uint32_t previous = ' ';
    for (size_t position = 0; position < text.length;) {
        uint32_t character = hl_utf8_next(text, &position);
        hl_utf8_append(out, ends_word(previous) ? hl_unicode_to_title_case(character) : character);
        previous = character;
    }
    return hl_return_buffer(row);
}

static HlStatus initcap_batch(HlCall *call) { return hl_each_row(call, initcap_row); }

const HlFunction hl_letter_case_functions[] = {
    {
        .signature = "lower(text primitive) -> ?",
        .aliases = "lcase",
        .flags = HL_FUNCTION_UNPADDED,
        .bind = bind_case,
        .run = lower_batch,
        .summary = "The text in lower case.",
        .example = {"lower('ÉCOLE')", "école"},
    },
    {
        .signature = "upper(text primitive) -> ?",
        .aliases = "ucase",
        .flags = HL_FUNCTION_UNPADDED,
        .bind = bind_case,
        .run = upper_batch,
        .summary = "The text in upper case.",
        .example = {"upper('straße')", "STRASSE"},
    },
    {
        .signature = "initcap(text text) -> string",
        .run = initcap_batch,
        .summary = "The text in lower case, but for the first character after each space.",
        .example = {"initcap('the OLD-time way')", "The Old-time Way"},
    },
    {0},
};
