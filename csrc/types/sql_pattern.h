/* The patterns of SQL:2016 for CAST ... FORMAT, such as YYYY-MM-DD HH24:MI, as Hive reads them. */
#pragma once

#include "types/time_layout.h"

typedef enum HlSqlStepKind {
    HL_SQL_NUMBER,
    HL_SQL_ROUNDED_YEAR,
    HL_SQL_FRACTION,
    HL_SQL_NAME,
    HL_SQL_HALF_DAY, /* The last of the kinds that have a field. */
    HL_SQL_ZONE_HOUR,
    HL_SQL_ZONE_MINUTE,
    HL_SQL_SEPARATOR,
    HL_SQL_TEXT,
} HlSqlStepKind;

typedef struct HlSqlStep {
    HlSqlStepKind kind;
    HlTimeField field;
    size_t width;
    HlString text;    /* As written, but for quotes. */
    bool is_unpadded; /* After FM. */
} HlSqlStep;

typedef struct HlSqlPattern {
    HL_LIST(HlSqlStep) steps;
    const HlTimeLayout *layout; /* The same, if it can be put so simply; else null. */
    uint64_t fields;            /* A bit for each that it has. */
    bool is_exact;              /* With FX. */
    size_t max_length;          /* Of what it writes. */
    HlTimeParts today;          /* Gives a year the digits that the text leaves out. */
} HlSqlPattern;

HL_INLINE bool hl_sql_is_separator(char byte) { return byte != '\0' && strchr("-: ./;',", byte); }

/* The pattern borrows `text`. Fails if it cannot serve for writing, or for `is_parsing`. */
HlStatus hl_sql_pattern_compile(HlArena *arena, HlString text, bool is_parsing, HlTime local_now,
                                HlSqlPattern *pattern, HlError *err);

/* `out` has room for the pattern's `max_length`. Returns the length. */
size_t hl_sql_pattern_format(const HlSqlPattern *pattern, HlTime time, char *out);
/* A zone in the text is checked and then ignored. */
bool hl_sql_pattern_parse(const HlSqlPattern *pattern, HlString text, HlTime *time);
