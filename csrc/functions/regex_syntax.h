/* Translating java.util.regex patterns, as Java 17 reads them, to PCRE2's syntax. */
#pragma once

#include "base/buffer.h"
#include "base/string.h"

enum {
    HL_REGEX_IGNORE_CASE = 1 << 0,
    HL_REGEX_DOT_ALL = 1 << 1,
    HL_REGEX_WHOLE = 1 << 2, /* A match must be the whole text, as for Matcher.matches. */
};

/* A translation may have groups of its own, so it names Java's after their numbers. */
#define HL_REGEX_GROUP_NAME "g%zu"

typedef struct HlRegexTranslation {
    HlString pattern;
    HlString literal;         /* If it is not empty, this is all that the pattern matches. */
    HL_LIST(HlString) groups; /* Java's names for them, from group 1; most are empty. */
} HlRegexTranslation;

HlStatus hl_regex_translate(HlArena *arena, HlString pattern, unsigned flags,
                            HlRegexTranslation *translation, HlError *err);

/* Java's number for a named group, or 0. */
size_t hl_regex_find_group(const HlRegexTranslation *translation, HlString name);
