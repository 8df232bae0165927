#include "base/unicode.h"

#include <unicode/ucasemap.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "base/library.h"
#include "base/string.h"
#include "base/thread.h"
#include "base/utf8.h"

#define ICU(function) HL_IMPORTED(&icu, function)

/* No character's mapping is longer than MAX_GROWTH times itself. */
enum { MAX_GROWTH = 3, BLOCK_ALIGNMENT = 16 };

static HlLibrary icu = {HL_SONAME_icuuc};
static UCaseMap *case_map;

static void open_case_map(void) { case_map = ICU(ucasemap_open)("", 0, &(UErrorCode){0}); }

HlStatus hl_unicode_load(HlError *err) {
    static HlOnce once = HL_ONCE_INIT;
    HL_TRY(hl_library_load(&icu, err));
    hl_once(&once, open_case_map);
    return case_map ? HL_OK : hl_fail(err, HL_ERROR_MEMORY, "ICU is out of memory");
}

HlStatus hl_unicode_map_case(HlString *text, HlLetterCase letter_case, HlArena *arena,
                             HlError *err) {
    HL_TRY(hl_unicode_load(err));
    HL_TRY(hl_utf8_repair(text, arena, err));
    HlBuffer out = {.arena = arena};
    size_t size = MAX_GROWTH * text->length;
    if (hl_buffer_reserve(&out, size)) {
        __typeof__(&ucasemap_utf8ToLower) map =
            letter_case == HL_LOWER_CASE ? ICU(ucasemap_utf8ToLower) : ICU(ucasemap_utf8ToUpper);
        out.length = (size_t)map(case_map, out.data, (int32_t)size, text->data,
                                 (int32_t)text->length, &(UErrorCode){0});
    }
    return hl_buffer_finish(&out, text, err);
}

/* Covers the characters that Unicode's SpecialCasing.txt lists for no language in particular. */
static bool has_special_case(UChar32 character, HlLetterCase letter_case) {
    if (letter_case == HL_LOWER_CASE) {
        return character == 0x130 || character == 0x3A3;
    }
    return character == 0xDF || character == 0x149 || character == 0x1F0 || character == 0x390 ||
           character == 0x3B0 || character == 0x587 ||
           (character >= 0x1E96 && character <= 0x1E9A) ||
           (character >= 0x1F50 && character <= 0x1FFC) ||
           (character >= 0xFB00 && character <= 0xFB17);
}

bool hl_unicode_map_case_in_place(char *text, size_t length, HlLetterCase letter_case) {
    __typeof__(&u_tolower) map = letter_case == HL_LOWER_CASE ? ICU(u_tolower) : ICU(u_toupper);
    uint8_t *bytes = (uint8_t *)text;
    for (size_t end = 0; (end = hl_utf8_skip_ascii((HlString){text, length}, end)) < length;) {
        size_t start = end;
        UChar32 character = 0;
        U8_NEXT(bytes, end, length, character);
        if (character < 0 || has_special_case(character, letter_case)) {
            return false;
        }
        character = map(character);
        if ((size_t)U8_LENGTH(character) != end - start) {
            return false;
        }
        U8_APPEND_UNSAFE(bytes, start, character);
    }
    return true;
}

uint32_t hl_unicode_to_title_case(uint32_t character) {
    return (uint32_t)ICU(u_totitle)((UChar32)character);
}

static HlCharacterKind ascii_kind(char byte) {
    if (hl_is_letter(byte)) {
        return byte < 'a' ? HL_CHARACTER_UPPER : HL_CHARACTER_LOWER;
    }
    return hl_is_digit(byte) ? HL_CHARACTER_DIGIT : HL_CHARACTER_OTHER;
}

HlCharacterKind hl_unicode_kind(uint32_t character) {
    if (character < 0x80) {
        return ascii_kind((char)character);
    }
    switch (ICU(u_charType)((UChar32)character)) {
    case U_UPPERCASE_LETTER:
        return HL_CHARACTER_UPPER;
    case U_LOWERCASE_LETTER:
        return HL_CHARACTER_LOWER;
    case U_DECIMAL_DIGIT_NUMBER:
        return HL_CHARACTER_DIGIT;
    case U_TITLECASE_LETTER:
    case U_MODIFIER_LETTER:
    case U_OTHER_LETTER:
        return HL_CHARACTER_LETTER;
    default:
        return HL_CHARACTER_OTHER;
    }
}

bool hl_unicode_find_block(const char *name, uint32_t *first, uint32_t *last) {
    int32_t block = ICU(u_getPropertyValueEnum)(UCHAR_BLOCK, name);
    bool is_found = false;
    for (uint32_t start = 0; block > UBLOCK_NO_BLOCK && start <= UCHAR_MAX_VALUE;
         start += BLOCK_ALIGNMENT) {
        if (ICU(ublock_getCode)((UChar32)start) == block) {
            *first = is_found ? *first : start;
            *last = start + BLOCK_ALIGNMENT - 1;
            is_found = true;
        } else if (is_found) {
            break;
        }
    }
    return is_found;
}
