/* Compiling a pattern to steps, and writing by it. */
#include "types/sql_pattern.h"

#include "base/utf8.h"
#include "types/time_scan.h"

enum { MAX_PATTERN_LENGTH = 99 };

/* A word comes before any that it begins with. */
static const struct {
    const char *word;
    HlSqlStep step;
} words[] = {
    {"yyyy", {HL_SQL_NUMBER, HL_FIELD_YEAR, 4}},
    {"yyy", {HL_SQL_NUMBER, HL_FIELD_YEAR, 3}},
    {"yy", {HL_SQL_NUMBER, HL_FIELD_YEAR, 2}},
    {"y", {HL_SQL_NUMBER, HL_FIELD_YEAR, 1}},
    {"rrrr", {HL_SQL_ROUNDED_YEAR, HL_FIELD_YEAR, 4}},
    {"rr", {HL_SQL_ROUNDED_YEAR, HL_FIELD_YEAR, 2}},
    {"q", {HL_SQL_NUMBER, HL_FIELD_QUARTER, 1}},
    {"month", {HL_SQL_NAME, HL_FIELD_MONTH, 9}},
    {"mon", {HL_SQL_NAME, HL_FIELD_MONTH, 3}},
    {"mm", {HL_SQL_NUMBER, HL_FIELD_MONTH, 2}},
    {"ww", {HL_SQL_NUMBER, HL_FIELD_ALIGNED_WEEK, 2}},
    {"w", {HL_SQL_NUMBER, HL_FIELD_ALIGNED_WEEK_OF_MONTH, 1}},
    {"day", {HL_SQL_NAME, HL_FIELD_ISO_WEEKDAY, 9}},
    {"dy", {HL_SQL_NAME, HL_FIELD_ISO_WEEKDAY, 3}},
    {"ddd", {HL_SQL_NUMBER, HL_FIELD_DAY_OF_YEAR, 3}},
    {"dd", {HL_SQL_NUMBER, HL_FIELD_DAY, 2}},
    {"d", {HL_SQL_NUMBER, HL_FIELD_WEEKDAY, 1}},
    {"iyyy", {HL_SQL_NUMBER, HL_FIELD_ISO_WEEK_YEAR, 4}},
    {"iyy", {HL_SQL_NUMBER, HL_FIELD_ISO_WEEK_YEAR, 3}},
    {"iy", {HL_SQL_NUMBER, HL_FIELD_ISO_WEEK_YEAR, 2}},
    {"iw", {HL_SQL_NUMBER, HL_FIELD_ISO_WEEK, 2}},
    {"id", {HL_SQL_NUMBER, HL_FIELD_ISO_WEEKDAY, 2}},
    {"i", {HL_SQL_NUMBER, HL_FIELD_ISO_WEEK_YEAR, 1}},
    {"hh24", {HL_SQL_NUMBER, HL_FIELD_HOUR, 2}},
    {"hh12", {HL_SQL_NUMBER, HL_FIELD_HOUR_OF_HALF_FROM_1, 2}},
    {"hh", {HL_SQL_NUMBER, HL_FIELD_HOUR_OF_HALF_FROM_1, 2}},
    {"mi", {HL_SQL_NUMBER, HL_FIELD_MINUTE, 2}},
    {"sssss", {HL_SQL_NUMBER, HL_FIELD_SECOND_OF_DAY, 5}},
    {"ss", {HL_SQL_NUMBER, HL_FIELD_SECOND, 2}},
    {"ff", {HL_SQL_FRACTION, HL_FIELD_NANOSECOND, 9}},
    {"a.m.", {HL_SQL_HALF_DAY, HL_FIELD_HALF_DAY, 4}},
    {"p.m.", {HL_SQL_HALF_DAY, HL_FIELD_HALF_DAY, 4}},
    {"am", {HL_SQL_HALF_DAY, HL_FIELD_HALF_DAY, 2}},
    {"pm", {HL_SQL_HALF_DAY, HL_FIELD_HALF_DAY, 2}},
    {"tzh", {HL_SQL_ZONE_HOUR, .width = 2}},
    {"tzm", {HL_SQL_ZONE_MINUTE, .width = 2}},
    {"t", {HL_SQL_TEXT, .text = {"T", 1}}},
    {"z", {HL_SQL_TEXT, .text = {"Z", 1}}},
};

/* After an opening quote. A backslash hides a quote, and is itself dropped. */
static bool take_quoted(HlArena *arena, HlString *rest, HlSqlStep *step) {
    char *text = hl_arena_allocate(arena, rest->length);
    size_t length = 0;
    for (size_t i = 0; i < rest->length; i++) {
        if (rest->data[i] == '"' && rest->data[(ptrdiff_t)i - 1] != '\\') {
            *step = (HlSqlStep){HL_SQL_TEXT, .text = {text, length}};
            *rest = hl_string_skip(*rest, i + 1);
            return true;
        }
        text[length] = rest->data[i];
        length += rest->data[i] != '\\';
    }
    return false;
}

static bool take_step(HlArena *arena, HlString *rest, HlSqlStep *step) {
    if (hl_take_byte(rest, '"')) {
        return take_quoted(arena, rest, step);
    }
    const char *start = rest->data;
    *step = (HlSqlStep){HL_SQL_SEPARATOR};
    while (rest->length > 0 && hl_sql_is_separator(rest->data[0])) {
        *rest = hl_string_skip(*rest, 1);
    }
    for (size_t i = 0; rest->data == start && i < HL_COUNT_OF(words); i++) {
        if (hl_take_word(rest, hl_string(words[i].word))) {
            *step = words[i].step;
        }
    }
    if (step->kind == HL_SQL_FRACTION && hl_starts_with_digit(*rest) && rest->data[0] != '0') {
        step->width = (size_t)(rest->data[0] - '0');
        *rest = hl_string_skip(*rest, 1);
    }
    step->text = step->text.data ? step->text : (HlString){start, (size_t)(rest->data - start)};
    return rest->data > start;
}

static uint64_t bit(HlTimeField field) { return (uint64_t)1 << field; }

/* Why a pattern cannot say just one time, or null. */
static const char *find_parsing_fault(uint64_t fields) {
    uint64_t date = fields & (bit(HL_FIELD_HALF_DAY) - 1);
    if (date != (bit(HL_FIELD_YEAR) | bit(HL_FIELD_MONTH) | bit(HL_FIELD_DAY)) &&
        date != (bit(HL_FIELD_YEAR) | bit(HL_FIELD_DAY_OF_YEAR)) &&
        date !=
            (bit(HL_FIELD_ISO_WEEK_YEAR) | bit(HL_FIELD_ISO_WEEK) | bit(HL_FIELD_ISO_WEEKDAY))) {
        return "the date must be given as just YYYY, MM and DD; YYYY and DDD; or IYYY, IW and ID";
    }
    uint64_t hours = fields & (bit(HL_FIELD_HOUR) | bit(HL_FIELD_HOUR_OF_HALF_FROM_1));
    if ((hours & (hours - 1)) ||
        ((fields & bit(HL_FIELD_HALF_DAY)) && hours != bit(HL_FIELD_HOUR_OF_HALF_FROM_1))) {
        return "the hour must be given as HH24, or as HH12 and perhaps AM";
    }
    if ((fields & bit(HL_FIELD_SECOND_OF_DAY)) &&
        (hours || (fields & (bit(HL_FIELD_MINUTE) | bit(HL_FIELD_SECOND))))) {
        return "SSSSS leaves no room for hours, minutes or seconds";
    }
    return NULL;
}

static const char *find_fault(HlSqlPattern *pattern, bool is_parsing) {
    unsigned kinds = 0;
    for (size_t i = 0; i < pattern->steps.count; i++) {
        const HlSqlStep *step = &pattern->steps.items[i];
        uint64_t field = step->kind <= HL_SQL_HALF_DAY ? bit(step->field) : 0;
        if (step->is_unpadded && !field) {
            return "FM must come just before a field";
        }
        if (is_parsing && (pattern->fields & field)) {
            return "a field is given twice";
        }
        pattern->fields |= field;
        kinds |= 1U << step->kind;
    }
    if (!is_parsing) {
        return kinds & ((1U << HL_SQL_ZONE_HOUR) | (1U << HL_SQL_ZONE_MINUTE))
                   ? "a date or a timestamp has no zone to write"
                   : NULL;
    }
    return (kinds & (1U << HL_SQL_ZONE_MINUTE)) && !(kinds & (1U << HL_SQL_ZONE_HOUR))
               ? "TZM needs TZH"
               : find_parsing_fault(pattern->fields);
}

static void lay_out(HlArena *arena, HlSqlPattern *pattern) {
    HlTimeLayout layout = {0};
    for (size_t i = 0; i < pattern->steps.count; i++) {
        const HlSqlStep *step = &pattern->steps.items[i];
        bool is_added = step->kind == HL_SQL_SEPARATOR
                            ? hl_time_layout_add_text(&layout, step->text)
                            : step->kind == HL_SQL_NUMBER &&
                                  hl_time_layout_add_field(&layout, step->field, step->width);
        if (!is_added || step->is_unpadded) {
            return;
        }
    }
    pattern->layout = hl_arena_copy(arena, &layout, sizeof layout);
    pattern->max_length = HL_TIME_LAYOUT_SIZE;
}

HlStatus hl_sql_pattern_compile(HlArena *arena, HlString text, bool is_parsing, HlTime local_now,
                                HlSqlPattern *pattern, HlError *err) {
    if (hl_utf8_length(text) > MAX_PATTERN_LENGTH) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "a FORMAT may have at most %d characters",
                       MAX_PATTERN_LENGTH);
    }
    *pattern = (HlSqlPattern){.today = hl_time_parts(local_now)};
    for (HlString rest = text; rest.length > 0;) {
        if (hl_take_word(&rest, HL_LITERAL("fx"))) {
            pattern->is_exact = true;
            continue;
        }
        bool is_unpadded = hl_take_word(&rest, HL_LITERAL("fm"));
        HlSqlStep step;
        if (rest.length == 0) {
            break;
        }
        if (!take_step(arena, &rest, &step)) {
            return hl_fail(err, HL_ERROR_SEMANTIC, "cannot read FORMAT '%.*s' from '%.*s' on",
                           HL_STRING_ARGS(text), HL_STRING_ARGS(rest));
        }
        step.is_unpadded = is_unpadded;
        pattern->max_length += hl_max(step.width, step.text.length);
        HL_APPEND(arena, &pattern->steps, step);
    }
    lay_out(arena, pattern);
    const char *fault = find_fault(pattern, is_parsing);
    return fault ? hl_fail(err, HL_ERROR_SEMANTIC, "%s, in FORMAT '%.*s'", fault,
                           HL_STRING_ARGS(text))
                 : HL_OK;
}

/* ---- Writing. Each step returns the end of what it wrote. ---- */

static bool is_capital(char byte) { return byte != hl_to_lower(byte); }

/* In the case that the pattern has: month, Month or MONTH. */
static char *write_name(char *out, const HlSqlStep *step, int64_t value) {
    HlString name = step->field == HL_FIELD_MONTH
                        ? hl_time_field_name(HL_FIELD_MONTH, value, HL_NAME_FULL)
                        : hl_time_field_name(HL_FIELD_WEEKDAY, (value % 7) + 1, HL_NAME_FULL);
    size_t length = step->is_unpadded ? hl_min(name.length, step->width) : step->width;
    for (size_t i = 0; i < length; i++) {
        char letter = i < name.length ? name.data[i] : (char)' ';
        out[i] = is_capital(step->text.data[0]) && is_capital(step->text.data[i > 0])
                     ? hl_to_upper(letter)
                     : hl_to_lower(letter);
    }
    return out + length;
}

static char *write_half_day(char *out, const HlSqlStep *step, int64_t value) {
    static const char *const forms[2][2] = {{"am", "a.m."}, {"pm", "p.m."}};
    for (size_t i = 0; i < step->width; i++) {
        char byte = forms[value][step->width > 2][i];
        *out++ = is_capital(step->text.data[0]) ? hl_to_upper(byte) : byte;
    }
    return out;
}

static char *write_field(char *out, const HlSqlStep *step, int64_t value) {
    switch (step->kind) {
    case HL_SQL_NAME:
        return write_name(out, step, value);
    case HL_SQL_HALF_DAY:
        return write_half_day(out, step, value);
    case HL_SQL_FRACTION: {
        char *end = hl_write_fraction(out, value, step->width);
        while (step->text.length == strlen("FF") && end > out + 1 && end[-1] == '0') {
            end--;
        }
        return end;
    }
    default: {
        uint64_t size = (uint64_t)(value < 0 ? -value : value);
        return step->is_unpadded
                   ? hl_write_padded(out, size % (uint64_t)hl_power_of_ten((int)step->width), 1)
                   : hl_write_digits(out, size, step->width);
    }
    }
}

size_t hl_sql_pattern_format(const HlSqlPattern *pattern, HlTime time, char *out) {
    if (pattern->layout && hl_time_layout_write(pattern->layout, time, out)) {
        return pattern->layout->length;
    }
    HlTimeParts parts = hl_time_parts(time);
    char *next = out;
    for (size_t i = 0; i < pattern->steps.count; i++) {
        const HlSqlStep *step = &pattern->steps.items[i];
        next = step->kind > HL_SQL_HALF_DAY
                   ? hl_write_string(next, step->text)
                   : write_field(next, step, hl_time_field(&parts, step->field));
    }
    return (size_t)(next - out);
}
