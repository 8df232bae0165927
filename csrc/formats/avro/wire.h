/* Avro's binary encoding of numbers and strings. */
#pragma once

#include "base/buffer.h"

enum { HL_AVRO_MAX_LONG_SIZE = 10, HL_AVRO_SYNC_SIZE = 16 };

#define HL_AVRO_MAGIC "Obj\1"

/* Once it is damaged it stays at its end, and gives zeros and empty strings. */
typedef struct HlAvroInput {
    const char *at;
    const char *end;
    bool is_damaged;
} HlAvroInput;

HL_INLINE HlAvroInput hl_avro_input(HlString bytes) {
    return (HlAvroInput){bytes.data, bytes.data + bytes.length};
}

HL_INLINE void hl_avro_note_damage(HlAvroInput *input) {
    input->at = input->end;
    input->is_damaged = true;
}

HL_INLINE int64_t hl_avro_read_long(HlAvroInput *input) {
    uint64_t zigzag = 0;
    for (int shift = 0; shift < 64 && input->at < input->end; shift += 7) {
        uint8_t byte = (uint8_t)*input->at++;
        zigzag |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            return (int64_t)((zigzag >> 1) ^ -(zigzag & 1));
        }
    }
    hl_avro_note_damage(input);
    return 0;
}

HL_INLINE HlString hl_avro_read_fixed(HlAvroInput *input, size_t size) {
    if (HL_UNLIKELY(size > (size_t)(input->end - input->at))) {
        hl_avro_note_damage(input);
        return HL_LITERAL("");
    }
    input->at += size;
    return (HlString){input->at - size, size};
}

HL_INLINE HlString hl_avro_read_bytes(HlAvroInput *input) {
    return hl_avro_read_fixed(input, (size_t)hl_avro_read_long(input));
}

/* An array or a map is a series of runs. The last has no entries. */
HL_INLINE size_t hl_avro_read_entry_count(HlAvroInput *input) {
    int64_t count = hl_avro_read_long(input);
    if (count < 0) {
        (void)hl_avro_read_long(input); /* The run's size in bytes. */
    }
    if (HL_UNLIKELY(count < -INT32_MAX || count > INT32_MAX)) {
        hl_avro_note_damage(input);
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
