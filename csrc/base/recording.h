/* Answers that one process was given, kept under their questions, so that another process can be
 * given the very same ones. */
#pragma once

#include "base/buffer.h"
#include "base/map.h"

typedef struct HlRecording {
    HlArena *arena;
    bool is_replayed;
    HlMap answers;
    HlBuffer bytes; /* All that has been recorded. */
} HlRecording;

HlRecording *hl_recording_new(HlArena *arena);
/* Reads another recording's bytes, which must outlive it. */
HlRecording *hl_recording_replay(HlArena *arena, HlString bytes);

/* Copies both. An answer's texts may be null. A question keeps its first answer. */
void hl_recording_put(HlRecording *recording, const char *question, const HlNameList *answer);
/* In a replay. A question that was never asked has an empty answer. */
HlNameList hl_recording_get(const HlRecording *recording, const char *question);

/* A list as bytes, and back. Reading takes it off `*bytes`, and borrows its texts from them. */
void hl_names_write(const HlNameList *names, HlBuffer *out);
HlNameList hl_names_read(HlArena *arena, HlString *bytes);

/* Numbers among an answer's texts. */
void hl_names_append_number(HlArena *arena, HlNameList *names, int64_t number);
int64_t hl_recorded_number(const char *text);
