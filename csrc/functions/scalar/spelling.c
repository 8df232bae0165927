/* How alike two words are. */
#include "base/unicode.h"
#include "base/utf16.h"
#include "functions/pacer.h"
#include "functions/row.h"

enum { SOUNDEX_LENGTH = 4, MAX_COMPARISONS = 1000000000 };

static HlStatus soundex_row(HlRow *row) {
    static const char sounds[] = "0123012-02245501262301-202"; /* H and W are passed over. */
    HlString text = hl_arg_string(row, 0);
    HL_TRY(hl_utf8_is_ascii(text) ? HL_OK : hl_unicode_load(row->call->err));
    char code[] = "0000";
    size_t length = 0;
    char previous = '0';
    for (size_t position = 0; position < text.length && length < SOUNDEX_LENGTH;) {
        uint32_t character = hl_utf8_next(text, &position);
        character = character == U'ß' ? 's' : character; /* Its upper case is SS. */
        if (!hl_character_is_letter(hl_unicode_kind(character))) {
            continue;
        }
        if (character >= 0x80) {
            return hl_return_null(row);
        }
        char letter = hl_to_upper((char)character);
        char sound = sounds[letter - 'A'];
        if (length == 0) {
            code[length++] = letter;
        } else if (sound > '0' && sound != previous) {
            code[length++] = sound;
        }
        previous = sound == '-' ? previous : sound;
    }
    return hl_return_copy(row, (HlString){code, length ? SOUNDEX_LENGTH : 0});
}

static HlStatus soundex_batch(HlCall *call) { return hl_each_row(call, soundex_row); }

/* Myers's algorithm, in which two words hold the steps up and down a whole column of the table.
 * `places` has an entry for each byte, and is left as zeros. */
static size_t short_distance(HlString shorter, HlString longer, uint64_t *places) {
    for (size_t i = 0; i < shorter.length; i++) {
        places[(uint8_t)shorter.data[i]] |= 1ULL << i;
    }
    uint64_t up = ~0ULL;
    uint64_t down = 0;
    size_t distance = shorter.length;
    for (size_t i = 0; i < longer.length; i++) {
        uint64_t matches = places[(uint8_t)longer.data[i]] | down;
        uint64_t level = (((matches & up) + up) ^ up) | matches;
        uint64_t rises = down | ~(level | up);
        uint64_t falls = level & up;
        distance += ((rises >> (shorter.length - 1)) & 1) - ((falls >> (shorter.length - 1)) & 1);
        rises = (rises << 1) | 1;
        up = (falls << 1) | ~(level | rises);
        down = level & rises;
    }
    for (size_t i = 0; i < shorter.length; i++) {
        places[(uint8_t)shorter.data[i]] = 0;
    }
    return distance;
}

static HlStatus return_any_distance(HlRow *row, HlString shorter, HlString longer) {
    HlArena *arena = row->call->arena;
    HlArenaMark mark = hl_arena_mark(arena);
    uint16_t *across = hl_arena_try_allocate(
        arena, (shorter.length + longer.length) * sizeof *across, row->call->err);
    uint32_t *costs =
        across ? hl_arena_try_allocate(arena, (shorter.length + 1) * sizeof *costs, row->call->err)
               : NULL;
    if (!costs) {
        return HL_FAILED;
    }
    size_t width = hl_utf16_decode(shorter, across);
    const uint16_t *down = across + width;
    size_t height = hl_utf16_decode(longer, across + width);
    if (width * height > MAX_COMPARISONS) {
        return hl_call_fail(row->call, "the product of the two lengths may not exceed %d",
                            MAX_COMPARISONS);
    }
    for (size_t x = 0; x <= width; x++) {
        costs[x] = (uint32_t)x;
    }
    HlPacer pacer = hl_call_pacer(row->call);
    for (size_t y = 0; y < height; y++) {
        HL_TRY(hl_pace(&pacer, width, row->call->err));
        uint32_t diagonal = costs[0]++;
        for (size_t x = 0; x < width; x++) {
            size_t changed = diagonal + (across[x] != down[y]);
            diagonal = costs[x + 1];
            costs[x + 1] = (uint32_t)hl_min(changed, hl_min(costs[x], diagonal) + 1);
        }
    }
    int64_t distance = costs[width];
    hl_arena_rewind(arena, mark);
    return hl_return_integer(row, distance);
}

static HlStatus levenshtein_row(HlRow *row) {
    bool is_first_longer = hl_arg_string(row, 0).length > hl_arg_string(row, 1).length;
    HlString shorter = hl_arg_string(row, is_first_longer);
    HlString longer = hl_arg_string(row, !is_first_longer);
    if (shorter.length > 0 && shorter.length <= 64 && hl_utf8_is_ascii(shorter) &&
        hl_utf8_is_ascii(longer)) {
        return hl_return_integer(row, (int64_t)short_distance(shorter, longer, row->call->state));
    }
    return return_any_distance(row, shorter, longer);
}

static HlStatus levenshtein_batch(HlCall *call) { return hl_each_row(call, levenshtein_row); }

const HlFunction hl_spelling_functions[] = {
    {
        .signature = "soundex(text text) -> string",
        .run = soundex_batch,
        .summary =
            "A code that English names share if they sound alike; NULL for letters beyond A to Z.",
        .example = {"soundex('Miller')", "M460"},
    },
    {
        .signature = "levenshtein(a text, b text) -> int",
        .run = levenshtein_batch,
        .state_size = (UINT8_MAX + 1) * sizeof(uint64_t),
        .summary = "The fewest characters to insert, delete or change to turn a into b.",
        .example = {"levenshtein('kitten', 'sitting')", "3"},
    },
    {0},
};
