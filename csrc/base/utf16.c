#include "base/utf16.h"

#include <unicode/utf16.h>

size_t hl_utf16_length(HlString text) {
    if (hl_utf8_is_ascii(text)) {
        return text.length;
    }
    size_t count = 0;
    for (size_t position = 0; position < text.length;) {
        count += U16_LENGTH(hl_utf8_next(text, &position));
    }
    return count;
}

size_t hl_utf16_offset(HlString text, size_t count) {
    size_t position = hl_min(count, text.length);
    if (hl_utf8_is_ascii((HlString){text.data, position})) {
        return position;
    }
    position = 0;
    for (size_t unit = 0; unit < count && position < text.length;) {
        unit += U16_LENGTH(hl_utf8_next(text, &position));
    }
    return position;
}

void hl_utf16_append_slice(HlBuffer *out, HlString text, size_t start, size_t end) {
    if (hl_utf8_is_ascii(text)) {
        end = hl_min(end, text.length);
        hl_buffer_append(out, text.data + hl_min(start, end), end - hl_min(start, end));
        return;
    }
    for (size_t position = 0, unit = 0; position < text.length && unit < end && start < end;) {
        uint32_t character = hl_utf8_next(text, &position);
        size_t next = unit + U16_LENGTH(character);
        if (next > start) {
            hl_utf8_append(out, unit >= start && next <= end ? character : '?');
        }
        unit = next;
    }
}

size_t hl_utf16_decode(HlString text, uint16_t *units) {
    size_t count = 0;
    for (size_t position = 0; position < text.length;) {
        uint32_t character = hl_utf8_next(text, &position);
        U16_APPEND_UNSAFE(units, count, character);
    }
    return count;
}
