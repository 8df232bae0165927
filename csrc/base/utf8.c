#include "base/utf8.h"

#include <unicode/utf8.h>

size_t hl_utf8_length(HlString text) {
    if (hl_utf8_is_ascii(text)) {
        return text.length;
    }
    uint32_t count = 0;
    for (size_t i = 0; i < text.length; i++) {
        count += !hl_utf8_is_continuation(text.data[i]);
    }
    return count;
}

size_t hl_utf8_offset(HlString text, size_t count) {
    if (count >= text.length) {
        return text.length;
    }
    if (hl_utf8_is_ascii((HlString){text.data, count + 1})) {
        return count;
    }
    for (size_t i = 0; i < text.length; i++) {
        if (!hl_utf8_is_continuation(text.data[i]) && count-- == 0) {
            return i;
        }
    }
    return text.length;
}

bool hl_utf8_is_valid(HlString text) {
    UChar32 code_point = 0;
    for (size_t position = 0;
         code_point >= 0 && (position = hl_utf8_skip_ascii(text, position)) < text.length;) {
        U8_NEXT((const uint8_t *)text.data, position, text.length, code_point);
    }
    return code_point >= 0;
}

HlStatus hl_utf8_repair(HlString *text, HlArena *arena, HlError *err) {
    if (hl_utf8_is_ascii(*text) || hl_utf8_is_valid(*text)) {
        return HL_OK;
    }
    HlBuffer out = {.arena = arena};
    for (size_t position = 0; position < text->length;) {
        hl_utf8_append(&out, hl_utf8_next(*text, &position));
    }
    return hl_buffer_finish(&out, text, err);
}

uint32_t hl_utf8_next(HlString text, size_t *position) {
    const uint8_t *bytes = (const uint8_t *)text.data;
    UChar32 code_point = 0;
    U8_NEXT_OR_FFFD(bytes, *position, text.length, code_point);
    return (uint32_t)code_point;
}

void hl_utf8_append(HlBuffer *buffer, uint32_t code_point) {
    uint8_t bytes[U8_MAX_LENGTH];
    size_t length = 0;
    /* Java writes half a surrogate pair as a question mark. */
    U8_APPEND_UNSAFE(bytes, length, U_IS_SURROGATE(code_point) ? '?' : code_point);
    hl_buffer_append(buffer, bytes, length);
}
