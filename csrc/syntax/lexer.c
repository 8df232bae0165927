#include "syntax/lexer.h"

#include "base/utf8.h"

static char byte_at(HlString text, size_t position) {
    return (char)(position < text.length ? text.data[position] : '\0');
}

static bool is_word_byte(char byte) {
    return hl_is_letter(byte) || hl_is_digit(byte) || byte == '_';
}

static size_t skip_digits(HlString text, size_t position) {
    while (hl_is_digit(byte_at(text, position))) {
        position++;
    }
    return position;
}

static size_t skip_word(HlString text, size_t position) {
    while (is_word_byte(byte_at(text, position))) {
        position++;
    }
    return position;
}

size_t hl_skip_blanks(HlString text, size_t position) {
    while (position < text.length) {
        HlString rest = hl_string_skip(text, position);
        if (hl_is_space(rest.data[0])) {
            position++;
        } else if (position == 0 && hl_string_starts_with(rest, HL_LITERAL("\xEF\xBB\xBF"))) {
            position += 3;
        } else if (hl_string_starts_with(rest, HL_LITERAL("--"))) {
            while (position < text.length && text.data[position] != '\n' &&
                   text.data[position] != '\r') {
                position++;
            }
        } else if (hl_string_starts_with(rest, HL_LITERAL("/*")) &&
                   hl_string_find(rest, HL_LITERAL("*/"), 2) != HL_NOT_FOUND) {
            position += hl_string_find(rest, HL_LITERAL("*/"), 2) + 2;
        } else {
            break;
        }
    }
    return position;
}

size_t hl_skip_quoted(HlString text, size_t start) {
    char quote = text.data[start];
    for (size_t i = start + 1; i < text.length; i++) {
        bool escapes_next = quote == '`' ? text.data[i] == '`' && byte_at(text, i + 1) == '`'
                                         : text.data[i] == '\\';
        if (escapes_next) {
            i++;
        } else if (text.data[i] == quote) {
            return i + 1;
        }
    }
    return start;
}

/* Each of these gives the end of the token that starts at `start`, or `start` if there is none. */

/* A name may start with digits, so "1st" is not a number. */
static size_t scan_number(HlString text, size_t start) {
    size_t digits_end = skip_digits(text, start);
    size_t end = byte_at(text, digits_end) == '.' ? skip_digits(text, digits_end + 1) : digits_end;
    if (hl_to_lower(byte_at(text, end)) == 'e') {
        size_t exponent = end + 1 +
                          (byte_at(text, end + 1) == '+' || byte_at(text, end + 1) == '-');
        end = hl_is_digit(byte_at(text, exponent)) ? skip_digits(text, exponent) : end;
    }
    HlString suffix = hl_string_slice(text, end, skip_word(text, end));
    bool is_whole = end == digits_end;
    if (suffix.length == 0 || hl_string_equals_ignoring_case(suffix, "bd") ||
        (suffix.length == 1 && strchr(is_whole ? "ysld" : "d", hl_to_lower(suffix.data[0])))) {
        return end + suffix.length;
    }
    return memchr(text.data + start, '.', end - start) ? end : start;
}

static size_t scan_symbol(HlString text, size_t start) {
    static const char *const long_symbols[] = {"<=>", "<=", ">=", "<>", "!=", "==", "||", "..."};
    for (size_t i = 0; i < HL_COUNT_OF(long_symbols); i++) {
        if (long_symbols[i][0] == text.data[start] &&
            hl_string_starts_with(hl_string_skip(text, start), hl_string(long_symbols[i]))) {
            return start + strlen(long_symbols[i]);
        }
    }
    return text.data[start] && strchr("()[],.:;+-*/%&|^~!<>=?", text.data[start]) ? start + 1
                                                                                  : start;
}

static HlStatus fail_on_character(HlString text, size_t start, HlError *err) {
    size_t end = start;
    uint32_t character = hl_utf8_next(text, &end);
    HlSpan span = {(uint32_t)start, (uint32_t)(end - start)};
    HlString shown = hl_string_slice(text, start, end);
    if (character == '\'' || character == '"' || character == '`') {
        return hl_fail_at(err, HL_ERROR_SYNTAX, span, "this %c is never closed", (char)character);
    }
    if (character >= 0x2018 && character <= 0x201F) {
        return hl_fail_at(err, HL_ERROR_SYNTAX, span,
                          "%.*s is a curly quote, as web pages and word processors write them; use "
                          "a straight one (%c)",
                          HL_STRING_ARGS(shown), character <= 0x201B ? '\'' : '"');
    }
    if (character == 0xA0 || character == 0x3000 || character == 0xFEFF ||
        (character >= 0x2000 && character <= 0x200F)) {
        return hl_fail_at(
            err, HL_ERROR_SYNTAX, span,
            "U+%04X is a non-breaking or invisible space, as web pages write them; use a plain one",
            character);
    }
    if (hl_string_starts_with(hl_string_skip(text, start), HL_LITERAL("${"))) {
        size_t close = hl_string_find(text, HL_LITERAL("}"), start);
        span.length = close == HL_NOT_FOUND ? 2 : (uint32_t)(close + 1 - start);
        return hl_fail_at(err, HL_ERROR_SYNTAX, span, "the variable %.*s has no value",
                          (int)span.length, shown.data);
    }
    return hl_fail_at(err, HL_ERROR_SYNTAX, span, "unexpected character '%.*s' (U+%04X)",
                      HL_STRING_ARGS(shown), character);
}

static size_t scan_token(HlString text, size_t start, HlTokenKind *kind) {
    char first = text.data[start];
    if (first == '\'' || first == '"' || first == '`') {
        *kind = first == '`' ? HL_TOKEN_QUOTED_NAME : HL_TOKEN_STRING;
        return hl_skip_quoted(text, start);
    }
    static const char *const parts[] = {"$elem$", "$key$", "$value$"}; /* For DESCRIBE. */
    for (size_t i = 0; first == '$' && i < HL_COUNT_OF(parts); i++) {
        if (hl_string_starts_with(hl_string_skip(text, start), hl_string(parts[i]))) {
            *kind = HL_TOKEN_WORD;
            return start + strlen(parts[i]);
        }
    }
    bool follows_name = start > 0 &&
                        (is_word_byte(text.data[start - 1]) || text.data[start - 1] == '`');
    bool may_be_number = hl_is_digit(first) ||
                         (first == '.' && hl_is_digit(byte_at(text, start + 1)) && !follows_name);
    size_t end = may_be_number ? scan_number(text, start) : start;
    if (end > start) {
        *kind = HL_TOKEN_NUMBER;
        return end;
    }
    *kind = is_word_byte(first) ? HL_TOKEN_WORD : HL_TOKEN_SYMBOL;
    return is_word_byte(first) ? skip_word(text, start) : scan_symbol(text, start);
}

HlStatus hl_tokenize(HlArena *arena, HlString text, HlTokenList *tokens, HlError *err) {
    if (text.length > HL_MAX_STATEMENT_SIZE) {
        return hl_fail(err, HL_ERROR_SYNTAX, "the statement is longer than the limit of %d MB",
                       HL_MAX_STATEMENT_SIZE >> 20);
    }
    size_t end = 0;
    for (size_t start = hl_skip_blanks(text, 0); start < text.length;
         start = hl_skip_blanks(text, end)) {
        HlTokenKind kind = HL_TOKEN_END;
        end = scan_token(text, start, &kind);
        if (end == start) {
            return fail_on_character(text, start, err);
        }
        HL_APPEND(arena, tokens, {kind, {(uint32_t)start, (uint32_t)(end - start)}});
    }
    HL_APPEND(arena, tokens, {HL_TOKEN_END, {(uint32_t)end, 1}});
    return HL_OK;
}

/* ---- Escapes, as BaseSemanticAnalyzer.unescapeSQLString reads them ---- */

/* The number that `count` digits at `position` make, or -1. */
static int read_digits(HlString text, size_t position, size_t count, int base) {
    int value = 0;
    for (size_t i = position; i < position + count; i++) {
        int digit = hl_hex_digit(byte_at(text, i));
        if (digit < 0 || digit >= base) {
            return -1;
        }
        value = (value * base) + digit;
    }
    return value;
}

static int read_code_unit(HlString text, size_t position) {
    return byte_at(text, position) == '\\' && byte_at(text, position + 1) == 'u'
               ? read_digits(text, position + 2, 4, 16)
               : -1;
}

/* Gives the length of the escape at `position`. */
static size_t append_escape(HlString text, size_t position, HlBuffer *out) {
    int unit = read_code_unit(text, position);
    if (unit >= 0) {
        int low = read_code_unit(text, position + 6);
        bool is_pair = (unit & 0xFC00) == 0xD800 && low >= 0 && (low & 0xFC00) == 0xDC00;
        hl_utf8_append(
            out, (uint32_t)(is_pair ? 0x10000 + ((unit & 0x3FF) << 10) + (low & 0x3FF) : unit));
        return is_pair ? 12 : 6;
    }
    int octal = read_digits(text, position + 1, 3, 8);
    if (octal >= 0 && octal < 0x80) {
        hl_buffer_append_byte(out, (char)octal);
        return 4;
    }
    static const char letters[] = "0bnrtZ";
    char letter = text.data[position + 1];
    const char *found = memchr(letters, letter, sizeof letters - 1);
    if (letter == '%' || letter == '_') {
        hl_buffer_append_byte(out, '\\'); /* Left for LIKE to read. */
    }
    hl_buffer_append_byte(out, (char)(found ? "\0\b\n\r\t\x1A"[found - letters] : letter));
    return 2;
}

HlString hl_unescape_string(HlArena *arena, HlString token) {
    HlString text = hl_string_slice(token, 1, token.length - 1);
    /* No escape is shorter than what it stands for, so the buffer never grows. */
    HlBuffer out = {.data = hl_arena_allocate(arena, text.length + 1), .capacity = text.length + 1};
    for (size_t i = 0; i < text.length;) {
        if (text.data[i] == '\\') {
            i += append_escape(text, i, &out);
        } else {
            out.data[out.length++] = text.data[i++];
        }
    }
    return (HlString){hl_buffer_text(&out), out.length};
}

const char *hl_unescape_name(HlArena *arena, HlString token) {
    char *name = hl_arena_allocate(arena, token.length);
    size_t length = 0;
    for (size_t i = 1; i + 1 < token.length; i += token.data[i] == '`' ? 2 : 1) {
        name[length++] = token.data[i];
    }
    name[length] = '\0';
    return name;
}
