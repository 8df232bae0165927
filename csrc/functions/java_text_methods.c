#include "base/charset.h"
#include "base/unicode.h"
#include "base/utf16.h"
#include "functions/java_methods.h"
#include "functions/memo.h"
#include "functions/row.h"
#include "types/hex.h"
#include "vector/text.h"

static HlStatus to_string_row(HlRow *row) {
    hl_cell_write_text(hl_arg(row, 0), hl_row_buffer(row));
    return hl_return_buffer(row);
}

HlStatus hl_java_to_string(HlCall *call) { return hl_each_row(call, to_string_row); }

/* ---- Strings ---- */

typedef struct {
    bool (*test)(HlString text, HlString other);
    size_t (*find)(HlString text, HlString part);
} Search;

static size_t find_first(HlString text, HlString part) { return hl_string_find(text, part, 0); }

static size_t find_last(HlString text, HlString part) {
    size_t end = text.length + 1;
    while (end > 0 && !hl_string_starts_with(hl_string_skip(text, end - 1), part)) {
        end--;
    }
    return end ? end - 1 : HL_NOT_FOUND;
}

static bool contains(HlString text, HlString part) {
    return find_first(text, part) != HL_NOT_FOUND;
}

static HlStatus search_row(HlRow *row) {
    const Search *search = row->call->binding->data;
    HlString text = hl_arg_string(row, 0);
    if (search->test) {
        return hl_return_boolean(row, search->test(text, hl_arg_string(row, 1)));
    }
    size_t found = search->find(text, hl_arg_string(row, 1));
    return hl_return_integer(row, found == HL_NOT_FOUND
                                      ? -1
                                      : (int64_t)hl_utf16_length(hl_string_slice(text, 0, found)));
}

static HlStatus search_batch(HlCall *call) { return hl_each_row(call, search_row); }

static HlStatus equals_ignoring_case_row(HlRow *row) {
    HlString texts[] = {hl_arg_string(row, 0), hl_arg_string(row, 1)};
    HL_TRY(hl_unicode_map_case(&texts[0], HL_LOWER_CASE, row->call->arena, row->call->err));
    HL_TRY(hl_unicode_map_case(&texts[1], HL_LOWER_CASE, row->call->arena, row->call->err));
    return hl_return_boolean(row, hl_string_equals(texts[0], texts[1]));
}

static HlStatus equals_ignoring_case_batch(HlCall *call) {
    return hl_each_row(call, equals_ignoring_case_row);
}

static HlStatus length_row(HlRow *row) {
    size_t length = hl_utf16_length(hl_arg_string(row, 0));
    return hl_result_type(row)->kind == HL_BOOLEAN ? hl_return_boolean(row, length == 0)
                                                   : hl_return_integer(row, (int64_t)length);
}

static HlStatus length_batch(HlCall *call) { return hl_each_row(call, length_row); }

static HlStatus substring_row(HlRow *row) {
    size_t length = hl_utf16_length(hl_arg_string(row, 0));
    size_t start = (size_t)hl_arg_integer(row, 1);
    size_t end = hl_arg_count(row) > 2 ? (size_t)hl_arg_integer(row, 2) : length;
    if (start > end || end > length) {
        return hl_call_fail(row->call,
                            "substring from %d to %d is out of range for a length of %zu",
                            (int)start, (int)end, length);
    }
    hl_utf16_append_slice(hl_row_buffer(row), hl_arg_string(row, 0), start, end);
    return hl_return_buffer(row);
}

static HlStatus substring_batch(HlCall *call) { return hl_each_row(call, substring_row); }

static HlStatus trim_row(HlRow *row) {
    return hl_return_string(row, hl_string_trim(hl_arg_string(row, 0)));
}

static HlStatus trim_batch(HlCall *call) { return hl_each_row(call, trim_row); }

/* ---- The encoding of HTML forms ---- */

typedef struct {
    HlMemo memo;
    HlCharset *charset; /* Null for UTF-8, which needs no converting. */
    bool is_unknown;
} FormCharset;

static const FormCharset *find_charset(HlRow *row) {
    HlCall *call = row->call;
    FormCharset *form = call->state;
    if (hl_arg_count(row) > 1 && hl_memo_update(&form->memo, call, hl_arg_string(row, 1))) {
        HlError ignored;
        form->charset = NULL;
        form->is_unknown =
            !hl_string_equals_ignoring_case(form->memo.key, "utf-8") &&
            hl_charset_open(form->memo.arena, form->memo.key, &form->charset, &ignored) != HL_OK;
    }
    return form;
}

static bool is_unreserved(char byte) {
    return hl_is_letter(byte) || hl_is_digit(byte) || (byte && strchr(" .-*_", byte));
}

static HlStatus append_escapes(HlCall *call, HlCharset *charset, HlString text, HlBuffer *out) {
    if (charset) {
        HlBuffer encoded = {.arena = call->arena};
        hl_charset_encode(charset, text, &encoded);
        HL_TRY(hl_buffer_finish(&encoded, &text, call->err));
    }
    for (size_t i = 0; i < text.length; i++) {
        char escape[3] = {'%'};
        hl_hex_encode((HlString){text.data + i, 1}, 'A', escape + 1);
        hl_buffer_append(out, escape, sizeof escape);
    }
    return HL_OK;
}

static HlStatus url_encode_row(HlRow *row) {
    const FormCharset *form = find_charset(row);
    if (form->is_unknown) {
        return hl_return_null(row);
    }
    HlString text = hl_arg_string(row, 0);
    HlBuffer *out = hl_row_buffer(row);
    for (size_t i = 0; i < text.length;) {
        for (; i < text.length && is_unreserved(text.data[i]); i++) {
            hl_buffer_append_byte(out, (char)(text.data[i] == ' ' ? '+' : text.data[i]));
        }
        size_t start = i;
        while (i < text.length && !is_unreserved(text.data[i])) {
            i++;
        }
        HL_TRY(append_escapes(row->call, form->charset, hl_string_slice(text, start, i), out));
    }
    return hl_return_buffer(row);
}

static HlStatus url_encode_batch(HlCall *call) { return hl_each_row(call, url_encode_row); }

static HlStatus url_decode_row(HlRow *row) {
    const FormCharset *form = find_charset(row);
    HlString text = hl_arg_string(row, 0);
    HlBuffer *out = hl_row_buffer(row);
    char *bytes = hl_arena_try_allocate(row->call->arena, text.length / 3, row->call->err);
    if (!bytes) {
        return HL_FAILED;
    }
    for (size_t i = 0; i < text.length;) {
        for (; i < text.length && text.data[i] != '%'; i++) {
            hl_buffer_append_byte(out, (char)(text.data[i] == '+' ? ' ' : text.data[i]));
        }
        HlString run = {bytes, 0};
        for (; i < text.length && text.data[i] == '%'; i += 3) {
            if (i + 2 >= text.length || hl_hex_digit(text.data[i + 1]) < 0 ||
                hl_hex_digit(text.data[i + 2]) < 0) {
                return hl_return_null(row);
            }
            bytes[run.length++] =
                (char)((hl_hex_digit(text.data[i + 1]) * 16) + hl_hex_digit(text.data[i + 2]));
        }
        if (form->charset && !form->is_unknown) {
            hl_charset_decode(form->charset, run, out);
        } else {
            HL_TRY(hl_utf8_repair(&run, row->call->arena, row->call->err));
            hl_buffer_append_string(out, run);
        }
    }
    return form->is_unknown ? hl_return_null(row) : hl_return_buffer(row);
}

static HlStatus url_decode_batch(HlCall *call) { return hl_each_row(call, url_decode_row); }

#define DIGEST_UTILS "org.apache.commons.codec.digest.DigestUtils."

const HlJavaMethod hl_java_text_methods[] = {
    {"java.lang.String.valueOf(primitive) -> string", hl_java_to_string},
    {"java.net.URLEncoder.encode(string, string?) -> string", url_encode_batch,
     .state_size = sizeof(FormCharset)},
    {"java.net.URLDecoder.decode(string, string?) -> string", url_decode_batch,
     .state_size = sizeof(FormCharset)},
    {"java.util.UUID.randomUUID() -> string", .builtin = "uuid"},
    {DIGEST_UTILS "md5Hex(string) -> string", .builtin = "md5"},
    {DIGEST_UTILS "shaHex(string) -> string", .builtin = "sha1"},
    {DIGEST_UTILS "sha1Hex(string) -> string", .builtin = "sha1"},
    {DIGEST_UTILS "sha256Hex(string) -> string", .builtin = "sha1", .data = "SHA256"},
    {DIGEST_UTILS "sha384Hex(string) -> string", .builtin = "sha1", .data = "SHA384"},
    {DIGEST_UTILS "sha512Hex(string) -> string", .builtin = "sha1", .data = "SHA512"},

    {"toString(primitive) -> string", hl_java_to_string},
    {"getBytes(string) -> binary", hl_java_to_string},
    {"length(string) -> int", length_batch},
    {"isEmpty(string) -> boolean", length_batch},
    {"equals(string, string) -> boolean", search_batch, &(const Search){hl_string_equals}},
    {"equalsIgnoreCase(string, string) -> boolean", equals_ignoring_case_batch},
    {"startsWith(string, string) -> boolean", search_batch, &(const Search){hl_string_starts_with}},
    {"endsWith(string, string) -> boolean", search_batch, &(const Search){hl_string_ends_with}},
    {"contains(string, string) -> boolean", search_batch, &(const Search){contains}},
    {"indexOf(string, string) -> int", search_batch, &(const Search){.find = find_first}},
    {"lastIndexOf(string, string) -> int", search_batch, &(const Search){.find = find_last}},
    {"substring(string, int, int?) -> string", substring_batch},
    {"trim(string) -> string", trim_batch},
    {"concat(string, string) -> string", .builtin = "concat"},
    {"replace(string, string, string) -> string", .builtin = "replace"},
    {"replaceAll(string, string, string) -> string", .builtin = "regexp_replace"},
    {"repeat(string, int) -> string", .builtin = "repeat"},
    {"toLowerCase(string) -> string", .builtin = "lower"},
    {"toUpperCase(string) -> string", .builtin = "upper"},
    {0},
};
