/* What only ICU knows of characters. */
#pragma once

#include "base/buffer.h"

/* Call this first. ICU is loaded only when some text turns out not to be ASCII. */
HlStatus hl_unicode_load(HlError *err);

typedef enum HlLetterCase { HL_LOWER_CASE, HL_UPPER_CASE } HlLetterCase;

/* Copies text in another case, by the rules of no language in particular. It loads ICU itself. */
HlStatus hl_unicode_map_case(HlString *text, HlLetterCase letter_case, HlArena *arena,
                             HlError *err);
/* Much quicker: maps just the characters beyond ASCII. Gives up, with the text spoiled, if one is
 * malformed, changes its length or depends on its neighbours. */
bool hl_unicode_map_case_in_place(char *text, size_t length, HlLetterCase letter_case);
uint32_t hl_unicode_to_title_case(uint32_t character);

typedef enum HlCharacterKind {
    HL_CHARACTER_UPPER,
    HL_CHARACTER_LOWER,
    HL_CHARACTER_LETTER, /* Of any other kind. */
    HL_CHARACTER_DIGIT,
    HL_CHARACTER_OTHER,
} HlCharacterKind;

HL_INLINE bool hl_character_is_letter(HlCharacterKind kind) { return kind <= HL_CHARACTER_LETTER; }

/* For an ASCII character this needs no loading. */
HlCharacterKind hl_unicode_kind(uint32_t character);

/* The characters of a block such as "Greek" or "CJK_Unified_Ideographs". False if there is none. */
bool hl_unicode_find_block(const char *name, uint32_t *first, uint32_t *last);
