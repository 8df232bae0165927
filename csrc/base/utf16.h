/* UTF-8 text, measured as Java measures a String: a character beyond U+FFFF is two units. */
#pragma once

#include "base/utf8.h"

size_t hl_utf16_length(HlString text);
/* Where unit number `count` starts, or the text's length. A split character is passed over. */
size_t hl_utf16_offset(HlString text, size_t count);
/* Appends the units from `start` up to `end`. Half a character becomes a question mark. */
void hl_utf16_append_slice(HlBuffer *out, HlString text, size_t start, size_t end);
/* `units` has room for one a byte. Gives their number. */
size_t hl_utf16_decode(HlString text, uint16_t *units);
