/* Most patterns for times, such as dd/MM/yyyy HH:mm, put each digit in a place of its own. Those
 * are read and written here, with no steps to follow. */
#pragma once

#include "base/bytes.h"
#include "types/calendar.h"

enum { HL_TIME_LAYOUT_SIZE = 2 * HL_BYTES_SIZE, HL_TIME_LAYOUT_FIELDS = 6 };

/* Starts as zeros. */
typedef struct HlTimeLayout {
    char text[HL_TIME_LAYOUT_SIZE]; /* With a 0 for each digit. */
    size_t length;
    unsigned fields; /* A bit for each that it has, from the year down to the second. */
    uint8_t places[HL_TIME_LAYOUT_FIELDS];
} HlTimeLayout;

/* These two return false if a layout cannot have that. */
bool hl_time_layout_add_text(HlTimeLayout *layout, HlString text);
bool hl_time_layout_add_field(HlTimeLayout *layout, HlTimeField field, size_t digit_count);

/* These two return false for all that is unusual, which is left to the pattern's own rules. */
bool hl_time_layout_read(const HlTimeLayout *layout, HlString text, HlTime *local);
/* `out` has room for HL_TIME_LAYOUT_SIZE bytes. */
bool hl_time_layout_write(const HlTimeLayout *layout, HlTime local, char *out);
