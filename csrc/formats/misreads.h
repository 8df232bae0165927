/* Text that Hive's rules read as NULL. A statement gathers it from all its threads into one
 * warning, which says how much there was, where it was first, and the likely cause and remedy. */
#pragma once

#include "formats/lines.h"

typedef struct HlMisreads HlMisreads;

/* Those of one column of a batch. All zeros is none. */
typedef struct HlMisread {
    size_t count;
    /* The first one: */
    size_t line; /* In the batch. */
    size_t column;
    const HlType *type; /* Of the value, which may be inside the column's. */
    HlString text;
    const char *cause; /* Null to have it guessed, as for delimited text. */
    bool is_zero;      /* It was read as 0, and not as NULL. */
} HlMisread;

static inline void hl_misread_add(HlMisread *misread, HlMisread another) {
    another.count = ++misread->count;
    if (another.count == 1 || another.line < misread->line) {
        *misread = another;
    }
}

HlMisreads *hl_misreads_new(HlArena *arena);
HlStatus hl_misreads_record(const HlFileSchema *schema, HlLineReader *reader, const HlLines *lines,
                            const HlMisread *misread, HlArena *scratch, HlError *err);
/* On the calling thread, once the rows are read: warns of what has been recorded, and forgets it.
 */
void hl_misreads_report(const HlEnvironment *environment);

/* A common delimiter that a line holds, as SQL writes it, or null. */
const char *hl_likely_delimiter(HlString line);
