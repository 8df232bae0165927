/* String views. Case and character classes here are ASCII's, whatever the locale. */
#pragma once

#include "base/arena.h"

typedef HL_LIST(const char *) HlNameList;

HL_INLINE HlString hl_string(const char *text) { return (HlString){text, strlen(text)}; }

HL_INLINE HlString hl_string_slice(HlString text, size_t start, size_t end) {
    return (HlString){text.data + start, end - start};
}

HL_INLINE HlString hl_string_skip(HlString text, size_t count) {
    return hl_string_slice(text, count, text.length);
}

HL_INLINE bool hl_string_equals(HlString left, HlString right) {
    return left.length == right.length && memcmp(left.data, right.data, left.length) == 0;
}

/* Byte order, which for UTF-8 is code point order. */
HL_INLINE int hl_string_compare(HlString left, HlString right) {
    int order = memcmp(left.data, right.data, hl_min(left.length, right.length));
    return order ? order : (left.length > right.length) - (left.length < right.length);
}

HL_INLINE bool hl_string_starts_with(HlString text, HlString prefix) {
    return text.length >= prefix.length && memcmp(text.data, prefix.data, prefix.length) == 0;
}

HL_INLINE bool hl_string_ends_with(HlString text, HlString suffix) {
    return text.length >= suffix.length &&
           memcmp(text.data + text.length - suffix.length, suffix.data, suffix.length) == 0;
}

HL_INLINE bool hl_is_digit(char byte) { return (unsigned char)(byte - '0') < 10; }
HL_INLINE bool hl_is_letter(char byte) { return (unsigned char)((byte | 0x20) - 'a') < 26; }
HL_INLINE bool hl_is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }
HL_INLINE char hl_to_lower(char byte) {
    return (char)((unsigned char)(byte - 'A') < 26 ? byte + 32 : byte);
}
HL_INLINE char hl_to_upper(char byte) {
    return (char)((unsigned char)(byte - 'a') < 26 ? byte - 32 : byte);
}

/* A hexadecimal digit's value, or -1. */
HL_INLINE int hl_hex_digit(char byte) {
    char lower = hl_to_lower(byte);
    if (hl_is_digit(byte)) {
        return byte - '0';
    }
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

#define HL_NOT_FOUND SIZE_MAX

/* The first occurrence at or after `start`, or HL_NOT_FOUND. */
size_t hl_string_find(HlString text, HlString needle, size_t start);
bool hl_string_equals_ignoring_case(HlString text, const char *other);
/* Without the spaces and control characters at each end, as Java's String.trim. */
HL_INLINE HlString hl_string_trim(HlString text) {
    while (text.length && HL_UNLIKELY((unsigned char)text.data[0] <= ' ')) {
        text = hl_string_skip(text, 1);
    }
    while (text.length && HL_UNLIKELY((unsigned char)text.data[text.length - 1] <= ' ')) {
        text.length--;
    }
    return text;
}

HlString hl_string_trim_trailing_spaces(HlString text);

/* Takes what precedes the next `separator` off `*rest`. False once the last piece is taken. */
bool hl_string_split(HlString *rest, char separator, HlString *piece);

/* Plan-sized copies with a terminator. */
char *hl_string_to_text(HlArena *arena, HlString text);
char *hl_string_to_lower_text(HlArena *arena, HlString text);

static inline bool hl_text_equals(const char *left, const char *right) {
    return strcmp(left, right) == 0;
}

/* The position of `name`, or HL_NOT_FOUND. */
size_t hl_names_find(const HlNameList *names, const char *name);
void hl_names_sort(HlNameList *names);
