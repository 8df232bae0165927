#include "base/string.h"

#include <stdlib.h>

#include "base/bytes.h"

/* Tests the first and last bytes at many places at once. memmem prepares a table on each call,
 * which pays only for a long needle, where it also bounds the work. */
static const char *find_short(HlString text, HlString needle) {
    size_t last = needle.length - 1;
    size_t places = text.length - last;
    for (size_t block = 0; places >= HL_BYTES_SIZE && block < places; block += HL_BYTES_SIZE) {
        const char *base = text.data + hl_min(block, places - HL_BYTES_SIZE);
        unsigned mask =
            hl_bytes_mask((hl_bytes_load(base) == (signed char)needle.data[0]) &
                          (hl_bytes_load(base + last) == (signed char)needle.data[last]));
        for (; mask; mask &= mask - 1) {
            if (memcmp(base + __builtin_ctz(mask), needle.data, last) == 0) {
                return base + __builtin_ctz(mask);
            }
        }
    }
    for (const char *at = text.data; places < HL_BYTES_SIZE && at < text.data + places; at++) {
        if (*at == needle.data[0] && at[last] == needle.data[last] &&
            memcmp(at, needle.data, last) == 0) {
            return at;
        }
    }
    return NULL;
}

size_t hl_string_find(HlString text, HlString needle, size_t start) {
    if (start > text.length || needle.length > text.length - start) {
        return HL_NOT_FOUND;
    }
    HlString rest = hl_string_skip(text, start);
    const char *found = NULL;
    if (needle.length == 1) {
        found = memchr(rest.data, needle.data[0], rest.length);
    } else if (needle.length > 1 && needle.length <= 2 * HL_BYTES_SIZE) {
        found = find_short(rest, needle);
    } else {
        found = memmem(rest.data, rest.length, needle.data, needle.length);
    }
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
