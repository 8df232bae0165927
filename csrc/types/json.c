#include "types/json.h"

#include <unicode/utf16.h>

#include "base/bytes.h"
#include "base/stack.h"
#include "base/string.h"
#include "base/utf8.h"

enum { WINDOW_SIZE = 64, MAX_LEAD_SIZE = 61 };

/* What leads up to a member's value, from its name's opening quote. */
typedef struct HlJsonLead {
    char text[MAX_LEAD_SIZE];
    uint8_t length; /* Zero if none is kept. */
    uint8_t name_length;
    bool has_escapes;
} Lead;

/* A bit for each quote, backslash and control character, and for the end of the text. Looking that
 * up takes neither a branch for each byte nor a wait for the vector unit. */
typedef struct {
    const char *start;
    uint64_t stops;
} Window;

/* Each step takes the position to read from and gives the one that follows, or null at a fault. */
typedef struct {
    Window window;
    const char *end;
    HlJsonParser *parser;
} Scan;

__attribute__((cold)) static const char *fail(Scan *scan, const char *at, const char *fault) {
    scan->parser->position -= (size_t)(scan->end - at); /* It starts as the text's length. */
    scan->parser->fault = fault;
    return NULL;
}

HL_INLINE char peek(Scan *scan, const char *at) { return at < scan->end ? *at : '\0'; }

HL_INLINE const char *skip_space(Scan *scan, const char *at) {
    while (at < scan->end && (unsigned char)*at <= ' ' &&
           (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r')) {
        at++;
    }
    return at;
}

HL_INLINE void move_window(Scan *scan, const char *at) {
    char spare[WINDOW_SIZE];
    HlString rest = {at, (size_t)(scan->end - at)};
    const char *data = rest.length ? hl_bytes_padded(rest, WINDOW_SIZE, spare) : NULL;
    uint64_t specials = rest.length < WINDOW_SIZE ? ~0ULL << rest.length : 0;
    for (size_t i = 0; data && i < WINDOW_SIZE; i += HL_BYTES_SIZE) {
        HlBytes bytes = hl_bytes_load(data + i);
        specials |=
            (uint64_t)hl_bytes_mask((bytes == '"') | (bytes == '\\') | ((bytes & ~0x1F) == 0)) << i;
    }
    scan->window = (Window){at, specials};
}

HL_INLINE const char *skip_plain(Scan *scan, const char *at) {
    for (;; move_window(scan, at)) {
        size_t offset = (size_t)(at - scan->window.start);
        if (offset < WINDOW_SIZE) {
            uint64_t stops = scan->window.stops >> offset;
            if (stops) {
                return at + __builtin_ctzll(stops);
            }
            at += WINDOW_SIZE - offset;
        }
    }
}

/* The value of the four hexadecimal digits at `at`, or -1. */
static int read_code_unit(const char *at, const char *end) {
    int unit = end - at >= 4 ? 0 : -1;
    for (int i = 0; i < 4 && unit >= 0; i++) {
        unit = hl_hex_digit(at[i]) < 0 ? -1 : (unit * 16) + hl_hex_digit(at[i]);
    }
    return unit;
}

HL_INLINE const char *scan_special_character(Scan *scan, const char *at) {
    static const bool is_escapable[256] = {['"'] = true, ['\\'] = true, ['/'] = true, ['b'] = true,
                                           ['f'] = true, ['n'] = true,  ['r'] = true, ['t'] = true};
    if (scan->end - at < 2) {
        return fail(scan, scan->end, "a string has no closing quote");
    }
    if (*at != '\\') {
        return scan->parser->is_lenient ? at + 1
                                        : fail(scan, at, "a control character must be escaped");
    }
    bool is_valid = at[1] == 'u' ? read_code_unit(at + 2, scan->end) >= 0
                                 : scan->parser->is_lenient || is_escapable[(unsigned char)at[1]];
    return is_valid ? at + 2 : fail(scan, at, "invalid escape");
}

HL_INLINE const char *scan_string(Scan *scan, const char *at, HlJsonValue *value) {
    const char *first = ++at;
    *value = (HlJsonValue){.kind = HL_JSON_STRING, .extent = 1};
    while (HL_UNLIKELY(peek(scan, at = skip_plain(scan, at)) != '"')) {
        value->has_escapes |= peek(scan, at) == '\\';
        if (!(at = scan_special_character(scan, at))) {
            return NULL;
        }
    }
    value->text = (HlString){first, (size_t)(at - first)};
    return at + 1;
}

HL_INLINE const char *scan_digits(Scan *scan, const char *at) {
    const char *end = at;
    for (size_t count = HL_BYTES_SIZE; count == HL_BYTES_SIZE && end < scan->end; end += count) {
        char spare[HL_BYTES_SIZE];
        HlString rest = {end, (size_t)(scan->end - end)};
        HlBytes bytes = hl_bytes_load(hl_bytes_padded(rest, sizeof spare, spare));
        count = (size_t)__builtin_ctz(hl_bytes_mask((bytes < '0') | (bytes > '9')) |
                                      (1U << hl_min(rest.length, HL_BYTES_SIZE)));
    }
    return end > at ? end : fail(scan, at, "expected a digit");
}

HL_INLINE const char *scan_number(Scan *scan, const char *first, HlJsonValue *value) {
    const char *at = first + (*first == '-');
    const char *integer_end = scan_digits(scan, at);
    if (integer_end && HL_UNLIKELY((*at == '0') & (integer_end > at + 1))) {
        return fail(scan, at, "a number may not start with a zero");
    }
    at = integer_end;
    if (at && peek(scan, at) == '.') {
        at = scan_digits(scan, at + 1);
    }
    if (at && hl_to_lower(peek(scan, at)) == 'e') {
        at = scan_digits(scan, at + 1 + (peek(scan, at + 1) == '-' || peek(scan, at + 1) == '+'));
    }
    if (at) {
        *value = (HlJsonValue){
            {first, (size_t)(at - first)}, 1, at == integer_end ? HL_JSON_INTEGER : HL_JSON_REAL};
    }
    return at;
}

HL_INLINE const char *scan_word(Scan *scan, const char *at, HlString word, HlJsonKind kind,
                                HlJsonValue *value) {
    if (!hl_string_starts_with((HlString){at, (size_t)(scan->end - at)}, word)) {
        return fail(scan, at, "expected a value");
    }
    *value = (HlJsonValue){{at, word.length}, 1, kind};
    return at + word.length;
}

HL_INLINE const char *scan_scalar(Scan *scan, const char *at, HlJsonValue *value) {
    char first = peek(scan, at);
    if (first == '"') {
        return scan_string(scan, at, value);
    }
    if (hl_is_digit(first) || first == '-') {
        return scan_number(scan, at, value);
    }
    if (first == 't') {
        return scan_word(scan, at, HL_LITERAL("true"), HL_JSON_BOOLEAN, value);
    }
    return first == 'f' ? scan_word(scan, at, HL_LITERAL("false"), HL_JSON_BOOLEAN, value)
                        : scan_word(scan, at, HL_LITERAL("null"), HL_JSON_NULL, value);
}

/* Null if memory has run out. */
HL_INLINE HlJsonValue *add_value(Scan *scan) {
    HlJsonValue *value = (HlJsonValue *)hl_buffer_reserve(&scan->parser->values, sizeof *value);
    scan->parser->values.length += value ? sizeof *value : 0;
    return value;
}

static const char *scan_container(Scan *scan, const char *first, HlJsonValue *value, int depth);

HL_INLINE const char *scan_value(Scan *scan, const char *at, int depth) {
    HlJsonValue *value = add_value(scan);
    if (!value) {
        return NULL;
    }
    return peek(scan, at) == '{' || peek(scan, at) == '['
               ? scan_container(scan, at, value, depth + 1)
               : scan_scalar(scan, at, value);
}

HL_INLINE const char *scan_name(Scan *scan, const char *at) {
    if (peek(scan, at) != '"') {
        return fail(scan, at, "expected a name in double quotes");
    }
    HlJsonValue *name = add_value(scan);
    if (!name || !(at = scan_string(scan, at, name))) {
        return NULL;
    }
    at = skip_space(scan, at);
    return peek(scan, at) == ':' ? skip_space(scan, at + 1) : fail(scan, at, "expected a colon");
}

HL_INLINE const char *recall_name(Scan *scan, const char *at, Lead *lead) {
    if (lead->length > 0 && lead->length < scan->end - at &&
        hl_bytes_equal(at, lead->text, lead->length)) {
        HlJsonValue *name = add_value(scan);
        if (!name) {
            return NULL;
        }
        *name =
            (HlJsonValue){{at + 1, lead->name_length}, 1, HL_JSON_STRING, lead->has_escapes, true};
        return skip_space(scan, at + lead->length);
    }
    const char *end = scan_name(scan, at);
    lead->length = end && end - at <= MAX_LEAD_SIZE ? (uint8_t)(end - at) : 0;
    if (lead->length > 0) {
        const HlBuffer *values = &scan->parser->values;
        const HlJsonValue *name = (const HlJsonValue *)(values->data + values->length) - 1;
        memcpy(lead->text, at, lead->length);
        lead->name_length = (uint8_t)name->text.length;
        lead->has_escapes = name->has_escapes;
    }
    return end;
}

HL_INLINE const char *scan_contents(Scan *scan, const char *first, HlJsonValue *value, int depth,
                                    Lead *leads) {
    if (depth > HL_JSON_MAX_DEPTH || (depth > 32 && hl_stack_spare() == 0)) {
        return fail(scan, first, "values are nested too deeply");
    }
    HlBuffer *values = &scan->parser->values;
    size_t offset = (size_t)((char *)value - values->data); /* The values may move. */
    bool is_object = *first == '{';
    char closer = is_object ? '}' : ']';
    const char *at = skip_space(scan, first + 1);
    size_t count = 0;
    for (bool has_more = peek(scan, at) != closer; has_more; count++) {
        if (is_object) {
            at = leads ? recall_name(scan, at, &leads[count % HL_JSON_MAX_RECENT_NAMES])
                       : scan_name(scan, at);
        }
        if (!at || !(at = scan_value(scan, at, depth))) {
            return NULL;
        }
        at = skip_space(scan, at);
        has_more = peek(scan, at) == ',';
        at = has_more ? skip_space(scan, at + 1) : at;
    }
    if (peek(scan, at) != closer) {
        return fail(scan, at, "expected a comma or a closing bracket");
    }
    *(HlJsonValue *)(values->data + offset) = (HlJsonValue){
        .text = {first, (size_t)(at + 1 - first)},
        .extent = (uint32_t)((values->length - offset) / sizeof *value),
        .kind = is_object ? HL_JSON_OBJECT : HL_JSON_ARRAY,
    };
    return at + 1;
}

HL_VECTORIZED static const char *scan_alike(Scan *scan, const char *first, HlJsonValue *value) {
    return scan_contents(scan, first, value, 1, scan->parser->leads);
}

static const char *scan_container(Scan *scan, const char *first, HlJsonValue *value, int depth) {
    return depth == 1 && scan->parser->leads ? scan_alike(scan, first, value)
                                             : scan_contents(scan, first, value, depth, NULL);
}

HlStatus hl_json_parse(HlJsonParser *parser, HlString text, const HlJsonValue **root,
                       HlError *err) {
    Scan *scan = &(Scan){.end = text.data + text.length, .parser = parser};
    move_window(scan, text.data);
    parser->position = text.length;
    parser->values.length = 0;
    const char *end = scan_value(scan, skip_space(scan, text.data), 0);
    parser->position = end ? (size_t)(end - text.data) : parser->position;
    *root = end ? (const HlJsonValue *)parser->values.data : NULL;
    for (size_t i = 0; !end && parser->leads && i < HL_JSON_MAX_RECENT_NAMES; i++) {
        parser->leads[i].length = 0;
    }
    return end ? HL_OK : hl_buffer_finish(&parser->values, &(HlString){0}, err);
}

void hl_json_expect_alike(HlJsonParser *parser) {
    parser->leads = HL_NEW_ARRAY(parser->values.arena, Lead, HL_JSON_MAX_RECENT_NAMES);
}

/* The character at `*position` of a string that has been scanned. */
static uint32_t next_character(HlString text, size_t *position) {
    if (text.data[*position] != '\\') {
        return hl_utf8_next(text, position);
    }
    ++*position;
    uint32_t escaped = hl_utf8_next(text, position);
    switch (escaped) {
    case 'b':
        return '\b';
    case 'f':
        return '\f';
    case 'n':
        return '\n';
    case 'r':
        return '\r';
    case 't':
        return '\t';
    case 'u':
        break;
    default:
        return escaped;
    }
    const char *end = text.data + text.length;
    int unit = read_code_unit(text.data + *position, end);
    *position += 4;
    if (U16_IS_LEAD(unit) &&
        hl_string_starts_with(hl_string_skip(text, *position), HL_LITERAL("\\u"))) {
        int trail = read_code_unit(text.data + *position + 2, end);
        if (U16_IS_TRAIL(trail)) {
            *position += 6;
            return (uint32_t)U16_GET_SUPPLEMENTARY(unit, trail);
        }
    }
    return (uint32_t)unit;
}

void hl_json_unescape(const HlJsonValue *string, HlBuffer *out) {
    HlString rest = string->text;
    for (const char *escape = NULL; (escape = memchr(rest.data, '\\', rest.length));) {
        size_t position = (size_t)(escape - rest.data);
        hl_buffer_append(out, rest.data, position);
        hl_utf8_append(out, next_character(rest, &position));
        rest = hl_string_skip(rest, position);
    }
    hl_buffer_append_string(out, rest);
}

HlStatus hl_json_text(const HlJsonValue *value, HlArena *arena, HlString *text, HlError *err) {
    if (!value->has_escapes) {
        *text = value->text;
        return HL_OK;
    }
    HlBuffer out = {.arena = arena};
    hl_buffer_reserve(&out, value->text.length);
    hl_json_unescape(value, &out);
    return hl_buffer_finish(&out, text, err);
}

bool hl_json_string_equals(const HlJsonValue *string, HlString text) {
    if (!string->has_escapes) {
        return hl_texts_match(string->text, text);
    }
    size_t here = 0;
    size_t there = 0;
    while (here < string->text.length && there < text.length) {
        if (next_character(string->text, &here) != hl_utf8_next(text, &there)) {
            return false;
        }
    }
    return here == string->text.length && there == text.length;
}

const HlJsonValue *hl_json_member(const HlJsonValue *object, HlString name) {
    const HlJsonValue *found = NULL;
    for (const HlJsonValue *key = object + 1; key < hl_json_next(object);
         key = hl_json_next(key + 1)) {
        if (key->has_escapes ? hl_json_string_equals(key, name) : hl_texts_match(key->text, name)) {
            found = key + 1;
        }
    }
    return found;
}
