/* The parts of a pattern that match one character. */
#include <unicode/utf16.h>

#include "base/unicode.h"
#include "base/utf8.h"
#include "functions/regex_translator.h"

/* One member of a class: a character, or else a set. */
typedef struct {
    uint32_t character;
    const char *set; /* As it stands between PCRE2's brackets. */
    bool is_negated;
} Member;

#define UNICODE_SPACE "\\p{White_Space}"
#define UNICODE_WORD "\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}\\p{Join_Control}"

/* Each name's set, and its set under (?U) or after "Is" if that differs. */
static const char *const named_sets[][3] = {
    {"d", "\\d", "\\p{Nd}"},
    {"s", "\\s", UNICODE_SPACE},
    {"w", "\\w", UNICODE_WORD},
    {"h", "\\h"},
    {"v", "\\v"},
    {"Lower", "a-z", "\\p{Lowercase}"},
    {"Upper", "A-Z", "\\p{Uppercase}"},
    {"ASCII", "[:ascii:]"},
    {"Alpha", "[:alpha:]", "\\p{Alphabetic}"},
    {"Digit", "\\d", "\\p{Nd}"},
    {"Alnum", "[:alnum:]", "\\p{Alphabetic}\\p{Nd}"},
    {"Punct", "[:punct:]", "\\p{P}"},
    {"Graph", "[:graph:]", "\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}\\p{Cf}\\p{Co}"},
    {"Print", "[:print:]", "\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}\\p{Cf}\\p{Co}\\p{Zs}"},
    {"Blank", "[:blank:]", "\\t\\p{Zs}"},
    {"Cntrl", "[:cntrl:]", "\\p{Cc}"},
    {"XDigit", "[:xdigit:]", "\\p{Nd}\\p{Hex_Digit}"},
    {"Space", "\\s", UNICODE_SPACE},
    {"Word", UNICODE_WORD},
    {"Letter", "\\p{L}"},
    {"Titlecase", "\\p{Lt}"},
    {"Punctuation", "\\p{P}"},
    {"Control", "\\p{Cc}"},
    {"Assigned", "\\P{Cn}"},
    {"LD", "\\p{L}\\p{Nd}"},
    {"L1", "\\x{0}-\\x{ff}"},
    {"all", "\\s\\S"},
    {"javaLowerCase", "\\p{Lowercase}"},
    {"javaUpperCase", "\\p{Uppercase}"},
    {"javaAlphabetic", "\\p{Alphabetic}"},
    {"javaIdeographic", "\\p{Ideographic}"},
    {"javaDigit", "\\p{Nd}"},
    {"javaLetter", "\\p{L}"},
    {"javaLetterOrDigit", "\\p{L}\\p{Nd}"},
    {"javaSpaceChar", "\\p{Z}"},
    {"javaISOControl", "\\p{Cc}"},
    {"javaMirrored", "\\p{Bidi_Mirrored}"},
    {"javaWhitespace", "\\s\\x{1c}-\\x{1f}\\x{1680}\\x{2000}-\\x{2006}\\x{2008}-\\x{200a}\\x{2028}"
                       "\\x{2029}\\x{205f}\\x{3000}"},
};

static const char *find_named_set(const char *name, bool is_unicode) {
    for (size_t i = 0; i < HL_COUNT_OF(named_sets); i++) {
        if (hl_text_equals(named_sets[i][0], name)) {
            return named_sets[i][is_unicode && named_sets[i][2] ? 2 : 1];
        }
    }
    return NULL;
}

static bool take_prefix(const char **name, const char *prefix) {
    bool has_prefix = hl_string_starts_with(hl_string(*name), hl_string(prefix));
    *name += has_prefix ? strlen(prefix) : 0;
    return has_prefix;
}

static HlStatus find_block(HlRegexTranslator *translator, const char *name, const char **set) {
    uint32_t first = 0;
    uint32_t last = 0;
    HL_TRY(hl_unicode_load(translator->err));
    if (!hl_unicode_find_block(name, &first, &last)) {
        return hl_regex_fail(translator, "Unknown character block");
    }
    *set = U_IS_SURROGATE(first)
               ? "\\p{Cs}"
               : hl_arena_printf(translator->out.arena, "\\x{%x}-\\x{%x}", first, last);
    return HL_OK;
}

/* What is not in the table is a category, a script or a binary property, which PCRE2 knows. */
static HlStatus find_property(HlRegexTranslator *translator, const char *name, const char **set) {
    if (take_prefix(&name, "In") || take_prefix(&name, "blk=") || take_prefix(&name, "block=")) {
        return find_block(translator, name, set);
    }
    bool is_unicode = take_prefix(&name, "Is");
    bool is_script = take_prefix(&name, "sc=") || take_prefix(&name, "script=");
    (void)(take_prefix(&name, "gc=") || take_prefix(&name, "general_category="));
    if ((translator->flags & HL_REGEX_IGNORE_CASE) &&
        (hl_text_equals(name, "Lower") || hl_text_equals(name, "Upper"))) {
        name = "Alpha";
    }
    *set = strlen(name) > 1
               ? find_named_set(name, is_unicode || (translator->flags & HL_REGEX_UNICODE_CLASSES))
               : NULL;
    if (!*set && !is_unicode && !is_script && strlen(name) > 2) {
        return hl_regex_fail(translator, "Unknown character property name");
    }
    *set = *set ? *set
                : hl_arena_printf(translator->out.arena, "\\p{%s%s}", is_script ? "sc=" : "", name);
    return HL_OK;
}

static HlStatus take_property(HlRegexTranslator *translator, const char **set) {
    bool has_braces = hl_regex_accept(translator, "{");
    HlString rest = hl_string_skip(translator->source, translator->position);
    size_t length = has_braces ? hl_string_find(rest, HL_LITERAL("}"), 0) : 1;
    if (length > rest.length) {
        return hl_regex_fail(translator, "Unclosed character family");
    }
    translator->position += length + has_braces;
    return find_property(translator,
                         hl_string_to_text(translator->out.arena, hl_string_slice(rest, 0, length)),
                         set);
}

/* Takes up to `most` digits, while their value stays within `limit`. Gives how many it took. */
static size_t take_digits(HlRegexTranslator *translator, int base, size_t most, uint32_t limit,
                          uint32_t *value) {
    size_t count = 0;
    for (*value = 0; count < most; count++, translator->position++) {
        int digit = hl_hex_digit((char)hl_regex_peek(translator));
        if (digit < 0 || digit >= base || (*value * (uint32_t)base) + (uint32_t)digit > limit) {
            break;
        }
        *value = (*value * (uint32_t)base) + (uint32_t)digit;
    }
    return count;
}

/* After \u. Two escapes may spell one character, as UTF-16 does. */
static bool take_code_units(HlRegexTranslator *translator, uint32_t *character) {
    if (take_digits(translator, 16, 4, UINT16_MAX, character) < 4) {
        return false;
    }
    size_t start = translator->position;
    uint32_t trail = 0;
    if (U16_IS_LEAD(*character) && hl_regex_accept(translator, "\\u") &&
        take_digits(translator, 16, 4, UINT16_MAX, &trail) && U16_IS_TRAIL(trail)) {
        *character = (uint32_t)U16_GET_SUPPLEMENTARY(*character, trail);
    } else {
        translator->position = start;
    }
    return true;
}

/* `*character` comes as what follows the backslash. False if the escape is malformed. */
static bool take_character_escape(HlRegexTranslator *translator, uint32_t *character) {
    static const char letters[] = "tnrfae";
    switch (*character) {
    case '0':
        return take_digits(translator, 8, 3, 0377, character) > 0;
    case 'x':
        return hl_regex_accept(translator, "{")
                   ? take_digits(translator, 16, SIZE_MAX, 0x10FFFF, character) &&
                         hl_regex_accept(translator, "}")
                   : take_digits(translator, 16, 2, UINT8_MAX, character) == 2;
    case 'u':
        return take_code_units(translator, character);
    case 'c':
        if (hl_regex_peek(translator) == HL_REGEX_END) {
            return false;
        }
        *character = hl_utf8_next(translator->source, &translator->position) ^ 64;
        return true;
    default:
        if (*character >= 0x80 ||
            !(hl_is_letter((char)*character) || hl_is_digit((char)*character))) {
            return true;
        }
        const char *letter = strchr(letters, (int)*character);
        *character = letter ? (uint32_t)"\t\n\r\f\a\x1B"[letter - letters] : 0;
        return letter;
    }
}

static HlStatus take_member(HlRegexTranslator *translator, Member *member) {
    bool is_escape = hl_regex_accept(translator, "\\");
    if (translator->position == translator->source.length) {
        return hl_regex_fail(translator,
                             is_escape ? "it ends with a backslash" : "Unclosed character class");
    }
    char byte = translator->source.data[translator->position];
    *member = (Member){.character = hl_utf8_next(translator->source, &translator->position)};
    if (!is_escape) {
        return HL_OK;
    }
    char name[] = {hl_to_lower(byte), '\0'};
    member->set = find_named_set(name, translator->flags & HL_REGEX_UNICODE_CLASSES);
    member->is_negated = byte != name[0];
    if (name[0] == 'p') {
        return take_property(translator, &member->set);
    }
    return member->set || take_character_escape(translator, &member->character)
               ? HL_OK
               : hl_regex_fail(translator, "Illegal/unsupported escape sequence");
}

static void write_shifted_overlap(HlBuffer *out, uint32_t first, uint32_t last, uint32_t from,
                                  uint32_t to) {
    size_t low = hl_max(first, from);
    size_t high = hl_min(last, from + 25);
    if (low <= high) {
        hl_buffer_printf(out, "%c-%c", (char)(low - from + to), (char)(high - from + to));
    }
}

/* PCRE2 refuses a surrogate, which Java takes though no text of ours holds one. */
static void write_range(const HlRegexTranslator *translator, uint32_t first, uint32_t last,
                        HlBuffer *out) {
    if (U_IS_SURROGATE(first) && U_IS_SURROGATE(last)) {
        hl_buffer_append_text(out, "\\p{Cs}");
        return;
    }
    hl_buffer_printf(out, "\\x{%x}", U_IS_SURROGATE(first) ? 0xE000 : first);
    if (last > first) {
        hl_buffer_printf(out, "-\\x{%x}", U_IS_SURROGATE(last) ? 0xD7FF : last);
    }
    if (translator->flags & HL_REGEX_IGNORE_CASE) {
        write_shifted_overlap(out, first, last, 'a', 'A');
        write_shifted_overlap(out, first, last, 'A', 'a');
    }
}

/* A union of members. Those that can share PCRE2's brackets do; the rest are alternatives, which
 * are written as they come. */
typedef struct {
    size_t start;
    HlBuffer bracketed;
    size_t alternative_count;
} Union;

static Union start_union(const HlRegexTranslator *translator) {
    return (Union){.start = translator->out.length, .bracketed = {.arena = translator->out.arena}};
}

static void start_alternative(HlRegexTranslator *translator, Union *members) {
    hl_buffer_append_text(&translator->out, members->alternative_count++ ? "|" : "");
}

static void add_set(HlRegexTranslator *translator, Union *members, Member member) {
    if (!member.is_negated) {
        hl_buffer_append_text(&members->bracketed, member.set);
    } else if (strlen(member.set) == 2) {
        hl_buffer_printf(&members->bracketed, "\\%c", hl_to_upper(member.set[1]));
    } else {
        start_alternative(translator, members);
        hl_buffer_printf(&translator->out, "[^%s]", member.set);
    }
}

static void negate(HlRegexTranslator *translator, size_t start) {
    hl_regex_wrap(translator, start, "(?:(?!", ")(?s:.))");
}

static void finish_union(HlRegexTranslator *translator, Union *members, bool is_negated) {
    bool has_alternatives = members->alternative_count > 0;
    if (members->bracketed.length) {
        unsigned folding = HL_REGEX_IGNORE_CASE | HL_REGEX_UNICODE_CASE;
        start_alternative(translator, members);
        hl_buffer_printf(
            &translator->out, (translator->flags & folding) == folding ? "(?i:[%s%s])" : "[%s%s]",
            is_negated && !has_alternatives ? "^" : "", hl_buffer_text(&members->bracketed));
    }
    if (has_alternatives) {
        hl_regex_wrap(translator, members->start, "(?>", ")");
        if (is_negated) {
            negate(translator, members->start);
        }
    }
}

static HlStatus add_member_or_range(HlRegexTranslator *translator, Union *members) {
    Member first;
    HL_TRY(take_member(translator, &first));
    if (first.set) {
        add_set(translator, members, first);
        return HL_OK;
    }
    Member last = first;
    size_t dash = translator->position;
    if (hl_regex_accept(translator, "-") && hl_regex_peek(translator) != ']' &&
        hl_regex_peek(translator) != '[') {
        HL_TRY(take_member(translator, &last));
        if (last.set || last.character < first.character) {
            return hl_regex_fail(translator, "Illegal character range");
        }
    } else {
        translator->position = dash;
    }
    write_range(translator, first.character, last.character, &members->bracketed);
    return HL_OK;
}

/* After the bracket. Each operand of && but the last becomes a lookahead. */
static HlStatus translate_class(HlRegexTranslator *translator) {
    if (++translator->depth > HL_REGEX_MAX_DEPTH) {
        return hl_regex_fail(translator, "classes are nested too deeply");
    }
    bool is_negated = hl_regex_accept(translator, "^");
    size_t start = translator->out.length;
    Union members = start_union(translator);
    for (bool is_first = true; is_first || !hl_regex_accept(translator, "]"); is_first = false) {
        if (hl_regex_accept(translator, "[")) {
            start_alternative(translator, &members);
            HL_TRY(translate_class(translator));
        } else if (!hl_regex_accept(translator, "&&")) {
            HL_TRY(add_member_or_range(translator, &members));
        } else if ((members.alternative_count || members.bracketed.length) &&
                   hl_regex_peek(translator) != ']') {
            finish_union(translator, &members, false);
            hl_regex_wrap(translator, members.start, "(?=", ")");
            members = start_union(translator);
        }
    }
    if (!members.alternative_count && !members.bracketed.length) {
        return hl_regex_fail(translator, "Bad class syntax");
    }
    bool is_intersection = members.start > start;
    finish_union(translator, &members, is_negated && !is_intersection);
    if (is_intersection) {
        hl_regex_wrap(translator, start, "(?:", ")");
        if (is_negated) {
            negate(translator, start);
        }
    }
    translator->depth--;
    return HL_OK;
}

HlStatus hl_regex_translate_character(HlRegexTranslator *translator) {
    if (hl_regex_accept(translator, "[")) {
        translator->is_literal = false;
        return translate_class(translator);
    }
    Member member;
    HL_TRY(take_member(translator, &member));
    Union members = start_union(translator);
    translator->is_literal &= !member.set && !U_IS_SURROGATE(member.character);
    if (member.set) {
        add_set(translator, &members, member);
    } else {
        write_range(translator, member.character, member.character, &members.bracketed);
        hl_utf8_append(&translator->literal, member.character);
    }
    finish_union(translator, &members, false);
    return HL_OK;
}
