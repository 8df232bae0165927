/* Compiling a pattern to steps. */
#include "types/java_pattern.h"

#include "types/time_scan.h"

enum { MAX_DIGITS = 19, MAX_SECTION_DEPTH = 32, MAX_PATTERN_LENGTH = 4096 };

/* ---- Letters. A run of one is a step, and one that is not valid has no field. ---- */

static const HlJavaStep invalid = {.field = HL_FIELD_COUNT};

static HlJavaStep number(HlTimeField field, size_t least, size_t most, HlJavaSign sign) {
    return least > most ? invalid
                        : (HlJavaStep){HL_JAVA_NUMBER, .field = field, .least = least, .most = most,
                                       .sign = sign};
}

/* One letter takes any number of digits, and two take exactly two. */
static HlJavaStep small_number(HlTimeField field, size_t count) {
    return count == 1 ? number(field, 1, MAX_DIGITS, HL_JAVA_MINUS)
                      : number(field, count, 2, HL_JAVA_UNSIGNED);
}

static HlJavaStep name(HlTimeField field, size_t count) {
    HlNameStyle style = count == 5 ? HL_NAME_NARROW : HL_NAME_SHORT;
    return count > 5 ? invalid
                     : (HlJavaStep){HL_JAVA_NAME, .field = field,
                                    .style = count == 4 ? HL_NAME_FULL : style};
}

static HlJavaStep number_or_name(HlTimeField field, size_t count) {
    return count < 3 ? small_number(field, count) : name(field, count);
}

static HlJavaStep year(HlTimeField field, size_t count) {
    return count == 2
               ? (HlJavaStep){HL_JAVA_SHORT_YEAR, .field = field, .least = 2, .most = 2}
               : number(field, count, MAX_DIGITS, count < 4 ? HL_JAVA_MINUS : HL_JAVA_PLUS_IF_WIDE);
}

static HlJavaStep offset(size_t form, bool has_letter_for_zero) {
    return form > 5 ? invalid
                    : (HlJavaStep){HL_JAVA_OFFSET, {"Z", has_letter_for_zero}, .least = form};
}

static HlJavaStep zone_step(char letter, size_t count) {
    HlJavaStep named = {HL_JAVA_ZONE_NAME, .style = count >= 4 ? HL_NAME_FULL : HL_NAME_SHORT};
    HlJavaStep after_gmt = {HL_JAVA_GMT_OFFSET, .style = named.style};
    switch (letter) {
    case 'V':
        return count == 2 ? (HlJavaStep){HL_JAVA_ZONE_ID} : invalid;
    case 'z':
        return count <= 4 ? named : invalid;
    case 'v':
        named.is_generic = true;
        return count == 1 || count == 4 ? named : invalid;
    case 'O':
        return count == 1 || count == 4 ? after_gmt : invalid;
    case 'Z':
        return count == 4 ? after_gmt : offset(count < 4 ? 2 : count, count == 5);
    case 'X':
    case 'x':
        return offset(count, letter == 'X');
    default:
        return invalid;
    }
}

static HlJavaStep formatter_step(char letter, size_t count) {
    static const char small_letters[] = "dHkKhms";
    static const HlTimeField small_fields[] = {HL_FIELD_DAY,
                                               HL_FIELD_HOUR,
                                               HL_FIELD_HOUR_FROM_1,
                                               HL_FIELD_HOUR_OF_HALF,
                                               HL_FIELD_HOUR_OF_HALF_FROM_1,
                                               HL_FIELD_MINUTE,
                                               HL_FIELD_SECOND};
    const char *small = strchr(small_letters, letter);
    if (small) {
        return small_number(small_fields[small - small_letters], count);
    }
    switch (letter) {
    case 'G':
        return name(HL_FIELD_ERA, count);
    case 'u':
        return year(HL_FIELD_YEAR, count);
    case 'y':
        return year(HL_FIELD_YEAR_OF_ERA, count);
    case 'Y':
        return year(HL_FIELD_WEEK_YEAR, count);
    case 'Q':
    case 'q':
        return number_or_name(HL_FIELD_QUARTER, count);
    case 'M':
    case 'L':
        return number_or_name(HL_FIELD_MONTH, count);
    case 'w':
        return number(HL_FIELD_WEEK, count, 2, HL_JAVA_UNSIGNED);
    case 'W':
        return number(HL_FIELD_WEEK_OF_MONTH, count, 1, HL_JAVA_UNSIGNED);
    case 'D':
        return number(HL_FIELD_DAY_OF_YEAR, count, count == 1 ? MAX_DIGITS : 3, HL_JAVA_UNSIGNED);
    case 'F':
        return count == 1 ? small_number(HL_FIELD_ALIGNED_WEEKDAY, 1) : invalid;
    case 'g':
        return number(HL_FIELD_MODIFIED_JULIAN_DAY, count, MAX_DIGITS, HL_JAVA_MINUS);
    case 'E':
        return name(HL_FIELD_WEEKDAY, count);
    case 'c':
    case 'e':
        if (count > 2) {
            return name(HL_FIELD_WEEKDAY, count);
        }
        return number(HL_FIELD_WEEKDAY, count, letter == 'c' ? 1 : count, HL_JAVA_UNSIGNED);
    case 'a':
        return count == 1 ? name(HL_FIELD_HALF_DAY, 1) : invalid;
    case 'B':
        return count == 1 || count == 4 || count == 5
                   ? (HlJavaStep){HL_JAVA_DAY_PERIOD, .style = name(HL_FIELD_HOUR, count).style}
                   : invalid;
    case 'S':
        return count <= 9 ? (HlJavaStep){HL_JAVA_FRACTION, .field = HL_FIELD_NANOSECOND,
                                         .least = count, .most = count}
                          : invalid;
    case 'n':
        return number(HL_FIELD_NANOSECOND, count, MAX_DIGITS, HL_JAVA_UNSIGNED);
    case 'A':
        return number(HL_FIELD_MILLISECOND_OF_DAY, count, MAX_DIGITS, HL_JAVA_UNSIGNED);
    case 'N':
        return number(HL_FIELD_NANOSECOND_OF_DAY, count, MAX_DIGITS, HL_JAVA_UNSIGNED);
    default:
        return zone_step(letter, count);
    }
}

static HlJavaStep simple_step(char letter, size_t count) {
    static const char letters[] = "yYMLwWDdFuHkKhmsS";
    static const HlTimeField fields[] = {HL_FIELD_YEAR_OF_ERA,
                                         HL_FIELD_WEEK_YEAR,
                                         HL_FIELD_MONTH,
                                         HL_FIELD_MONTH,
                                         HL_FIELD_WEEK,
                                         HL_FIELD_WEEK_OF_MONTH,
                                         HL_FIELD_DAY_OF_YEAR,
                                         HL_FIELD_DAY,
                                         HL_FIELD_ALIGNED_WEEK_OF_MONTH,
                                         HL_FIELD_ISO_WEEKDAY,
                                         HL_FIELD_HOUR,
                                         HL_FIELD_HOUR_FROM_1,
                                         HL_FIELD_HOUR_OF_HALF,
                                         HL_FIELD_HOUR_OF_HALF_FROM_1,
                                         HL_FIELD_MINUTE,
                                         HL_FIELD_SECOND,
                                         HL_FIELD_MILLISECOND};
    const char *numeric = strchr(letters, letter);
    if (numeric) {
        HlTimeField field = fields[numeric - letters];
        if (hl_to_lower(letter) == 'y' && count == 2) {
            return year(field, count);
        }
        return field == HL_FIELD_MONTH && count > 2 ? name(field, hl_min(count, 4))
                                                    : number(field, count, SIZE_MAX, HL_JAVA_MINUS);
    }
    switch (letter) {
    case 'G':
        return name(HL_FIELD_ERA, 1);
    case 'E':
        return name(HL_FIELD_WEEKDAY, hl_min(count, 4));
    case 'a':
        return name(HL_FIELD_HALF_DAY, 1);
    case 'z':
        return zone_step(letter, hl_min(count, 4));
    case 'Z':
        return offset(2, false);
    case 'X':
        return count <= 3 ? offset(count, true) : invalid;
    default:
        return invalid;
    }
}

/* ---- Patterns ---- */

typedef struct {
    HlArena *arena;
    HlJavaPattern *pattern;
    HlString rest;
    size_t sections[MAX_SECTION_DEPTH]; /* The first step of each that is open. */
    size_t depth;
    size_t adjacent_from; /* The number that the next one would follow directly, or HL_NOT_FOUND. */
    size_t padding;       /* For the next step. */
} Compiler;

static bool is_numeric(const HlJavaStep *step) {
    return step->kind >= HL_JAVA_NUMBER && step->kind <= HL_JAVA_FRACTION;
}

/* In yyyyMMdd, DateTimeFormatter has the year leave four digits; SimpleDateFormat has it take four.
 */
static void share_digits(Compiler *compiler, const HlJavaStep *step) {
    HlJavaPattern *pattern = compiler->pattern;
    HlJavaStep *earlier = compiler->adjacent_from == HL_NOT_FOUND
                              ? NULL
                              : &pattern->steps.items[compiler->adjacent_from];
    bool is_simple = pattern->dialect == HL_JAVA_SIMPLE_DATE_FORMAT;
    if (earlier && is_numeric(step) && (is_simple || step->least == step->most)) {
        earlier->reserved += step->least;
        if (!is_simple) {
            return;
        }
    }
    compiler->adjacent_from = is_numeric(step) && !step->padding ? pattern->steps.count
                                                                 : HL_NOT_FOUND;
}

static void add_step(Compiler *compiler, HlJavaStep step) {
    step.padding = compiler->padding;
    compiler->padding = 0;
    share_digits(compiler, &step);
    compiler->pattern->reads_clock |=
        step.field >= HL_FIELD_HALF_DAY ||
        (step.kind >= HL_JAVA_DAY_PERIOD && step.kind <= HL_JAVA_ZONE_NAME);
    compiler->pattern->max_length += step.padding + (step.kind == HL_JAVA_LITERAL
                                                         ? step.text.length
                                                         : step.least + HL_SCALAR_TEXT_SIZE);
    HL_APPEND(compiler->arena, &compiler->pattern->steps, step);
}

static void add_literal(Compiler *compiler, size_t length) {
    add_step(compiler, (HlJavaStep){HL_JAVA_LITERAL, {compiler->rest.data, length}});
    compiler->rest = hl_string_skip(compiler->rest, length);
}

/* After an opening quote. Two quotes stand for one, inside quotes or out. */
static bool add_quoted(Compiler *compiler) {
    if (hl_string_starts_with(compiler->rest, HL_LITERAL("'"))) {
        add_literal(compiler, 1);
        return true;
    }
    for (;;) {
        size_t end = hl_string_find(compiler->rest, HL_LITERAL("'"), 0);
        if (end == HL_NOT_FOUND) {
            return false;
        }
        bool is_doubled =
            hl_string_starts_with(hl_string_skip(compiler->rest, end), HL_LITERAL("''"));
        add_literal(compiler, end + is_doubled);
        compiler->rest = hl_string_skip(compiler->rest, 1);
        if (!is_doubled) {
            return true;
        }
    }
}

static void close_section(Compiler *compiler) {
    size_t first = compiler->sections[--compiler->depth];
    compiler->pattern->steps.items[first].step_count = compiler->pattern->steps.count - first - 1;
    compiler->adjacent_from = HL_NOT_FOUND;
}

static HlStatus add_letters(Compiler *compiler, HlError *err) {
    HlString run = {compiler->rest.data, 0};
    while (hl_take_byte(&compiler->rest, run.data[0])) {
        run.length++;
    }
    bool is_simple = compiler->pattern->dialect == HL_JAVA_SIMPLE_DATE_FORMAT;
    if (run.data[0] == 'p' && !is_simple && compiler->rest.length > 0 &&
        hl_is_letter(compiler->rest.data[0])) {
        compiler->padding = run.length;
        return HL_OK;
    }
    HlJavaStep step = is_simple ? simple_step(run.data[0], run.length)
                                : formatter_step(run.data[0], run.length);
    if (step.field == HL_FIELD_COUNT) {
        return hl_fail(err, HL_ERROR_RUNTIME, "%.*s stands for nothing", HL_STRING_ARGS(run));
    }
    add_step(compiler, step);
    return HL_OK;
}

static HlStatus add_next(Compiler *compiler, HlError *err) {
    char next = compiler->rest.data[0];
    if (hl_is_letter(next)) {
        return add_letters(compiler, err);
    }
    if (hl_take_byte(&compiler->rest, '\'')) {
        return add_quoted(compiler) ? HL_OK
                                    : hl_fail(err, HL_ERROR_RUNTIME, "a quote is not closed");
    }
    if (compiler->pattern->dialect == HL_JAVA_SIMPLE_DATE_FORMAT || next == '\0' ||
        !strchr("[]{}#", next)) {
        add_literal(compiler, 1);
    } else if (compiler->depth < MAX_SECTION_DEPTH && hl_take_byte(&compiler->rest, '[')) {
        compiler->sections[compiler->depth++] = compiler->pattern->steps.count;
        add_step(compiler, (HlJavaStep){HL_JAVA_OPTIONAL});
    } else if (compiler->depth > 0 && hl_take_byte(&compiler->rest, ']')) {
        close_section(compiler);
    } else {
        return hl_fail(err, HL_ERROR_RUNTIME, "%c is out of place", next);
    }
    return HL_OK;
}

static void lay_out(HlArena *arena, HlJavaPattern *pattern) {
    HlTimeLayout layout = {0};
    for (size_t i = 0; i < pattern->steps.count; i++) {
        const HlJavaStep *step = &pattern->steps.items[i];
        bool is_added = step->kind == HL_JAVA_LITERAL
                            ? hl_time_layout_add_text(&layout, step->text)
                            : step->kind == HL_JAVA_NUMBER &&
                                  hl_time_layout_add_field(&layout, step->field, step->least);
        if (!is_added || step->padding) {
            return;
        }
    }
    pattern->layout = hl_arena_copy(arena, &layout, sizeof layout);
    pattern->max_length = hl_max(pattern->max_length, HL_TIME_LAYOUT_SIZE);
}

HlStatus hl_java_pattern_compile(HlArena *arena, HlString text, HlJavaDialect dialect, HlTime now,
                                 HlJavaPattern *pattern, HlError *err) {
    if (text.length > MAX_PATTERN_LENGTH) {
        return hl_fail(err, HL_ERROR_RUNTIME, "a pattern for times may have at most %d bytes",
                       MAX_PATTERN_LENGTH);
    }
    bool is_simple = dialect == HL_JAVA_SIMPLE_DATE_FORMAT;
    *pattern =
        (HlJavaPattern){dialect, .is_hybrid = is_simple,
                        .first_short_year = is_simple ? hl_time_parts(now).date.year - 80 : 2000};
    Compiler compiler = {arena, pattern, text, .adjacent_from = HL_NOT_FOUND};
    while (compiler.rest.length > 0) {
        if (add_next(&compiler, err) != HL_OK) {
            return hl_error_append(err, " in the pattern '%.*s'", HL_STRING_ARGS(text));
        }
    }
    while (compiler.depth > 0) {
        close_section(&compiler);
    }
    lay_out(arena, pattern);
    return HL_OK;
}
