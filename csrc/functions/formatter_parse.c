#include "functions/formatter.h"
#include "types/java_pattern.h"

/* The flags that each conversion takes, with a dot if it takes a precision. */
static const char *const conversions[][2] = {
    {"bBhHsS", "-<."},  {"cCtT", "-<"},     {"d", "-+ 0,(<"},  {"oxX", "-#0<"}, {"eE", "-#+ 0(<."},
    {"f", "-#+ 0,(<."}, {"gG", "-+ 0,(<."}, {"aA", "-#+ 0<."}, {"%", "-"},      {"n", ""},
};

/* What may follow %t, each with the pattern that does the same. */
static const char *const time_patterns[] = {
    "H:HH",       "I:hh",         "k:H",
    "l:h",        "M:mm",         "S:ss",
    "L:SSS",      "N:SSSSSSSSS",  "z:xx",
    "Z:zzz",      "B:MMMM",       "b:MMM",
    "h:MMM",      "A:EEEE",       "a:EEE",
    "Y:yyyy",     "y:yy",         "j:DDD",
    "m:MM",       "d:dd",         "e:d",
    "R:HH:mm",    "T:HH:mm:ss",   "r:hh:mm:ss a",
    "D:MM/dd/yy", "F:yyyy-MM-dd", "c:EEE MMM dd HH:mm:ss zzz yyyy",
};

static char peek(HlString rest) { return (char)(rest.length ? rest.data[0] : '\0'); }

static char take(HlString *rest) {
    char byte = peek(*rest);
    *rest = hl_string_skip(*rest, rest->length > 0);
    return byte;
}

/* -1 if there are no digits. */
static int take_number(HlString *rest) {
    size_t number = 0;
    const char *start = rest->data;
    while (hl_is_digit(peek(*rest))) {
        number = hl_min((number * 10) + (size_t)(take(rest) - '0'), INT32_MAX);
    }
    return rest->data > start ? (int)number : -1;
}

/* Null if there is no fault. */
static const char *find_fault(const HlFormatStep *step, char conversion) {
    const char *allowed = NULL;
    for (size_t i = 0; conversion && i < HL_COUNT_OF(conversions); i++) {
        allowed = strchr(conversions[i][0], conversion) ? conversions[i][1] : allowed;
    }
    if (!allowed) {
        return "has an unknown conversion; write %% for a percent sign";
    }
    for (size_t i = 0; HL_FORMAT_FLAGS[i]; i++) {
        if ((step->flags >> i & 1) && !strchr(allowed, HL_FORMAT_FLAGS[i])) {
            return "has a flag that its conversion does not take";
        }
    }
    if (step->precision >= 0 && !strchr(allowed, '.')) {
        return "cannot have a precision";
    }
    if ((step->flags & (HL_FORMAT_LEFT | HL_FORMAT_ZEROS)) && !step->width) {
        return "needs a width";
    }
    bool clashes = ((step->flags & HL_FORMAT_LEFT) && (step->flags & HL_FORMAT_ZEROS)) ||
                   ((step->flags & HL_FORMAT_PLUS) && (step->flags & HL_FORMAT_SPACE));
    return clashes ? "has flags that exclude each other" : NULL;
}

/* %[argument$][flags][width][.precision]conversion, after the %. Null if there is no fault. */
static const char *take_specifier(HlString *rest, HlFormatStep *step) {
    HlString ahead = *rest;
    int argument = take_number(&ahead);
    if (argument > 0 && take(&ahead) == '$') {
        step->argument = (size_t)argument;
        *rest = ahead;
    }
    for (const char *flag = NULL; peek(*rest) && (flag = strchr(HL_FORMAT_FLAGS, peek(*rest)));) {
        unsigned bit = 1U << (strlen(HL_FORMAT_FLAGS) - strlen(flag));
        take(rest);
        if (step->flags & bit) {
            return "repeats a flag";
        }
        step->flags |= bit;
    }
    int width = take_number(rest);
    step->width = width > 0 ? (size_t)width : 0;
    step->precision = -1;
    if (peek(*rest) == '.' && (take(rest), step->precision = take_number(rest)) < 0) {
        return "has no digits after its point";
    }
    char conversion = take(rest);
    step->conversion = hl_to_lower(conversion);
    step->is_upper_case = step->conversion != conversion;
    return find_fault(step, conversion);
}

static HlStatus take_time_pattern(HlArena *arena, HlString *rest, HlFormatStep *step,
                                  HlError *err) {
    char letter = take(rest);
    for (size_t i = 0; i < HL_COUNT_OF(time_patterns); i++) {
        if (time_patterns[i][0] == letter) {
            HlJavaPattern *pattern = HL_NEW(arena, HlJavaPattern);
            step->time_pattern = pattern;
            return hl_java_pattern_compile(arena, hl_string(time_patterns[i] + 2), HL_JAVA_SMART,
                                           (HlTime){0}, pattern, err);
        }
    }
    return letter && strchr("psQC", letter)
               ? hl_fail(err, HL_ERROR_UNSUPPORTED, "hivelite does not support %%t%c in a format",
                         letter)
               : hl_fail(err, HL_ERROR_RUNTIME, "the format has an unknown conversion after %%t");
}

HlStatus hl_formatter_parse(HlArena *arena, HlString text, HlFormatSteps *steps, HlError *err) {
    *steps = (HlFormatSteps){0};
    size_t next_argument = 1;
    size_t previous_argument = HL_NOT_FOUND;
    for (HlString literal; hl_string_split(&text, '%', &literal);) {
        HlFormatStep step = {.literal = literal, .source = {literal.data + literal.length}};
        const char *fault = text.data ? take_specifier(&text, &step) : NULL;
        step.source.length = text.data ? (size_t)(text.data - step.source.data) : 0;
        if (fault) {
            return hl_fail(err, HL_ERROR_RUNTIME, "the format specifier '%.*s' %s",
                           HL_STRING_ARGS(step.source), fault);
        }
        HL_TRY(step.conversion == 't' ? take_time_pattern(arena, &text, &step, err) : HL_OK);
        if (step.conversion && step.conversion != '%' && step.conversion != 'n') {
            step.argument = step.flags & HL_FORMAT_PREVIOUS ? previous_argument
                            : step.argument                 ? step.argument
                                                            : next_argument++;
            previous_argument = step.argument;
        } else {
            step.argument = 0;
        }
        HL_APPEND(arena, steps, step);
    }
    return HL_OK;
}
