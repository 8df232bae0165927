/* Avro's binary encoding of numbers and strings. */
#pragma once

#include "base/buffer.h"
#include "base/input.h"

enum { HL_AVRO_MAX_LONG_SIZE = 10, HL_AVRO_SYNC_SIZE = 16 };

#define HL_AVRO_MAGIC "Obj\1"

HL_INLINE HlString hl_avro_read_bytes(HlInput *input) {
    return hl_input_take(input, (size_t)hl_input_signed(input));
}

/* An array or a map is a series of runs. The last has no entries. */
HL_INLINE size_t hl_avro_read_entry_count(HlInput *input) {
    int64_t count = hl_input_signed(input);
    if (count < 0) {
        (void)hl_input_signed(input); /* The run's size in bytes. */
    }
    if (HL_UNLIKELY(count < -INT32_MAX || count > INT32_MAX)) {
        hl_input_note_damage(input);
        return 0;
    }
    return (size_t)(count < 0 ? -count : count);
}

HL_INLINE void hl_avro_write_long(int64_t value, HlBuffer *out) {
    char *room = hl_buffer_reserve(out, HL_AVRO_MAX_LONG_SIZE);
    if (!room) {
        return;
    }
    uint64_t zigzag = ((uint64_t)value << 1) ^ (uint64_t)(value >> 63);
    size_t size = 0;
    for (; zigzag >= 0x80; zigzag >>= 7) {
        room[size++] = (char)(zigzag | 0x80);
    }
    room[size++] = (char)zigzag;
    out->length += size;
}

HL_INLINE void hl_avro_write_bytes(HlString bytes, HlBuffer *out) {
    hl_avro_write_long((int64_t)bytes.length, out);
    hl_buffer_append_string(out, bytes);
}

/* A double, or if that is its size a float. */
HL_INLINE void hl_avro_write_real(double value, size_t size, HlBuffer *out) {
    if (size == sizeof value) {
        hl_buffer_append(out, &value, sizeof value);
    } else {
        hl_buffer_append(out, &(float){(float)value}, sizeof(float));
    }
}
