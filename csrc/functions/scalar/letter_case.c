/* Upper and lower case, by Unicode's rules with no locale. */
#include <unicode/ucasemap.h>

#include "base/utf8.h"
#include "functions/row.h"

/* No character's mapping is longer than this many times its own length. */
enum { MAX_GROWTH = 3 };

typedef int32_t (*Mapping)(const UCaseMap *, char *, int32_t, const char *, int32_t, UErrorCode *);

static void close_case_map(void *map) { ucasemap_close(map); }

static HlStatus map_unicode(HlRow *row, HlString text, Mapping mapping) {
    UCaseMap **map = row->call->state;
    UErrorCode code = U_ZERO_ERROR;
    if (!*map) {
        *map = ucasemap_open("", 0, &code);
        hl_arena_defer(row->call->lasting, close_case_map, *map);
    }
    HlBuffer *out = hl_row_buffer(row);
    char *room = hl_buffer_reserve(out, MAX_GROWTH * text.length);
    out->length = room ? (size_t)mapping(*map, room, (int32_t)(MAX_GROWTH * text.length), text.data,
                                         (int32_t)text.length, &code)
                       : 0;
    return U_SUCCESS(code) ? hl_return_buffer(row)
                           : hl_call_fail(row->call, "%s", u_errorName(code));
}

HL_INLINE HlStatus map_case(HlRow *row, char (*map_ascii)(char), Mapping mapping) {
    HlString text = hl_arg_string(row, 0);
    char *restrict out = hl_arena_try_allocate(row->call->arena, text.length, row->call->err);
    if (!out) {
        return HL_FAILED;
    }
    unsigned char seen = 0;
    for (size_t i = 0; i < text.length; i++) {
        seen |= (unsigned char)text.data[i];
        out[i] = map_ascii(text.data[i]);
    }
    return seen < 0x80 ? hl_return_string(row, (HlString){out, text.length})
                       : map_unicode(row, text, mapping);
}

static HlStatus lower_row(HlRow *row) { return map_case(row, hl_to_lower, ucasemap_utf8ToLower); }

static HlStatus lower_batch(HlCall *call) { return hl_each_row(call, lower_row); }

static HlStatus upper_row(HlRow *row) { return map_case(row, hl_to_upper, ucasemap_utf8ToUpper); }

static HlStatus upper_batch(HlCall *call) { return hl_each_row(call, upper_row); }

const HlFunction hl_letter_case_functions[] = {
    {
        .signature = "lower(text ~string) -> string",
        .aliases = "lcase",
        .run = lower_batch,
        .state_size = sizeof(UCaseMap *),
        .summary = "The text in lower case.",
        .example = {"lower('ÉCOLE')", "école"},
    },
    {
        .signature = "upper(text ~string) -> string",
        .aliases = "ucase",
        .run = upper_batch,
        .state_size = sizeof(UCaseMap *),
        .summary = "The text in upper case.",
        .example = {"upper('straße')", "STRASSE"},
    },
    {0},
};
