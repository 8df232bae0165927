/* Measuring, cutting and joining strings. */
#include "base/utf8.h"
#include "functions/row.h"

static HlStatus length_row(HlRow *row) {
    return hl_return_integer(row, (int64_t)hl_utf8_length(hl_arg_string(row, 0)));
}

static HlStatus length_batch(HlCall *call) { return hl_each_row(call, length_row); }

static HlStatus octet_length_row(HlRow *row) {
    return hl_return_integer(row, (int64_t)hl_arg_string(row, 0).length);
}

static HlStatus octet_length_batch(HlCall *call) { return hl_each_row(call, octet_length_row); }

static HlStatus concat_row(HlRow *row) {
    HlBuffer *out = hl_row_buffer(row);
    for (size_t i = 0; i < hl_arg_count(row); i++) {
        hl_buffer_append_string(out, hl_arg_string(row, i));
    }
    return hl_return_buffer(row);
}

static HlStatus concat_batch(HlCall *call) { return hl_each_row(call, concat_row); }

static HlStatus substr_row(HlRow *row) {
    HlString text = hl_arg_string(row, 0);
    int64_t position = hl_arg_integer(row, 1);
    int64_t length = hl_arg_count(row) > 2 ? hl_arg_integer(row, 2) : INT32_MAX;
    int64_t start = position < 0 ? (int64_t)hl_utf8_length(text) + position
                                 : position - (position > 0);
    if (start < 0 || length <= 0) {
        return hl_return_string(row, HL_LITERAL(""));
    }
    text = hl_string_skip(text, hl_utf8_offset(text, (size_t)start));
    return hl_return_string(row, hl_string_slice(text, 0, hl_utf8_offset(text, (size_t)length)));
}

static HlStatus substr_batch(HlCall *call) { return hl_each_row(call, substr_row); }

enum { LEADING = 1, TRAILING = 2 };

static HlStatus trim_row(HlRow *row) {
    const unsigned *ends = row->call->binding->data;
    HlString text = hl_arg_string(row, 0);
    while ((*ends & LEADING) && text.length > 0 && text.data[0] == ' ') {
        text = hl_string_skip(text, 1);
    }
    return hl_return_string(row, *ends & TRAILING ? hl_string_trim_trailing_spaces(text) : text);
}

static HlStatus trim_batch(HlCall *call) { return hl_each_row(call, trim_row); }

static HlStatus instr_row(HlRow *row) {
    HlString text = hl_arg_string(row, 0);
    size_t found = hl_string_find(text, hl_arg_string(row, 1), 0);
    return hl_return_integer(
        row,
        found == HL_NOT_FOUND ? 0 : (int64_t)hl_utf8_length(hl_string_slice(text, 0, found)) + 1);
}

static HlStatus instr_batch(HlCall *call) { return hl_each_row(call, instr_row); }

const HlFunction hl_string_functions[] = {
    {
        .signature = "length(text ~string) -> int",
        .aliases = "char_length character_length",
        .run = length_batch,
        .summary = "The characters in a string, or the bytes in a binary value.",
        .example = {"length('café')", "4"},
    },
    {.signature = "length(bytes binary) -> int",
     .aliases = "char_length character_length",
     .run = octet_length_batch},
    {
        .signature = "concat(parts ~string...) -> string",
        .run = concat_batch,
        .summary = "The parts joined together; NULL if any is NULL.",
        .example = {"concat('a', 1, 'b')", "a1b"},
    },
    {
        .signature = "substr(text string, position int, length int?) -> string",
        .aliases = "substring",
        .run = substr_batch,
        .summary = "Part of the text, from a position that counts from 1, or back from the end if "
                   "it is negative.",
        .example = {"substr('hello', 2, 3)", "ell"},
    },
    {
        .signature = "trim(text ~string) -> string",
        .run = trim_batch,
        .data = &(const unsigned){LEADING | TRAILING},
        .summary = "The text without spaces at either end.",
        .example = {"trim(' a b ')", "a b"},
    },
    {
        .signature = "ltrim(text ~string) -> string",
        .run = trim_batch,
        .data = &(const unsigned){LEADING},
        .summary = "The text without spaces at its start.",
        .example = {"ltrim('  a')", "a"},
    },
    {
        .signature = "rtrim(text ~string) -> string",
        .run = trim_batch,
        .data = &(const unsigned){TRAILING},
        .summary = "The text without spaces at its end.",
        .example = {"rtrim('a  ')", "a"},
    },
    {
        .signature = "instr(text ~string, part ~string) -> int",
        .run = instr_batch,
        .summary = "Where the part first occurs in the text, counting from 1; 0 if it does not.",
        .example = {"instr('banana', 'na')", "3"},
    },
    {0},
};
