/* Reading bytes that may be damaged, and the variable-length integers of Avro and Thrift. */
#pragma once

#include "base/string.h"

/* Once it is damaged it stays at its end, and gives zeros and empty strings. */
typedef struct HlInput {
    const char *at;
    const char *end;
    bool is_damaged;
} HlInput;

HL_INLINE HlInput hl_input(HlString bytes) {
    return (HlInput){bytes.data, bytes.data + bytes.length};
}

HL_INLINE void hl_input_note_damage(HlInput *input) {
    input->at = input->end;
    input->is_damaged = true;
}

HL_INLINE HlString hl_input_take(HlInput *input, size_t size) {
    if (HL_UNLIKELY(size > (size_t)(input->end - input->at))) {
        hl_input_note_damage(input);
        return HL_LITERAL("");
    }
    input->at += size;
    return (HlString){input->at - size, size};
}

HL_INLINE uint64_t hl_input_unsigned(HlInput *input) {
    uint64_t value = 0;
    for (int shift = 0; shift < 64 && input->at < input->end; shift += 7) {
        uint8_t byte = (uint8_t)*input->at++;
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80) {
            return value;
        }
    }
    hl_input_note_damage(input);
    return 0;
}

HL_INLINE int64_t hl_input_signed(HlInput *input) {
    uint64_t zigzag = hl_input_unsigned(input);
    return (int64_t)((zigzag >> 1) ^ -(zigzag & 1));
}
