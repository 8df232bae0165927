/* Names and strings as HiveQL text, which the lexer reads back as they were. */
#pragma once

#include "base/properties.h"

/* Whether hive.support.quoted.identifiers is "none", "column" or "standard". */
bool hl_quoting_is(const HlProperties *settings, const char *style);
/* Puts backquotes in the place of the standard's double quotes, so that a view's text means the
 * same under any setting. */
HlString hl_requote_names(HlArena *arena, HlString statement);

const char *hl_quote_name(HlArena *arena, const char *name);
const char *hl_quote_names(HlArena *arena, const HlNameList *names, const char *separator);
const char *hl_quote_string(HlArena *arena, const char *text);
/* With control characters, backslashes and `quote` escaped as Java would, but not put in quotes. */
const char *hl_escape_text(HlArena *arena, const char *text, char quote);
