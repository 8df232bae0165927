#include "types/base64.h"

#include "base/string.h"

enum { BLOCK_LENGTH = 16 };

static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void hl_base64_encode(HlString bytes, HlBuffer *out) {
    size_t size = (bytes.length + 2) / 3 * 4;
    char *restrict room = hl_buffer_reserve(out, size);
    if (!room) {
        return;
    }
    const uint8_t *in = (const uint8_t *)bytes.data;
    for (size_t i = 0; i < bytes.length; i += 3, room += 4) {
        size_t left = bytes.length - i;
        uint32_t bits = (in[i] << 16) | (left > 1 ? in[i + 1] << 8 : 0) |
                        (left > 2 ? in[i + 2] : 0);
        room[0] = alphabet[bits >> 18];
        room[1] = alphabet[(bits >> 12) & 63];
        room[2] = (char)(left > 1 ? alphabet[(bits >> 6) & 63] : '=');
        room[3] = (char)(left > 2 ? alphabet[bits & 63] : '=');
    }
    out->length += size;
}

/* Or -1. It has no branch, since the digits of any text look random. */
HL_INLINE int digit_value(char digit) {
    uint8_t byte = (uint8_t)digit;
    return (((uint8_t)(byte - 'A') < 26) * (byte - 'A' + 1)) +
           (((uint8_t)(byte - 'a') < 26) * (byte - 'a' + 27)) +
           (hl_is_digit(digit) * (byte - '0' + 53)) + ((byte == '+') * 63) + ((byte == '/') * 64) -
           1;
}

/* Sixteen digits make twelve bytes. False if there is anything else among them. */
HL_INLINE bool decode_block(const char *text, char *restrict out) {
    int8_t values[BLOCK_LENGTH];
    int8_t seen = 0;
    for (size_t i = 0; i < BLOCK_LENGTH; i++) {
        values[i] = (int8_t)digit_value(text[i]);
        seen = (int8_t)(seen | values[i]);
    }
    for (const int8_t *four = values; seen >= 0 && four < values + BLOCK_LENGTH; four += 4) {
        int bits = (four[0] << 18) | (four[1] << 12) | (four[2] << 6) | four[3];
        *out++ = (char)(bits >> 16);
        *out++ = (char)(bits >> 8);
        *out++ = (char)bits;
    }
    return seen >= 0;
}

bool hl_base64_decode(HlString text, HlBuffer *out) {
    size_t length = 0;
    while (length < text.length && digit_value(text.data[length]) >= 0) {
        length++;
    }
    HlString padding = hl_string_skip(text, length);
    bool is_valid = length % 4 != 1 &&
                    (!padding.length ||
                     (text.length % 4 == 0 && hl_string_starts_with(HL_LITERAL("=="), padding)));
    if (is_valid) {
        hl_base64_decode_leniently(text, out);
    }
    return is_valid;
}

void hl_base64_decode_leniently(HlString text, HlBuffer *out) {
    char *restrict room = hl_buffer_reserve(out, text.length * 3 / 4);
    uint32_t bits = 0;
    size_t count = 0;
    for (; room && count + BLOCK_LENGTH <= text.length && decode_block(text.data + count, room);
         count += BLOCK_LENGTH) {
        room += BLOCK_LENGTH / 4 * 3;
    }
    for (size_t i = count; room && i < text.length && text.data[i] != '='; i++) {
        char digit = text.data[i];
        int value = digit == '-' || digit == '_' ? 62 + (digit == '_') : digit_value(digit);
        if (value >= 0) {
            bits = (bits << 6) | (uint32_t)value;
            if (count % 4) {
                *room++ = (char)(bits >> (6 - (2 * (count % 4))));
            }
            count++;
        }
    }
    out->length += count * 3 / 4;
}
