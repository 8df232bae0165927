/* Measuring and cutting strings. */
#include "base/utf16.h"
#include "functions/row.h"

static HlStatus length_row(HlRow *row) {
    return hl_return_integer(row, (int64_t)hl_utf8_length(hl_arg_string(row, 0)));
}

static HlStatus length_batch(HlCall *call) { return hl_each_row(call, length_row); }

static HlStatus octet_length_row(HlRow *row) {
    return hl_return_integer(row, (int64_t)hl_arg_string(row, 0).length);
}

static HlStatus octet_length_batch(HlCall *call) { return hl_each_row(call, octet_length_row); }

HL_INLINE HlStatus substr(HlRow *row, bool is_binary) {
    HlString text = hl_arg_string(row, 0);
    int64_t position = hl_arg_integer(row, 1);
    int64_t length = hl_arg_count(row) > 2 ? hl_arg_integer(row, 2) : INT32_MAX;
    if (position != (int32_t)position || length != (int32_t)length) {
        return hl_return_null(row);
    }
    size_t reach = position < 0 ? text.length : hl_min(text.length, (size_t)(position + length));
    bool counts_bytes = is_binary || hl_utf8_is_ascii((HlString){text.data, reach});
    /* From the start, the length in bytes will do, since it is no less. */
    int64_t total = (int64_t)(counts_bytes || position >= 0 ? text.length : hl_utf16_length(text));
    int64_t start = position < 0 ? total + position : position - (position > 0);
    if (start < 0 || start >= total || length <= 0) {
        return hl_return_string(row, HL_LITERAL(""));
    }
    size_t end = hl_min((size_t)(start + length), (size_t)total);
    if (counts_bytes) {
        return hl_return_string(row, hl_string_slice(text, (size_t)start, end));
    }
    hl_utf16_append_slice(hl_row_buffer(row), text, (size_t)start, end);
    return hl_return_buffer(row);
}

static HlStatus substr_row(HlRow *row) { return substr(row, false); }

/* Hive takes NULL for a BINARY, but under the name `substring` it casts to STRING first. */
static HlStatus bind_substr(HlBinding *binding, HlError *) {
    if (binding->given_types[0]->kind == HL_VOID && !hl_text_equals(binding->name, "substring")) {
        binding->result_type = hl_type(HL_BINARY);
    }
    return HL_OK;
}

static HlStatus substr_batch(HlCall *call) { return hl_each_row(call, substr_row); }

static HlStatus substr_bytes_row(HlRow *row) { return substr(row, true); }

static HlStatus substr_bytes_batch(HlCall *call) { return hl_each_row(call, substr_bytes_row); }

enum { LEADING = 1, TRAILING = 2 };

static HlStatus trim_spaces_row(HlRow *row) {
    const unsigned *ends = row->call->binding->data;
    HlString text = hl_arg_string(row, 0);
    while ((*ends & LEADING) && text.length > 0 && text.data[0] == ' ') {
        text = hl_string_skip(text, 1);
    }
    return hl_return_string(row, *ends & TRAILING ? hl_string_trim_trailing_spaces(text) : text);
}

static HlStatus trim_row(HlRow *row) {
    const unsigned *ends = row->call->binding->data;
    HlString text = hl_arg_string(row, 0);
    HlString unwanted = hl_arg_string(row, 1);
    while ((*ends & LEADING) && text.length > 0) {
        size_t end = hl_utf8_offset(text, 1);
        if (hl_string_find(unwanted, hl_string_slice(text, 0, end), 0) == HL_NOT_FOUND) {
            break;
        }
        text = hl_string_skip(text, end);
    }
    while ((*ends & TRAILING) && text.length > 0) {
        size_t start = hl_utf8_previous(text, text.length);
        if (hl_string_find(unwanted, hl_string_skip(text, start), 0) == HL_NOT_FOUND) {
            break;
        }
        text.length = start;
    }
    return hl_return_string(row, text);
}

static HlStatus trim_batch(HlCall *call) {
    return call->argument_count == 1 ? hl_each_row(call, trim_spaces_row)
                                     : hl_each_row(call, trim_row);
}

static HlStatus reverse_row(HlRow *row) {
    HlString text = hl_arg_string(row, 0);
    char *out = NULL;
    HL_TRY(hl_return_room(row, text.length, &out));
    size_t end = text.length;
    for (bool is_ascii = hl_utf8_is_ascii(text); is_ascii && end >= 8; end -= 8, out += 8) {
        uint64_t word = __builtin_bswap64(hl_load_word(text.data + end - 8));
        memcpy(out, &word, sizeof word);
    }
    while (end > 0) {
        size_t start = hl_utf8_previous(text, end);
        for (size_t i = start; i < end; i++) {
            *out++ = text.data[i];
        }
        end = start;
    }
    return HL_OK;
}

static HlStatus reverse_batch(HlCall *call) { return hl_each_row(call, reverse_row); }

static HlStatus refuse_bare_null(HlBinding *binding, HlError *err) {
    return binding->given_types[0]->kind == HL_VOID
               ? hl_binding_refuse(binding, 0, "text or binary", err)
               : HL_OK;
}

const HlFunction hl_string_functions[] = {
    {
        .signature = "length(text text) -> int",
        .bind = refuse_bare_null,
        .run = length_batch,
        .summary = "The characters in a string, or the bytes in a binary value.",
        .example = {"length('café')", "4"},
    },
    {.signature = "length(bytes binary) -> int", .run = octet_length_batch},
    {
        .signature = "character_length(text text) -> int",
        .aliases = "char_length",
        .run = length_batch,
        .summary = "The characters in a string, or in a binary value read as UTF-8.",
        .example = {"character_length('café')", "4"},
    },
    {.signature = "character_length(bytes binary) -> int",
     .aliases = "char_length",
     .run = length_batch},
    {
        .signature = "octet_length(text text) -> int",
        .run = octet_length_batch,
        .summary = "The bytes in a string or a binary value.",
        .example = {"octet_length('café')", "5"},
    },
    {.signature = "octet_length(bytes binary) -> int", .run = octet_length_batch},
    {
        .signature = "substr(text string, position bigint, length bigint?) -> string",
        .aliases = "substring mid",
        .bind = bind_substr,
        .run = substr_batch,
        .summary = "Part of the text, from a position that counts from 1, or back from the end if "
                   "it is negative.",
        .example = {"substr('hello', 2, 3)", "ell"},
    },
    {.signature = "substr(bytes binary, position bigint, length bigint?) -> binary",
     .aliases = "substring mid",
     .run = substr_bytes_batch},
    {
        .signature = "trim(text text, characters text?) -> string",
        .run = trim_batch,
        .data = &(const unsigned){LEADING | TRAILING},
        .summary = "The text without spaces, or any of the given characters, at either end.",
        .example = {"trim(' a b ')", "a b"},
    },
    {
        .signature = "ltrim(text text, characters text?) -> string",
        .run = trim_batch,
        .data = &(const unsigned){LEADING},
        .summary = "The text without spaces, or any of the given characters, at its start.",
        .example = {"ltrim('007', '0')", "7"},
    },
    {
        .signature = "rtrim(text text, characters text?) -> string",
        .run = trim_batch,
        .data = &(const unsigned){TRAILING},
        .summary = "The text without spaces, or any of the given characters, at its end.",
        .example = {"rtrim('a  ')", "a"},
    },
    {
        .signature = "reverse(text string) -> string",
        .run = reverse_batch,
        .summary = "The characters in reverse order.",
        .example = {"reverse('café')", "éfac"},
    },
    {0},
};
