#include "base/string.h"

#include <stdlib.h>

size_t hl_string_find(HlString text, HlString needle, size_t start) {
    if (start > text.length) {
        return HL_NOT_FOUND;
    }
    const char *found = memmem(text.data + start, text.length - start, needle.data, needle.length);
    return found ? (size_t)(found - text.data) : HL_NOT_FOUND;
}

bool hl_string_equals_ignoring_case(HlString text, const char *other) {
    for (size_t i = 0; i < text.length; i++) {
        if (other[i] == '\0' || hl_to_lower(text.data[i]) != hl_to_lower(other[i])) {
            return false;
        }
    }
    return other[text.length] == '\0';
}

HlString hl_string_trim(HlString text) {
    while (text.length && (unsigned char)text.data[0] <= ' ') {
        text = hl_string_skip(text, 1);
    }
    while (text.length && (unsigned char)text.data[text.length - 1] <= ' ') {
        text.length--;
    }
    return text;
}

HlString hl_string_trim_trailing_spaces(HlString text) {
    while (text.length && text.data[text.length - 1] == ' ') {
        text.length--;
    }
    return text;
}

bool hl_string_split(HlString *rest, char separator, HlString *piece) {
    if (!rest->data) {
        return false;
    }
    const char *found = memchr(rest->data, separator, rest->length);
    *piece = found ? (HlString){rest->data, (size_t)(found - rest->data)} : *rest;
    *rest = found ? hl_string_skip(*rest, piece->length + 1) : (HlString){0};
    return true;
}

char *hl_string_to_text(HlArena *arena, HlString text) {
    char *copy = hl_arena_allocate(arena, text.length + 1);
    if (text.length) {
        memcpy(copy, text.data, text.length);
    }
    copy[text.length] = '\0';
    return copy;
}

char *hl_string_to_lower_text(HlArena *arena, HlString text) {
    char *copy = hl_string_to_text(arena, text);
    for (size_t i = 0; i < text.length; i++) {
        copy[i] = hl_to_lower(copy[i]);
    }
    return copy;
}

size_t hl_names_find(const HlNameList *names, const char *name) {
    for (size_t i = 0; i < names->count; i++) {
        if (hl_text_equals(names->items[i], name)) {
            return i;
        }
    }
    return HL_NOT_FOUND;
}

static int compare_names(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

void hl_names_sort(HlNameList *names) {
    if (names->count) {
        qsort((void *)names->items, names->count, sizeof *names->items, compare_names);
    }
}
