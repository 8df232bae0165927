/* Java's regular expressions, compiled to machine code by PCRE2. One thread uses each. */
#pragma once

#include "functions/function.h"
#include "functions/regex_syntax.h"

typedef struct HlRegex HlRegex;

/* The arena frees it. The flags are those of regex_syntax.h. */
HlRegex *hl_regex_new(HlArena *arena, const HlEnvironment *environment, unsigned flags);
/* Recent patterns are remembered, so a function can call this for every row. */
HlStatus hl_regex_compile(HlRegex *regex, HlString pattern, HlError *err);
size_t hl_regex_group_count(const HlRegex *regex);
/* The text that the pattern matches, if there is just one; otherwise empty. */
HlString hl_regex_literal(const HlRegex *regex);

/* Sets the text to search. If it has malformed bytes, a repaired copy is made in `arena`. */
HlStatus hl_regex_start(HlRegex *regex, HlString *text, HlArena *arena, HlError *err);
/* Looks for the next match, as Matcher.find does. A search that runs away is an error. */
HlStatus hl_regex_find(HlRegex *regex, bool *is_found, HlError *err);
/* Part of the last match, or all of it for 0. Its data is null if the group took no part. */
HlString hl_regex_group(const HlRegex *regex, size_t group);

/* Appends the text with its first `limit` matches replaced. $1 and ${name} stand for groups. */
HlStatus hl_regex_replace(HlRegex *regex, HlString replacement, size_t limit, HlBuffer *out,
                          HlError *err);
/* Gives the text up to the next match, as String.split does. After the last piece, `*rest`, which
 * starts as the whole text, has null data. */
HlStatus hl_regex_split(HlRegex *regex, HlString *rest, HlString *piece, HlError *err);
