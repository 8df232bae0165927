#include "types/base64.h"

#include "base/words.h"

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

/* Decodes sixteen bytes into up to HL_BYTES_SIZE, and says how many of the first of them are
 * digits. */
HL_INLINE size_t decode_block(const char *text, char *restrict out) {
    HlBytes bytes = hl_bytes_load(text);
    HlBytes upper = (bytes >= 'A') & (bytes <= 'Z');
    HlBytes lower = (bytes >= 'a') & (bytes <= 'z');
    HlBytes digit = (bytes >= '0') & (bytes <= '9');
    HlBytes sign = (bytes == '+') | (bytes == '/');
    HlBytes values = ((bytes & upper) - ('A' & upper)) | ((bytes & lower) - (('a' - 26) & lower)) |
                     ((bytes & digit) + ((52 - '0') & digit)) | (sign & 62) | ((bytes == '/') & 1);
    for (size_t half = 0; half < 2; half++) {
        uint64_t bits = __builtin_bswap64(hl_load_word((const char *)&values + (HL_WORD * half)));
        bits = ((bits & 0xFF00FF00FF00FF00) >> 2) | (bits & 0x00FF00FF00FF00FF);
        bits = ((bits & 0xFFFF0000FFFF0000) >> 4) | (bits & 0x0000FFFF0000FFFF);
        hl_store_word(out + (6 * half),
                      __builtin_bswap64(((bits >> 32) << 40) | ((bits & UINT32_MAX) << 16)));
    }
    return (size_t)__builtin_ctz(~hl_bytes_mask(upper | lower | digit | sign));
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
    char *restrict room = hl_buffer_reserve(out, (text.length * 3 / 4) + HL_BYTES_SIZE);
    if (!room) {
        return;
    }
    size_t count = 0;
    for (size_t taken = HL_BYTES_SIZE; taken == HL_BYTES_SIZE && count < text.length;
         count += taken) {
        char spare[HL_BYTES_SIZE];
        const char *block = hl_bytes_padded(hl_string_skip(text, count), sizeof spare, spare);
        taken = hl_min(decode_block(block, room + (count / 4 * 3)), text.length - count);
    }
    /* What is neither a digit nor the end is rare. From there on, it goes a byte at a time. */
    count -= count < text.length && text.data[count] != '=' ? count % 4 : 0;
    room += count * 3 / 4;
    uint32_t bits = 0;
    for (size_t i = count; i < text.length && text.data[i] != '='; i++) {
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
