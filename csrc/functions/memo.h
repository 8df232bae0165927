/* What a kernel has prepared from an argument that seldom changes, such as a path or a format. */
#pragma once

#include "base/words.h"
#include "functions/function.h"

/* Starts as zeros. */
typedef struct HlMemo {
    HlArena *arena; /* For what is prepared. */
    HlString key;   /* A copy of the argument, with a terminator. */
} HlMemo;

/* True if the key is new, and the caller must prepare again in the emptied arena. */
HL_INLINE bool hl_memo_update(HlMemo *memo, const HlCall *call, HlString key) {
    if (memo->arena && hl_texts_match(memo->key, key)) {
        return false;
    }
    memo->arena = memo->arena ? memo->arena : hl_arena_new_child(call->lasting);
    hl_arena_reset(memo->arena);
    memo->key = (HlString){hl_string_to_text(memo->arena, key), key.length};
    return true;
}
