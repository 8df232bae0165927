/* The structure of a pattern. regex_characters.c has what matches one character. */
#include "functions/regex_translator.h"

#define OTHER_LINE_ENDS "\\x{85}\\x{2028}\\x{2029}"
#define AT_LINE_END "(?<!\\r)\\n|[\\r" OTHER_LINE_ENDS "]"
/* Java's words take in every letter and digit, though its \w is ASCII. */
#define WORD "[\\p{L}\\p{Nd}\\p{Mn}_]"

enum { MAX_PATTERN_SIZE = 1 << 20 };

int hl_regex_peek(HlRegexTranslator *translator) {
    for (bool in_comment = false; translator->position < translator->source.length;
         translator->position++) {
        char byte = translator->source.data[translator->position];
        in_comment = byte == '#' || (in_comment && byte != '\n' && byte != '\r');
        if (!(translator->flags & HL_REGEX_COMMENTS) || !(in_comment || hl_is_space(byte))) {
            return (unsigned char)byte;
        }
    }
    return HL_REGEX_END;
}

bool hl_regex_accept(HlRegexTranslator *translator, const char *text) {
    bool is_next = hl_regex_peek(translator) == text[0] &&
                   hl_string_starts_with(hl_string_skip(translator->source, translator->position),
                                         hl_string(text));
    translator->position += is_next ? strlen(text) : 0;
    return is_next;
}

HlStatus hl_regex_fail(const HlRegexTranslator *translator, const char *cause) {
    return hl_fail(translator->err, HL_ERROR_RUNTIME, "%s", cause);
}

void hl_regex_wrap(HlRegexTranslator *translator, size_t start, const char *before,
                   const char *after) {
    HlBuffer *out = &translator->out;
    size_t size = strlen(before);
    if (hl_buffer_reserve(out, size)) {
        memmove(out->data + start + size, out->data + start, out->length - start);
        memcpy(out->data + start, before, size);
        out->length += size;
    }
    hl_buffer_append_text(out, after);
}

size_t hl_regex_find_group(const HlRegexTranslation *translation, HlString name) {
    for (size_t i = 0; name.length && i < translation->groups.count; i++) {
        if (hl_string_equals(translation->groups.items[i], name)) {
            return i + 1;
        }
    }
    return 0;
}

/* Null unless a dot, an anchor or the like comes next. */
static const char *take_special(HlRegexTranslator *translator) {
    bool is_unix = translator->flags & HL_REGEX_UNIX_LINES;
    bool is_multiline = translator->flags & HL_REGEX_MULTILINE;
    if (hl_regex_accept(translator, ".")) {
        if (translator->flags & HL_REGEX_DOT_ALL) {
            return "(?s:.)";
        }
        return is_unix ? "[^\\n]" : "[^\\n\\r" OTHER_LINE_ENDS "]";
    }
    if (is_multiline && hl_regex_accept(translator, "^")) {
        return is_unix ? "(?:(?<![^\\n])(?!\\z))"
                       : "(?:(?:\\A|(?<=[\\n" OTHER_LINE_ENDS "])|(?<=\\r)(?!\\n))(?!\\z))";
    }
    if (is_multiline && hl_regex_accept(translator, "$")) {
        return is_unix ? "(?![^\\n])" : "(?=\\z|" AT_LINE_END ")";
    }
    if (hl_regex_accept(translator, "$") || hl_regex_accept(translator, "\\Z")) {
        return is_unix ? "(?=\\n?\\z)" : "(?=\\z|(?:\\r\\n|" AT_LINE_END ")\\z)";
    }
    static const char *const others[][2] = {
        {"^", "(?:\\A)"},
        {"\\A", "(?:\\A)"},
        {"\\G", "(?:\\G)"},
        {"\\z", "(?:\\z)"},
        {"\\R", "\\R"},
        {"\\X", "\\X"},
        {"\\b", "(?(?<=" WORD ")(?!" WORD ")|(?=" WORD "))"},
        {"\\B", "(?(?<=" WORD ")(?=" WORD ")|(?!" WORD "))"},
    };
    for (size_t i = 0; i < HL_COUNT_OF(others); i++) {
        if (hl_regex_accept(translator, others[i][0])) {
            return others[i][1];
        }
    }
    return NULL;
}

static HlStatus take_group_name(HlRegexTranslator *translator, HlString *name) {
    HlString rest = hl_string_skip(translator->source, translator->position);
    *name = (HlString){rest.data, 0};
    while (name->length < rest.length && (hl_is_letter(rest.data[name->length]) ||
                                          (name->length && hl_is_digit(rest.data[name->length])))) {
        name->length++;
    }
    translator->position += name->length;
    return name->length && hl_regex_accept(translator, ">")
               ? HL_OK
               : hl_regex_fail(translator,
                               "a group's name is a letter, then letters and digits, then >");
}

/* A reference to a group that does not exist is no error, but never matches. */
static void write_reference(HlRegexTranslator *translator, size_t group) {
    translator->has_varying_length = true;
    if (group > translator->translation->groups.count) {
        hl_buffer_append_text(&translator->out, "(?!)");
    } else {
        hl_buffer_printf(&translator->out, "(?%s:\\k<" HL_REGEX_GROUP_NAME ">)",
                         translator->flags & HL_REGEX_IGNORE_CASE ? "i" : "", group);
    }
}

/* A number has as many digits as still name a group. 0 if no reference comes next. */
static size_t take_reference_number(HlRegexTranslator *translator) {
    HlString rest = hl_string_skip(translator->source, translator->position);
    size_t group = 0;
    for (size_t i = 1; rest.data[0] == '\\' && i < rest.length && hl_is_digit(rest.data[i]); i++) {
        size_t longer = (group * 10) + (size_t)(rest.data[i] - '0');
        if (longer == 0 || (group && longer > translator->translation->groups.count)) {
            break;
        }
        translator->position += group ? 1 : 2;
        group = longer;
    }
    return group;
}

static void take_flags(HlRegexTranslator *translator) {
    static const char letters[] = "ismdxuUc";
    static const unsigned meanings[] = {HL_REGEX_IGNORE_CASE,
                                        HL_REGEX_DOT_ALL,
                                        HL_REGEX_MULTILINE,
                                        HL_REGEX_UNIX_LINES,
                                        HL_REGEX_COMMENTS,
                                        HL_REGEX_UNICODE_CASE,
                                        HL_REGEX_UNICODE_CLASSES | HL_REGEX_UNICODE_CASE,
                                        0};
    for (bool is_clearing = false;; translator->position++) {
        is_clearing = is_clearing || hl_regex_accept(translator, "-");
        const char *letter = memchr(letters, hl_regex_peek(translator), sizeof letters - 1);
        if (!letter) {
            return;
        }
        unsigned flag = meanings[letter - letters];
        translator->flags = is_clearing ? translator->flags & ~flag : translator->flags | flag;
    }
}

static HlStatus translate_alternatives(HlRegexTranslator *translator);

static HlStatus translate_group_body(HlRegexTranslator *translator, const char *opener) {
    hl_buffer_append_text(&translator->out, opener);
    HL_TRY(translate_alternatives(translator));
    hl_buffer_append_byte(&translator->out, ')');
    return hl_regex_accept(translator, ")") ? HL_OK : hl_regex_fail(translator, "Unclosed group");
}

/* PCRE2 looks behind only by a fixed length. For any other, one group remembers the rest of the
 * text, and a second tries the body ever farther back until what follows it is that rest. */
static HlStatus translate_lookbehind(HlRegexTranslator *translator, bool is_negative) {
    HlArena *arena = translator->out.arena;
    bool had_varying_length = translator->has_varying_length;
    size_t start = translator->out.length;
    translator->has_varying_length = false;
    HL_TRY(translate_group_body(translator, "(?:"));
    if (translator->has_varying_length) {
        size_t unique = translator->position;
        hl_regex_wrap(translator, start,
                      hl_arena_printf(arena, "(?%c(?=(?<rest%zu>(?s:.*+)))(?<back%zu>",
                                      is_negative ? '!' : '=', unique, unique),
                      hl_arena_printf(arena, "(?=\\k<rest%zu>\\z)|(?<=(?=(?&back%zu))(?s:.))))",
                                      unique, unique));
    } else {
        hl_regex_wrap(translator, start, is_negative ? "(?<!" : "(?<=", ")");
    }
    translator->has_varying_length = had_varying_length;
    return HL_OK;
}

static HlStatus translate_capture(HlRegexTranslator *translator, HlString name) {
    HlRegexTranslation *translation = translator->translation;
    if (hl_regex_find_group(translation, name)) {
        return hl_regex_fail(translator, "two groups have the same name");
    }
    HL_APPEND(translator->out.arena, &translation->groups, name);
    return translate_group_body(translator, hl_arena_printf(translator->out.arena,
                                                            "(?<" HL_REGEX_GROUP_NAME ">",
                                                            translation->groups.count));
}

/* After the parenthesis. Flags that stand alone last until the enclosing group ends. */
static HlStatus translate_group(HlRegexTranslator *translator) {
    HlString name = HL_LITERAL("");
    if (!hl_regex_accept(translator, "?")) {
        return translate_capture(translator, name);
    }
    if (hl_regex_accept(translator, "<=")) {
        return translate_lookbehind(translator, false);
    }
    if (hl_regex_accept(translator, "<!")) {
        return translate_lookbehind(translator, true);
    }
    if (hl_regex_accept(translator, "<")) {
        HL_TRY(take_group_name(translator, &name));
        return translate_capture(translator, name);
    }
    static const char *const openers[] = {"(?=", "(?!", "(?>"};
    for (size_t i = 0; i < HL_COUNT_OF(openers); i++) {
        if (hl_regex_accept(translator, openers[i] + 2)) {
            return translate_group_body(translator, openers[i]);
        }
    }
    unsigned outer_flags = translator->flags;
    take_flags(translator);
    if (hl_regex_accept(translator, ")")) {
        return HL_OK;
    }
    if (!hl_regex_accept(translator, ":")) {
        return hl_regex_fail(translator, "Unknown inline modifier");
    }
    HL_TRY(translate_group_body(translator, "(?:"));
    translator->flags = outer_flags;
    return HL_OK;
}

static HlStatus translate_atom(HlRegexTranslator *translator) {
    int next = hl_regex_peek(translator);
    if (next == '*' || next == '+' || next == '?') {
        return hl_fail(translator->err, HL_ERROR_RUNTIME, "Dangling meta character '%c'", next);
    }
    /* A count that follows nothing repeats nothing. */
    const char *special = next == '{' ? "(?:)" : take_special(translator);
    size_t group = special ? 0 : take_reference_number(translator);
    if (special) {
        hl_buffer_append_text(&translator->out, special);
    } else if (group) {
        write_reference(translator, group);
    } else if (hl_regex_accept(translator, "\\k<")) {
        HlString name;
        HL_TRY(take_group_name(translator, &name));
        if (!(group = hl_regex_find_group(translator->translation, name))) {
            return hl_regex_fail(translator, "\\k names a group that does not exist");
        }
        write_reference(translator, group);
    } else if (hl_regex_accept(translator, "(")) {
        HL_TRY(translate_group(translator));
    } else {
        return hl_regex_translate_character(translator);
    }
    translator->is_literal = false;
    return HL_OK;
}

/* Copies the next byte if it is one of `bytes`. */
static bool copy_one_of(HlRegexTranslator *translator, const char *bytes) {
    int next = hl_regex_peek(translator);
    if (next <= 0 || !strchr(bytes, next)) {
        return false;
    }
    hl_buffer_append_byte(&translator->out, translator->source.data[translator->position++]);
    return true;
}

static bool copy_digits(HlRegexTranslator *translator) {
    size_t count = 0;
    while (copy_one_of(translator, "0123456789")) {
        count++;
    }
    return count > 0;
}

static HlStatus translate_quantifier(HlRegexTranslator *translator) {
    if (copy_one_of(translator, "{")) {
        if (!copy_digits(translator)) {
            return hl_regex_fail(translator, "Illegal repetition");
        }
        if (copy_one_of(translator, ",")) {
            translator->has_varying_length = true;
            copy_digits(translator);
        }
        if (!copy_one_of(translator, "}")) {
            return hl_regex_fail(translator, "Unclosed counted closure");
        }
    } else if (copy_one_of(translator, "*+?")) {
        translator->has_varying_length = true;
    } else {
        return HL_OK;
    }
    translator->is_literal = false;
    copy_one_of(translator, "?+");
    return HL_OK;
}

static HlStatus translate_alternatives(HlRegexTranslator *translator) {
    if (++translator->depth > HL_REGEX_MAX_DEPTH) {
        return hl_regex_fail(translator, "groups are nested too deeply");
    }
    unsigned outer_flags = translator->flags;
    while (hl_regex_peek(translator) != HL_REGEX_END && hl_regex_peek(translator) != ')' &&
           !translator->out.failure) {
        size_t start = translator->out.length;
        if (copy_one_of(translator, "|")) {
            translator->is_literal = false;
            translator->has_varying_length = true;
        } else {
            HL_TRY(translate_atom(translator));
            HL_TRY(translator->out.length > start ? translate_quantifier(translator) : HL_OK);
        }
    }
    translator->flags = outer_flags;
    translator->depth--;
    return HL_OK;
}

/* Writes what stands between \Q and \E with escapes instead, so that no other step need know. */
static HlStatus remove_quoting(HlArena *arena, HlString pattern, HlString *plain, HlError *err) {
    HlBuffer out = {.arena = arena};
    bool is_quoting = false;
    for (size_t i = 0; i < pattern.length; i++) {
        char byte = pattern.data[i];
        bool is_escape = byte == '\\' && i + 1 < pattern.length;
        if (is_escape && pattern.data[i + 1] == (is_quoting ? 'E' : 'Q')) {
            is_quoting = !is_quoting;
            i++;
        } else if (is_quoting && (unsigned char)byte < 0x80) {
            hl_buffer_printf(&out, "\\x%02x", byte);
        } else {
            hl_buffer_append(&out, pattern.data + i, 1 + is_escape);
            i += is_escape;
        }
    }
    return hl_buffer_finish(&out, plain, err);
}

HlStatus hl_regex_translate(HlArena *arena, HlString pattern, unsigned flags,
                            HlRegexTranslation *translation, HlError *err) {
    *translation = (HlRegexTranslation){0};
    HlRegexTranslator translator = {.flags = flags,
                                    .out = {.arena = arena},
                                    .literal = {.arena = arena},
                                    .is_literal = !flags,
                                    .translation = translation,
                                    .err = err};
    if (pattern.length > MAX_PATTERN_SIZE) {
        return hl_regex_fail(&translator, "it is longer than the limit of 1 MB");
    }
    HL_TRY(remove_quoting(arena, pattern, &translator.source, err));
    HlStatus status = translate_alternatives(&translator);
    /* First, since a lack of memory makes a good pattern seem malformed. */
    HL_TRY(hl_buffer_finish(&translator.out, &translation->pattern, err));
    HL_TRY(status);
    if (translator.position < translator.source.length) {
        return hl_regex_fail(&translator, "Unmatched closing ')'");
    }
    return translator.is_literal ? hl_buffer_finish(&translator.literal, &translation->literal, err)
                                 : HL_OK;
}
