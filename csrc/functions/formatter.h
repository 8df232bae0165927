/* java.util.Formatter's format strings, in the locale en_US. */
#pragma once

#include "base/buffer.h"
#include "vector/vector.h"

/* In the order of HL_FORMAT_FLAGS. */
enum {
    HL_FORMAT_LEFT = 1 << 0,
    HL_FORMAT_ALTERNATE = 1 << 1,
    HL_FORMAT_PLUS = 1 << 2,
    HL_FORMAT_SPACE = 1 << 3,
    HL_FORMAT_ZEROS = 1 << 4,
    HL_FORMAT_COMMAS = 1 << 5,
    HL_FORMAT_PARENTHESES = 1 << 6,
    HL_FORMAT_PREVIOUS = 1 << 7,
};
#define HL_FORMAT_FLAGS "-#+ 0,(<"

/* Some plain text, and the specifier after it. */
typedef struct HlFormatStep {
    HlString literal;
    HlString source;
    char conversion; /* In lower case; zero if there is only the text. */
    bool is_upper_case;
    unsigned flags;
    size_t width;
    int precision;   /* Negative if there is none. */
    size_t argument; /* From 1; 0 if it takes none. */
    const struct HlJavaPattern *time_pattern;
} HlFormatStep;

typedef HL_LIST(HlFormatStep) HlFormatSteps;

/* The steps borrow the text. */
HlStatus hl_formatter_parse(HlArena *arena, HlString text, HlFormatSteps *steps, HlError *err);
/* Appends a specifier's value. Whatever else it needs to allocate comes from `scratch`. */
HlStatus hl_formatter_write(const HlFormatStep *step, HlCell value, HlArena *scratch, HlBuffer *out,
                            HlError *err);
