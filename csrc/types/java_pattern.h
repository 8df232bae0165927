/* Java's patterns for times, such as yyyy-MM-dd HH:mm:ss, in the locale en_US. */
#pragma once

#include "base/buffer.h"
#include "types/time_layout.h"
#include "types/zone.h"

/* Which class reads the pattern. The first three are DateTimeFormatter, by its ResolverStyle. */
typedef enum HlJavaDialect {
    HL_JAVA_SMART,
    HL_JAVA_STRICT,
    HL_JAVA_LENIENT,
    HL_JAVA_SIMPLE_DATE_FORMAT
} HlJavaDialect;

typedef enum HlJavaStepKind {
    HL_JAVA_LITERAL,
    HL_JAVA_NUMBER,
    HL_JAVA_SHORT_YEAR,
    HL_JAVA_FRACTION,
    HL_JAVA_NAME,
    HL_JAVA_DAY_PERIOD,
    HL_JAVA_OFFSET,
    HL_JAVA_GMT_OFFSET,
    HL_JAVA_ZONE_ID,
    HL_JAVA_ZONE_NAME,
    HL_JAVA_OPTIONAL,
} HlJavaStepKind;

typedef enum HlJavaSign { HL_JAVA_UNSIGNED, HL_JAVA_MINUS, HL_JAVA_PLUS_IF_WIDE } HlJavaSign;

typedef struct HlJavaStep {
    HlJavaStepKind kind;
    HlString text; /* A literal; or what an offset of zero is written as, if not as a number. */
    HlTimeField field;
    HlNameStyle style;
    bool is_generic; /* A zone's name that holds all year. */
    HlJavaSign sign;
    size_t least; /* Digits; or for an offset its form, as the count of X would give it. */
    size_t most;
    size_t reserved;   /* Digits that it leaves for the numbers that follow it directly. */
    size_t padding;    /* The width that spaces before it fill. */
    size_t step_count; /* In an optional section: those that follow, and belong to it. */
} HlJavaStep;

typedef struct HlJavaPattern {
    HlJavaDialect dialect;
    HL_LIST(HlJavaStep) steps;
    const HlTimeLayout *layout; /* The same, if it can be put so simply; else null. */
    size_t max_length;          /* Of what it writes. */
    bool reads_clock;           /* Or else all that it writes is the same throughout a local day. */
    bool is_hybrid;             /* Dates before 1582-10-15 are written by the Julian calendar. */
    int first_short_year;       /* Years of two digits are in the century that begins here. */
} HlJavaPattern;

/* The pattern borrows `text`. SimpleDateFormat places years of two digits near `now`. */
HlStatus hl_java_pattern_compile(HlArena *arena, HlString text, HlJavaDialect dialect, HlTime now,
                                 HlJavaPattern *pattern, HlError *err);

/* `out` has room for the pattern's `max_length`. Returns the length. */
size_t hl_java_pattern_format(const HlJavaPattern *pattern, HlTime instant, const HlTimeZone *zone,
                              char *out);

/* Gives the instant, taking `zone` unless the text names one. False if it does not match. */
bool hl_java_pattern_parse(const HlJavaPattern *pattern, HlString text, const HlTimeZone *zone,
                           HlTime *instant);
