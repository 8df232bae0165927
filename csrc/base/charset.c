#include "base/charset.h"

#include <errno.h>
#include <iconv.h>

#include "base/string.h"
#include "base/utf8.h"

enum { MAX_NAME_LENGTH = 40, MAX_CHARACTER_SIZE = 16 };

#define NO_CONVERTER ((iconv_t) - 1)

struct HlCharset {
    iconv_t encoder;
    iconv_t decoder;
    /* Java's UTF-16 is big-endian unless a mark says otherwise, and is written with a mark. */
    bool has_mark;
    iconv_t little_endian_decoder;
    size_t unit_size;
    bool is_utf8;
};

static void close_converter(void *converter) { iconv_close(converter); }

static iconv_t open_converter(HlArena *arena, const char *to, const char *from) {
    iconv_t converter = iconv_open(to, from);
    if (converter != NO_CONVERTER) {
        hl_arena_defer(arena, close_converter, converter);
    }
    return converter;
}

/* Keeps out what iconv would take for the locale's set, or for an option. */
static bool is_plain_name(HlString name) {
    bool is_plain = name.length > 0 && name.length <= MAX_NAME_LENGTH &&
                    (hl_is_letter(name.data[0]) || hl_is_digit(name.data[0]));
    for (size_t i = 0; is_plain && i < name.length; i++) {
        is_plain = hl_is_letter(name.data[i]) || hl_is_digit(name.data[i]) ||
                   (name.data[i] && strchr("-_.:+", name.data[i]));
    }
    return is_plain;
}

static const char *system_name(const char *name) {
    static const char *const renamed[][2] = {
        {"utf16", "utf-16"},         {"utf_16", "utf-16"},         {"unicode", "utf-16"},
        {"utf_16be", "utf-16be"},    {"utf_16le", "utf-16le"},     {"utf-32", "utf-32be"},
        {"iso8859_1", "iso-8859-1"}, {"iso_8859_1", "iso-8859-1"}, {"euc_jp", "euc-jp"},
        {"euc_kr", "euc-kr"},
    };
    for (size_t i = 0; i < HL_COUNT_OF(renamed); i++) {
        if (hl_text_equals(name, renamed[i][0])) {
            return renamed[i][1];
        }
    }
    return name;
}

HlStatus hl_charset_open(HlArena *arena, HlString name, HlCharset **opened, HlError *err) {
    HlCharset *charset = *opened = HL_NEW(arena, HlCharset);
    if (is_plain_name(name)) {
        const char *system = system_name(hl_string_to_lower_text(arena, name));
        charset->is_utf8 = hl_text_equals(system, "utf-8") || hl_text_equals(system, "utf8");
        charset->has_mark = hl_text_equals(system, "utf-16");
        charset->unit_size = hl_string_starts_with(hl_string(system), HL_LITERAL("utf-16")) ? 2 : 1;
        system = charset->has_mark ? "utf-16be" : system;
        charset->encoder = open_converter(arena, system, "utf-8");
        charset->decoder = open_converter(arena, "utf-8", system);
        charset->little_endian_decoder =
            charset->has_mark ? open_converter(arena, "utf-8", "utf-16le") : NULL;
        if (charset->encoder != NO_CONVERTER && charset->decoder != NO_CONVERTER &&
            charset->little_endian_decoder != NO_CONVERTER) {
            return HL_OK;
        }
    }
    return hl_fail(err, HL_ERROR_RUNTIME, "there is no character set '%.*s'", HL_STRING_ARGS(name));
}

/* Converts until the end, or until what cannot be converted, which is left in `*rest`. Null data
 * ends a conversion, which some sets mark with a shift. */
static void convert(iconv_t converter, HlString *rest, HlBuffer *out) {
    for (bool needs_room = true; needs_room;) {
        size_t size = rest->length + MAX_CHARACTER_SIZE;
        char *room = hl_buffer_reserve(out, size);
        if (!room) {
            rest->length = 0;
            return;
        }
        needs_room = iconv(converter, (char **)&rest->data, &rest->length, &room, &size) ==
                         (size_t)-1 &&
                     errno == E2BIG;
        out->length = (size_t)(room - out->data);
    }
}

bool hl_charset_keeps(const HlCharset *charset, HlString text) {
    return charset->is_utf8 && (hl_utf8_is_ascii(text) || hl_utf8_is_valid(text));
}

bool hl_charset_encode(HlCharset *charset, HlString text, HlBuffer *out) {
    hl_buffer_append_text(out, charset->has_mark && text.length ? "\xFE\xFF" : "");
    bool is_exact = true;
    for (convert(charset->encoder, &text, out); text.length;
         convert(charset->encoder, &text, out)) {
        size_t skipped = 0;
        hl_utf8_next(text, &skipped);
        text = hl_string_skip(text, skipped);
        convert(charset->encoder, &HL_LITERAL("?"), out);
        is_exact = false;
    }
    convert(charset->encoder, &(HlString){0}, out);
    return is_exact;
}

bool hl_charset_decode(HlCharset *charset, HlString bytes, HlBuffer *out) {
    bool is_little_endian = charset->has_mark &&
                            hl_string_starts_with(bytes, HL_LITERAL("\xFF\xFE"));
    if (is_little_endian ||
        (charset->has_mark && hl_string_starts_with(bytes, HL_LITERAL("\xFE\xFF")))) {
        bytes = hl_string_skip(bytes, 2);
    }
    iconv_t decoder = is_little_endian ? charset->little_endian_decoder : charset->decoder;
    bool is_exact = true;
    for (convert(decoder, &bytes, out); bytes.length; convert(decoder, &bytes, out)) {
        bytes = hl_string_skip(bytes, hl_min(charset->unit_size, bytes.length));
        hl_utf8_append(out, HL_REPLACEMENT_CHARACTER);
        is_exact = false;
    }
    convert(decoder, &(HlString){0}, out);
    return is_exact;
}
