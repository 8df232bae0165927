/* UTF-8 that may be malformed, since Hive keeps whatever bytes a file holds. */
#pragma once

#include "base/buffer.h"

enum { HL_REPLACEMENT_CHARACTER = 0xFFFD };

HL_INLINE bool hl_utf8_is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

bool hl_utf8_is_ascii(HlString text);
/* Counts the bytes that start a character, as Hive's length() does. */
size_t hl_utf8_length(HlString text);
/* Where character number `count` starts, or the text's length. */
size_t hl_utf8_offset(HlString text, size_t count);
/* Decodes the character at `*position` and moves past it. Malformed bytes give U+FFFD. */
uint32_t hl_utf8_next(HlString text, size_t *position);
void hl_utf8_append(HlBuffer *buffer, uint32_t code_point);
