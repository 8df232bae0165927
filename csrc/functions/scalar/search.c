/* Finding and replacing plain text. */
#include "base/utf16.h"
#include "functions/collection.h"
#include "functions/pacer.h"

/* Where a part occurs for the `count`th time, from `start` on. Occurrences may overlap. */
static size_t find_forward(HlString text, HlString part, size_t start, int64_t count) {
    size_t found = HL_NOT_FOUND;
    for (; count > 0; count--, start = found + 1) {
        found = start < text.length ? hl_string_find(text, part, start) : HL_NOT_FOUND;
        if (found == HL_NOT_FOUND) {
            break;
        }
    }
    return found;
}

/* The same from the right, among those that start before `end`. */
static size_t find_backward(HlString text, HlString part, size_t end, int64_t count) {
    for (size_t start = end; start-- > 0;) {
        if ((part.length ? text.data[start] == part.data[0]
                         : start == text.length || !hl_utf8_is_continuation(text.data[start])) &&
            hl_string_starts_with(hl_string_skip(text, start), part) && --count == 0) {
            return start;
        }
    }
    return HL_NOT_FOUND;
}

static HlStatus bind_instr(HlBinding *binding, HlError *err) {
    HlCell occurrence;
    return hl_binding_constant(binding, 3, &occurrence) && hl_cell_integer(occurrence) <= 0
               ? hl_binding_fail(binding, err, "the occurrence must be positive")
               : HL_OK;
}

static HlStatus instr_row(HlRow *row) {
    HlString text = hl_arg_string(row, 0);
    HlString part = hl_arg_string(row, 1);
    int64_t position = hl_arg_count(row) > 2 ? hl_arg_integer(row, 2) : 1;
    int64_t count = hl_arg_count(row) > 3 ? hl_arg_integer(row, 3) : 1;
    /* GenericUDFInstr takes a constant 0 for the end. */
    if (position == 0 && !row->call->binding->constants[2]) {
        return hl_return_integer(row, 0);
    }
    if (count <= 0) {
        return hl_return_null(row);
    }
    size_t found = HL_NOT_FOUND;
    if (position > 0) {
        found = find_forward(
            text, part, position == 1 ? 0 : hl_utf16_offset(text, (size_t)position - 1), count);
    } else if ((position += (int64_t)hl_utf16_length(text)) >= 0) {
        bool tries_end = part.length == 0 && hl_arg_integer(row, 2) == 0;
        found = find_backward(text, part, hl_utf16_offset(text, (size_t)position + 1) + tries_end,
                              count);
    }
    return hl_return_integer(
        row,
        found == HL_NOT_FOUND ? 0 : (int64_t)hl_utf16_length(hl_string_slice(text, 0, found)) + 1);
}

static HlStatus instr_batch(HlCall *call) { return hl_each_row(call, instr_row); }

/* GenericUDFUtils.findText starts by UTF-16 units, but answers in characters. */
static HlStatus locate_row(HlRow *row) {
    if (hl_arg_is_null(row, 0) || hl_arg_is_null(row, 1)) {
        return hl_return_null(row);
    }
    HlString part = hl_arg_string(row, 0);
    HlString text = hl_arg_string(row, 1);
    int64_t start = 0;
    if (hl_arg_count(row) > 2) {
        start = hl_arg_is_null(row, 2) ? -1 : hl_arg_integer(row, 2) - 1;
    }
    if (start < 0 || (size_t)start > text.length) {
        return hl_return_integer(row, 0);
    }
    size_t found =
        hl_string_find(text, part, part.length ? hl_utf16_offset(text, (size_t)start) : 0);
    return hl_return_integer(
        row,
        found == HL_NOT_FOUND ? 0 : (int64_t)hl_utf8_length(hl_string_slice(text, 0, found)) + 1);
}

static HlStatus locate_batch(HlCall *call) { return hl_each_row(call, locate_row); }

static HlStatus substring_index_row(HlRow *row) {
    if (hl_arg_is_null(row, 0)) {
        return hl_return_null(row);
    }
    HlString text = hl_arg_string(row, 0);
    if (text.length == 0 || (!hl_arg_is_null(row, 1) && hl_arg_string(row, 1).length == 0)) {
        return hl_return_string(row, HL_LITERAL(""));
    }
    if (hl_arg_is_null(row, 1) || hl_arg_is_null(row, 2)) {
        return hl_return_null(row);
    }
    HlString delimiter = hl_arg_string(row, 1);
    int64_t count = hl_arg_integer(row, 2);
    if (count >= 0) {
        text.length = count ? hl_min(text.length, find_forward(text, delimiter, 0, count)) : 0;
        return hl_return_string(row, text);
    }
    size_t found = find_backward(text, delimiter, text.length, -count);
    /* GenericUDFSubstringIndex passes over one character, however long the delimiter is. */
    return hl_return_string(row, found == HL_NOT_FOUND
                                     ? text
                                     : hl_string_skip(text, found + hl_utf8_offset(delimiter, 1)));
}

static HlStatus substring_index_batch(HlCall *call) {
    return hl_each_row(call, substring_index_row);
}

static HlStatus find_in_set_row(HlRow *row) {
    HlString list = hl_arg_string(row, 1);
    int64_t position = 1;
    size_t start = 0;
    for (size_t base = 0; base <= list.length; base += 64) {
        size_t left = list.length - base;
        uint64_t ends = hl_bytes_match(list.data + base, hl_min(left, 64), ',') |
                        (left < 64 ? 1ULL << left : 0);
        for (; ends; ends &= ends - 1, position++) {
            size_t end = base + (size_t)__builtin_ctzll(ends);
            if (hl_texts_match(hl_string_slice(list, start, end), hl_arg_string(row, 0))) {
                return hl_return_integer(row, position);
            }
            start = end + 1;
        }
    }
    return hl_return_integer(row, 0);
}

static HlStatus find_in_set_batch(HlCall *call) { return hl_each_row(call, find_in_set_row); }

/* GenericUDFField converts nothing, so 1 is not found among BIGINTs. */
HL_INLINE bool is_same(HlCell left, HlCell right) {
    if (hl_cell_is_null(left) || hl_cell_is_null(right) ||
        left.vector->type->kind != right.vector->type->kind) {
        return false;
    }
    if (left.vector->type->kind != HL_DECIMAL) {
        return hl_element_equals(left, right);
    }
    HlDecimal first = hl_decimal_normalize(hl_cell_decimal(left));
    HlDecimal second = hl_decimal_normalize(hl_cell_decimal(right));
    return first.unscaled == second.unscaled && first.scale == second.scale;
}

static HlStatus field_row(HlRow *row) {
    for (size_t i = 1; i < hl_arg_count(row); i++) {
        if (is_same(hl_arg(row, 0), hl_arg(row, i))) {
            return hl_return_integer(row, (int64_t)i);
        }
    }
    return hl_return_integer(row, 0);
}

static HlStatus field_batch(HlCall *call) { return hl_each_row(call, field_row); }

static HlStatus replace_row(HlRow *row) {
    HlString text = hl_arg_string(row, 0);
    HlString part = hl_arg_string(row, 1);
    size_t found = hl_string_find(text, part, 0);
    if (found == HL_NOT_FOUND) {
        return hl_return_string(row, text);
    }
    HlBuffer *out = hl_row_buffer(row);
    while (found != HL_NOT_FOUND && !out->failure) {
        hl_buffer_append(out, text.data, found);
        hl_buffer_append_string(out, hl_arg_string(row, 2));
        text = hl_string_skip(text, found + part.length);
        /* An empty part is found between every two characters. */
        found = hl_string_find(text, part, part.length ? 0 : hl_max(1, hl_utf8_offset(text, 1)));
    }
    hl_buffer_append_string(out, text);
    return hl_return_buffer(row);
}

static HlStatus replace_batch(HlCall *call) { return hl_each_row(call, replace_row); }

enum { DELETED = -1, ASCII_COUNT = 128 };

/* Kept while the rows of a batch have the same two arguments. */
typedef struct {
    HlString from;
    HlString to;
    int32_t ascii[ASCII_COUNT];
} Translation;

static int32_t translate_character(const Translation *translation, uint32_t character) {
    for (size_t from = 0, to = 0; from < translation->from.length;) {
        int32_t replacement =
            to < translation->to.length ? (int32_t)hl_utf8_next(translation->to, &to) : DELETED;
        if (hl_utf8_next(translation->from, &from) == character) {
            return replacement;
        }
    }
    return (int32_t)character;
}

static HlStatus translate_row(HlRow *row) {
    Translation *translation = row->call->state;
    HlString text = hl_arg_string(row, 0);
    HlString from = hl_arg_string(row, 1);
    HlString to = hl_arg_string(row, 2);
    if (!translation->from.data || !hl_string_equals(from, translation->from) ||
        !hl_string_equals(to, translation->to)) {
        *translation = (Translation){from, to};
        for (uint32_t i = 0; i < ASCII_COUNT; i++) {
            translation->ascii[i] = translate_character(translation, i);
        }
    }
    if (hl_utf8_is_ascii(text) && hl_utf8_is_ascii(to)) {
        char *out = NULL;
        size_t length = 0;
        HL_TRY(hl_row_reserve(row, text.length, &out));
        for (size_t i = 0; i < text.length; i++) {
            int32_t character = translation->ascii[(size_t)text.data[i]];
            out[length] = (char)character;
            length += character != DELETED;
        }
        return hl_return_written(row, length);
    }
    HlBuffer *out = hl_row_buffer(row);
    HlPacer pacer = hl_call_pacer(row->call);
    for (size_t position = 0; position < text.length;) {
        HL_TRY(hl_pace(&pacer, from.length, row->call->err));
        uint32_t given = hl_utf8_next(text, &position);
        int32_t character = given < ASCII_COUNT ? translation->ascii[given]
                                                : translate_character(translation, given);
        if (character != DELETED) {
            hl_utf8_append(out, (uint32_t)character);
        }
    }
    return hl_return_buffer(row);
}

static HlStatus translate_batch(HlCall *call) {
    ((Translation *)call->state)->from.data = NULL;
    return hl_each_row(call, translate_row);
}

const HlFunction hl_search_functions[] = {
    {
        .signature = "instr(text ~string, part ~string, start int?, occurrence int?) -> int",
        .bind = bind_instr,
        .run = instr_batch,
        .summary = "Where the part occurs in the text, counting from 1; 0 if it does not. A "
                   "negative start searches backward from the end.",
        .example = {"instr('banana', 'na')", "3"},
    },
    {
        .signature = "locate(part ~string, text ~string, start ~int?) -> int",
        .aliases = "position",
        .flags = HL_FUNCTION_SEES_NULLS,
        .run = locate_batch,
        .summary =
            "Where the part first occurs at or after the start, counting from 1; 0 if it does not.",
        .example = {"locate('na', 'banana', 4)", "5"},
    },
    {
        .signature = "substring_index(text text, delimiter text, count int) -> string",
        .flags = HL_FUNCTION_SEES_NULLS,
        .run = substring_index_batch,
        .summary = "What precedes that many delimiters, or for a negative count what follows that "
                   "many from the end.",
        .example = {"substring_index('www.apache.org', '.', -2)", "apache.org"},
    },
    {
        .signature = "find_in_set(item string, list string) -> int",
        .run = find_in_set_batch,
        .summary = "The item's position in a list with commas, counting from 1; 0 if it is absent.",
        .example = {"find_in_set('b', 'a,b,c')", "2"},
    },
    {
        .signature = "field(value primitive, choice primitive, more primitive...) -> int",
        .flags = HL_FUNCTION_SEES_NULLS,
        .run = field_batch,
        .summary = "The position of the first choice that has the value's type and equals it; 0 if "
                   "there is none, or for NULL.",
        .example = {"field('b', 'a', 'b')", "2"},
    },
    {
        .signature = "replace(text string, part string, replacement string) -> string",
        .run = replace_batch,
        .summary = "The text with each occurrence of the part replaced.",
        .example = {"replace('banana', 'an', 'o')", "booa"},
    },
    {
        .signature = "translate(text text, characters text, replacements text) -> string",
        .run = translate_batch,
        .state_size = sizeof(Translation),
        .summary = "The text with each of the characters changed to the replacement in the same "
                   "place, or removed if there is none.",
        .example = {"translate('1,234.50', '.,', ',')", "1234,50"},
    },
    {0},
};
