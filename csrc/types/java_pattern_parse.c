/* Reading the fields that a pattern asks for. */
#include "types/java_fields.h"
#include "types/time_scan.h"

enum { MAX_DIGITS = 18 };

HL_INLINE bool set_field(HlJavaFields *fields, HlTimeField field, int64_t value) {
    bool agrees = !hl_fields_have(fields, field) || fields->values[field] == value;
    hl_fields_set(fields, field, value);
    return agrees;
}

static int64_t full_year(const HlJavaPattern *pattern, int64_t short_year) {
    return pattern->first_short_year + hl_floor_modulo(short_year - pattern->first_short_year, 100);
}

/* ---- As DateTimeFormatter, which takes just what the pattern says ---- */

HL_INLINE bool take_number(HlString *text, const HlJavaStep *step, int64_t *value) {
    int sign = step->sign == HL_JAVA_UNSIGNED ? 0 : hl_take_sign(text);
    size_t most = hl_min(step->most, MAX_DIGITS);
    if (step->reserved > 0) {
        size_t available = 0;
        while (available < text->length && hl_is_digit(text->data[available])) {
            available++;
        }
        most = hl_min(most, hl_max(step->least, available - hl_min(available, step->reserved)));
    }
    size_t count = hl_take_digits(text, most, value);
    if (sign < 0) {
        *value = -*value;
        return count >= step->least && *value != 0;
    }
    return count >= step->least &&
           (sign > 0) == (step->sign == HL_JAVA_PLUS_IF_WIDE && count > step->least);
}

/* GMT, GMT+8 or GMT+08:00. */
static bool take_gmt_offset(HlString *text, HlNameStyle style, int32_t *offset) {
    if (!hl_take_word(text, HL_LITERAL("GMT"))) {
        return false;
    }
    if (hl_take_offset(text, true, 2, 3, offset) || style == HL_NAME_FULL) {
        return true;
    }
    int sign = hl_take_sign(text);
    int64_t hours = 0;
    int64_t minutes = 0;
    bool is_valid = !sign || (hl_take_digits(text, 2, &hours) &&
                              (!hl_take_byte(text, ':') || hl_take_digits(text, 2, &minutes) == 2));
    *offset = (int32_t)(sign * ((hours * 3600) + (minutes * 60)));
    return is_valid && minutes < 60 && hours < 24;
}

static bool take_offset(HlString *text, const HlJavaStep *step, int32_t *offset) {
    size_t form = step->least;
    *offset = 0;
    return (step->text.length > 0 && hl_take_word(text, step->text)) ||
           hl_take_offset(text, form == 3 || form == 5, form == 1 ? 1 : 2, form > 3 ? 3 : 2,
                          offset);
}

static bool take_zone(HlString *text, const HlJavaStep *step, HlJavaFields *fields) {
    if (step->kind == HL_JAVA_OFFSET || step->kind == HL_JAVA_GMT_OFFSET) {
        fields->zone.region = NULL;
        fields->has_offset = true;
        return step->kind == HL_JAVA_OFFSET
                   ? take_offset(text, step, &fields->zone.offset)
                   : take_gmt_offset(text, step->style, &fields->zone.offset);
    }
    HlZoneMention zone;
    bool is_valid = hl_take_zone_id(text, &zone) ||
                    (step->kind == HL_JAVA_ZONE_NAME && hl_take_zone_name(text, &zone));
    fields->zone = is_valid && !fields->has_offset ? zone : fields->zone;
    return is_valid;
}

static bool take_steps(const HlJavaPattern *pattern, const HlJavaStep *step, size_t count,
                       HlString *text, HlJavaFields *fields);

HL_INLINE bool take_step(const HlJavaPattern *pattern, const HlJavaStep *step, HlString *text,
                         HlJavaFields *fields) {
    int64_t value = 0;
    switch (step->kind) {
    case HL_JAVA_LITERAL:
        return hl_take_word(text, step->text);
    case HL_JAVA_NUMBER:
        return take_number(text, step, &value) && set_field(fields, step->field, value);
    case HL_JAVA_SHORT_YEAR:
        return take_number(text, step, &value) &&
               set_field(fields, step->field, full_year(pattern, value));
    case HL_JAVA_FRACTION:
        return hl_take_fraction(text, step->least, &value) == step->least &&
               set_field(fields, step->field, value);
    case HL_JAVA_NAME:
        return hl_take_time_field_name(text, step->field, step->style, &value) &&
               set_field(fields, step->field, value);
    case HL_JAVA_DAY_PERIOD:
        return false;
    case HL_JAVA_OPTIONAL: {
        HlString rest = *text;
        HlJavaFields more = *fields;
        if (take_steps(pattern, step + 1, step->step_count, &rest, &more)) {
            *text = rest;
            *fields = more;
        }
        return true;
    }
    default:
        return take_zone(text, step, fields);
    }
}

static bool take_padded_step(const HlJavaPattern *pattern, const HlJavaStep *step, HlString *text,
                             HlJavaFields *fields) {
    if (text->length < step->padding) {
        return false;
    }
    HlString part = {text->data, step->padding};
    *text = hl_string_skip(*text, step->padding);
    while (hl_take_byte(&part, ' ')) {
    }
    return take_step(pattern, step, &part, fields) && part.length == 0;
}

/* The compiler has bounded the depth of optional sections. */
static bool take_steps(const HlJavaPattern *pattern, const HlJavaStep *step, size_t count,
                       HlString *text, HlJavaFields *fields) {
    HlString rest = *text;
    for (size_t i = 0; i < count; i += 1 + step[i].step_count) {
        if (!(step[i].padding ? take_padded_step(pattern, &step[i], &rest, fields)
                              : take_step(pattern, &step[i], &rest, fields))) {
            return false;
        }
    }
    *text = rest;
    return true;
}

/* ---- As SimpleDateFormat, which takes any form of a field, after any blanks ---- */

static bool take_simple_number(const HlJavaPattern *pattern, const HlJavaStep *step, HlString *text,
                               int64_t *value) {
    if (step->reserved && text->length < step->least) {
        return false;
    }
    bool is_negative = hl_take_byte(text, '-');
    size_t count = hl_take_digits(
        text, step->reserved ? hl_min(step->least - is_negative, MAX_DIGITS) : MAX_DIGITS, value);
    *value = (int32_t)(is_negative ? -*value : *value);
    bool is_year = step->field == HL_FIELD_YEAR_OF_ERA || step->field == HL_FIELD_WEEK_YEAR;
    *value = is_year && step->least <= 2 && count == 2 && !is_negative ? full_year(pattern, *value)
                                                                       : *value;
    return count > 0;
}

static bool take_simple_zone(HlString *text, const HlJavaStep *step, HlZoneMention *zone) {
    bool is_valid = step->text.length > 0
                        ? take_offset(text, step, &zone->offset)
                        : hl_take_offset(text, false, 2, 2, &zone->offset) ||
                              take_gmt_offset(text, HL_NAME_SHORT, &zone->offset) ||
                              hl_take_zone_name(text, zone);
    zone->region = NULL;
    return is_valid;
}

static bool take_simple_step(const HlJavaPattern *pattern, const HlJavaStep *step, HlString *text,
                             HlJavaFields *fields) {
    if (step->kind == HL_JAVA_LITERAL) {
        return hl_string_starts_with(*text, step->text) && hl_take_word(text, step->text);
    }
    while (hl_take_byte(text, ' ') || hl_take_byte(text, '\t')) {
    }
    if (step->kind >= HL_JAVA_OFFSET) {
        return take_simple_zone(text, step, &fields->zone);
    }
    int64_t value = 0;
    bool is_valid = step->kind == HL_JAVA_NAME
                        ? hl_take_time_field_name(text, step->field, HL_NAME_FULL, &value) ||
                              hl_take_time_field_name(text, step->field, HL_NAME_SHORT, &value)
                        : take_simple_number(pattern, step, text, &value);
    hl_fields_set(fields, step->field, value);
    return is_valid;
}

bool hl_java_pattern_parse(const HlJavaPattern *pattern, HlString text, const HlTimeZone *zone,
                           HlTime *instant) {
    HlTime local;
    if (pattern->layout && pattern->dialect == HL_JAVA_SMART &&
        hl_time_layout_read(pattern->layout, text, &local)) {
        *instant = hl_zone_mention_to_instant((HlZoneMention){zone}, local);
        return true;
    }
    HlJavaFields fields;
    fields.present = 0;
    fields.zone = (HlZoneMention){zone};
    fields.default_zone = zone;
    fields.has_offset = false;
    if (pattern->dialect == HL_JAVA_SIMPLE_DATE_FORMAT) {
        size_t length = text.length;
        for (size_t i = 0; i < pattern->steps.count; i++) {
            if (!take_simple_step(pattern, &pattern->steps.items[i], &text, &fields)) {
                return false;
            }
        }
        *instant = hl_java_fields_resolve_simply(&fields);
        return text.length < length;
    }
    if (!take_steps(pattern, pattern->steps.items, pattern->steps.count, &text, &fields) ||
        text.length > 0 || !hl_java_fields_resolve(&fields, pattern->dialect, &local)) {
        return false;
    }
    *instant = hl_zone_mention_to_instant(fields.zone, local);
    return true;
}
