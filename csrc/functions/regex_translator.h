/* What the two halves of the translator share. Java's flags are followed here and never passed on,
 * since PCRE2's differ in what they mean. */
#pragma once

#include "functions/regex_syntax.h"

enum {
    HL_REGEX_MULTILINE = 1 << 3,
    HL_REGEX_UNIX_LINES = 1 << 4,
    HL_REGEX_COMMENTS = 1 << 5,
    HL_REGEX_UNICODE_CASE = 1 << 6,
    HL_REGEX_UNICODE_CLASSES = 1 << 7,
};

enum { HL_REGEX_END = -1, HL_REGEX_MAX_DEPTH = 100 };

typedef struct HlRegexTranslator {
    HlString source;
    size_t position;
    unsigned flags;
    int depth;
    HlBuffer out;
    HlBuffer literal;
    bool is_literal;
    bool has_varying_length;
    HlRegexTranslation *translation;
    HlError *err;
} HlRegexTranslator;

/* The next byte, after any comments, or HL_REGEX_END. */
int hl_regex_peek(HlRegexTranslator *translator);
bool hl_regex_accept(HlRegexTranslator *translator, const char *text);
HlStatus hl_regex_fail(const HlRegexTranslator *translator, const char *cause);
/* Puts text around what has been written since `start`. */
void hl_regex_wrap(HlRegexTranslator *translator, size_t start, const char *before,
                   const char *after);

/* Translates what matches one character: itself, an escape, or a class in brackets. */
HlStatus hl_regex_translate_character(HlRegexTranslator *translator);
