/* UTF-8 that may be malformed, since Hive keeps whatever bytes a file holds. */
#pragma once

#include "base/buffer.h"
#include "base/bytes.h"
#include "base/words.h"

enum { HL_REPLACEMENT_CHARACTER = 0xFFFD };

HL_INLINE bool hl_utf8_is_continuation(char byte) { return (byte & 0xC0) == 0x80; }

HL_INLINE bool hl_utf8_is_ascii(HlString text) {
    if (text.length < HL_BYTES_SIZE) {
        uint64_t seen = text.length < HL_WORD ? hl_load_short(text.data, text.length)
                                              : hl_load_word(text.data) |
                                                    hl_load_word(text.data + text.length - HL_WORD);
        return !(seen & 0x8080808080808080);
    }
    HlBytes seen = {0};
    for (size_t base = 0; base < text.length;
         base += 128) { /* Repeating a load costs less than a branch. */
        for (size_t i = 0; i < 128; i += HL_BYTES_SIZE) {
            seen |= hl_bytes_load(text.data + hl_min(base + i, text.length - HL_BYTES_SIZE));
        }
    }
    return !hl_bytes_mask(seen);
}

/* The first byte from `position` on that is not ASCII, or the text's length. */
HL_INLINE size_t hl_utf8_skip_ascii(HlString text, size_t position) {
    for (; position + sizeof(uint64_t) <= text.length; position += sizeof(uint64_t)) {
        uint64_t high_bits = hl_load_word(text.data + position) & 0x8080808080808080;
        if (high_bits) {
            return position + ((size_t)__builtin_ctzll(high_bits) / 8);
        }
    }
    while (position < text.length && (uint8_t)text.data[position] < 0x80) {
        position++;
    }
    return position;
}

/* Where the character before `position` starts. */
HL_INLINE size_t hl_utf8_previous(HlString text, size_t position) {
    while (--position > 0 && hl_utf8_is_continuation(text.data[position])) {
    }
    return position;
}

bool hl_utf8_is_valid(HlString text);
/* Replaces malformed bytes with U+FFFD, as Java does when it reads text. Copies only if it must. */
HlStatus hl_utf8_repair(HlString *text, HlArena *arena, HlError *err);
/* Counts the bytes that start a character, as Hive's length() does. */
size_t hl_utf8_length(HlString text);
/* Where character number `count` starts, or the text's length. */
size_t hl_utf8_offset(HlString text, size_t count);
/* Decodes the character at `*position` and moves past it. Malformed bytes give U+FFFD. */
uint32_t hl_utf8_next(HlString text, size_t *position);
void hl_utf8_append(HlBuffer *buffer, uint32_t code_point);
