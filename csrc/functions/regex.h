/* Regular expressions, compiled to machine code by PCRE2. One thread uses each. */
#pragma once

#include "base/string.h"

typedef struct HlRegex HlRegex;

/* The arena frees it. */
HlRegex *hl_regex_new(HlArena *arena);
/* Does nothing if this is the pattern that it has, so a function can call it for every row. */
HlStatus hl_regex_compile(HlRegex *regex, HlString pattern, HlError *err);
/* Looks for the first match at or after `start`. */
HlStatus hl_regex_search(HlRegex *regex, HlString text, size_t start, bool *is_found, HlError *err);
