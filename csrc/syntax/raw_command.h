/* Hive hands some commands to processors that read raw text, not tokens. */
#pragma once

#include "base/string.h"

typedef struct HlRawCommand {
    HlString verb;
    HlSpan span;   /* Of the verb. */
    HlString rest; /* Perhaps with a final semicolon. */
} HlRawCommand;

HlRawCommand hl_raw_command(HlString text);
/* Without a final semicolon, or the comment that may follow it. */
HlString hl_raw_without_terminator(HlString text);
/* A word ends at a space, unless it is in quotes. */
HlNameList hl_raw_words(HlArena *arena, HlString text);
