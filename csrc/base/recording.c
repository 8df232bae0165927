#include "base/recording.h"

#include <inttypes.h>

HlRecording *hl_recording_new(HlArena *arena) {
    HlRecording recording = {.arena = arena, .bytes = {.arena = arena}};
    return hl_arena_copy(arena, &recording, sizeof recording);
}

HlRecording *hl_recording_replay(HlArena *arena, HlString bytes) {
    HlRecording *recording = hl_recording_new(arena);
    recording->is_replayed = true;
    while (bytes.length > 0) {
        HlString question = hl_string(bytes.data);
        bytes = hl_string_skip(bytes, question.length + 1);
        HlNameList answer = hl_names_read(arena, &bytes);
        hl_map_put(&recording->answers, arena, question,
                   hl_arena_copy(arena, &answer, sizeof answer));
    }
    return recording;
}

void hl_recording_put(HlRecording *recording, const char *question, const HlNameList *answer) {
    HlString key = hl_string(question);
    if (!hl_map_get(&recording->answers, key)) {
        key.data = hl_string_to_text(recording->arena, key);
        hl_map_put(&recording->answers, recording->arena, key, recording);
        hl_buffer_append(&recording->bytes, key.data, key.length + 1);
        hl_names_write(answer, &recording->bytes);
    }
}

HlNameList hl_recording_get(const HlRecording *recording, const char *question) {
    const HlNameList *answer = hl_map_get(&recording->answers, hl_string(question));
    return answer ? *answer : (HlNameList){0};
}

enum { END, ABSENT, PRESENT };

void hl_names_write(const HlNameList *names, HlBuffer *out) {
    for (size_t i = 0; i < names->count; i++) {
        hl_buffer_append_byte(out, names->items[i] ? PRESENT : ABSENT);
        if (names->items[i]) {
            hl_buffer_append(out, names->items[i], strlen(names->items[i]) + 1);
        }
    }
    hl_buffer_append_byte(out, END);
}

HlNameList hl_names_read(HlArena *arena, HlString *bytes) {
    HlNameList names = {0};
    while (bytes->data[0] != END) {
        const char *name = bytes->data[0] == PRESENT ? bytes->data + 1 : NULL;
        HL_APPEND(arena, &names, name);
        *bytes = hl_string_skip(*bytes, name ? strlen(name) + 2 : 1);
    }
    *bytes = hl_string_skip(*bytes, 1);
    return names;
}

void hl_names_append_number(HlArena *arena, HlNameList *names, int64_t number) {
    HL_APPEND(arena, names, hl_arena_printf(arena, "%" PRId64, number));
}

int64_t hl_recorded_number(const char *text) {
    bool is_negative = text[0] == '-';
    uint64_t magnitude = 0;
    for (text += is_negative; hl_is_digit(*text); text++) {
        magnitude = (magnitude * 10) + (uint64_t)(*text - '0');
    }
    return (int64_t)(is_negative ? -magnitude : magnitude);
}
