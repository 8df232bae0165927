/* Bytes that grow in an arena. A failure to grow is remembered, so that a writer can append
 * freely and check once, in hl_buffer_finish. If it never does, the statement still fails before it
 * commits or shows anything. */
#pragma once

#include "base/arena.h"

typedef struct HlBuffer {
    HlArena *arena; /* Set this; the rest starts as zeros. */
    char *data;
    size_t length;
    size_t capacity;
    HlError *failure;
} HlBuffer;

/* The longest value that Java, and so Hive, can hold. */
#define HL_MAX_VALUE_SIZE ((size_t)INT32_MAX)

bool hl_buffer_grow(HlBuffer *buffer, size_t extra);

/* Room for `extra` bytes after `length`, which the caller then advances. Null on failure. */
HL_INLINE char *hl_buffer_reserve(HlBuffer *buffer, size_t extra) {
    if (HL_UNLIKELY(extra >= buffer->capacity - buffer->length) && !hl_buffer_grow(buffer, extra)) {
        return NULL;
    }
    return buffer->data + buffer->length;
}

HL_INLINE void hl_buffer_append(HlBuffer *buffer, const void *data, size_t size) {
    char *room = hl_buffer_reserve(buffer, size);
    if (room && size) {
        memcpy(room, data, size);
        buffer->length += size;
    }
}

HL_INLINE void hl_buffer_append_string(HlBuffer *buffer, HlString text) {
    hl_buffer_append(buffer, text.data, text.length);
}

HL_INLINE void hl_buffer_append_text(HlBuffer *buffer, const char *text) {
    hl_buffer_append(buffer, text, strlen(text));
}

HL_INLINE void hl_buffer_append_byte(HlBuffer *buffer, char byte) {
    hl_buffer_append(buffer, &byte, 1);
}

void hl_buffer_append_repeated(HlBuffer *buffer, char byte, size_t count);
void hl_buffer_printf(HlBuffer *buffer, const char *format, ...) HL_PRINTF(2);

/* The contents, borrowed until the next append; or the failure, if there was one. */
HlStatus hl_buffer_finish(const HlBuffer *buffer, HlString *contents, HlError *err);
/* The contents with a terminator, for plan-sized text such as names and messages. */
const char *hl_buffer_text(HlBuffer *buffer);
