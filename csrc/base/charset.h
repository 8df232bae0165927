/* Converting between UTF-8 and the character sets that Java names. One thread uses each. */
#pragma once

#include "base/buffer.h"

typedef struct HlCharset HlCharset;

/* The arena closes it. Fails if there is no such character set. */
HlStatus hl_charset_open(HlArena *arena, HlString name, HlCharset **charset, HlError *err);

/* Whether converting the text either way would leave its bytes as they are. */
bool hl_charset_keeps(const HlCharset *charset, HlString text);
/* Each appends, and gives false if it had to put a question mark or U+FFFD for something. */
bool hl_charset_encode(HlCharset *charset, HlString text, HlBuffer *out);
bool hl_charset_decode(HlCharset *charset, HlString bytes, HlBuffer *out);
