#include "base/buffer.h"

#include <stdio.h>

enum { FIRST_CAPACITY = 64 };

bool hl_buffer_grow(HlBuffer *buffer, size_t extra) {
    if (buffer->failure) {
        return false;
    }
    HlError err;
    if (extra > HL_MAX_VALUE_SIZE - buffer->length) {
        (void)hl_fail(&err, HL_ERROR_RUNTIME, "a value would be longer than the limit of 2 GB");
    } else {
        size_t wanted =
            hl_max(buffer->length + extra + 1, hl_max(2 * buffer->capacity, FIRST_CAPACITY));
        size_t capacity = hl_min(wanted, HL_MAX_VALUE_SIZE + 1);
        char *data =
            hl_arena_try_resize(buffer->arena, buffer->data, buffer->capacity, capacity, &err);
        if (data) {
            buffer->data = data;
            buffer->capacity = capacity;
            return true;
        }
        hl_budget_hide_failure(hl_arena_budget(buffer->arena));
    }
    buffer->failure = hl_arena_copy(buffer->arena, &err, sizeof err);
    return false;
}

void hl_buffer_append_repeated(HlBuffer *buffer, char byte, size_t count) {
    char *room = hl_buffer_reserve(buffer, count);
    if (room) {
        memset(room, byte, count);
        buffer->length += count;
    }
}

void hl_buffer_printf(HlBuffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *room = hl_buffer_reserve(buffer, length + 1);
    if (room) {
        va_start(arguments, format);
        vsnprintf(room, length + 1, format, arguments);
        va_end(arguments);
        buffer->length += length;
    }
}

HlStatus hl_buffer_finish(const HlBuffer *buffer, HlString *contents, HlError *err) {
    if (HL_UNLIKELY(buffer->failure)) {
        *err = *buffer->failure;
        return HL_FAILED;
    }
    *contents = (HlString){buffer->data ? buffer->data : "", buffer->length};
    return HL_OK;
}

const char *hl_buffer_text(HlBuffer *buffer) {
    if (!buffer->data) {
        return "";
    }
    buffer->data[buffer->length] = '\0'; /* Growth always leaves a spare byte. */
    return buffer->data;
}
