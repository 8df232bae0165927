/* Writing a time by a pattern. Each step returns the end of what it wrote. */
#include "types/hybrid_calendar.h"
#include "types/java_pattern.h"
#include "types/time_scan.h"
#include "types/zone_names.h"

typedef struct {
    HlTimeParts parts;
    const HlTimeZone *zone;
    const HlZonePeriod *period;
} Moment;

HL_INLINE char *write_number(char *out, const HlJavaStep *step, int64_t value) {
    if (step->least == 2 && (uint64_t)value < 100) {
        return hl_write_digits(out, (uint64_t)value, 2);
    }
    if (value < 0) {
        *out++ = '-';
    } else if (step->sign == HL_JAVA_PLUS_IF_WIDE && value >= hl_power_of_ten((int)step->least)) {
        *out++ = '+';
    }
    return hl_write_padded(out, (uint64_t)(value < 0 ? -value : value), step->least);
}

/* The forms are +hh[mm], +hhmm, +hh:mm, +hhmm[ss] and +hh:mm[:ss]. */
static char *write_offset(char *out, const HlJavaStep *step, int32_t offset, bool drops_minutes) {
    size_t form = step->least;
    unsigned size = (unsigned)(offset < 0 ? -offset : offset);
    if (size < (form > 3 ? 1 : 60) && step->text.length > 0) {
        return hl_write_string(out, step->text);
    }
    *out = offset < 0 ? '-' : '+';
    out = hl_write_digits(out + 1, size / 3600, 2);
    HlString separator = {":", form == 3 || form == 5};
    if (form > 1 || (size / 60 % 60 && !drops_minutes)) {
        out = hl_write_digits(hl_write_string(out, separator), size / 60 % 60, 2);
    }
    return form > 3 && size % 60 ? hl_write_digits(hl_write_string(out, separator), size % 60, 2)
                                 : out;
}

/* GMT-08:00, or in short GMT-8. */
static char *write_gmt_offset(char *out, HlNameStyle style, int32_t offset) {
    char text[HL_SCALAR_TEXT_SIZE];
    HlString rest = {text, offset ? hl_format_offset(offset, text) : 0};
    if (offset && style == HL_NAME_SHORT) {
        rest.length -= offset % 3600 ? 0 : strlen(":00");
        if (text[1] == '0') {
            text[1] = text[0];
            rest = hl_string_skip(rest, 1);
        }
    }
    return hl_write_string(hl_write_string(out, HL_LITERAL("GMT")), rest);
}

static char *write_zone_name(char *out, const HlJavaStep *step, const Moment *moment) {
    if (moment->zone->period_count == 1 && !moment->period->abbreviation[0]) {
        return hl_write_string(out, hl_string(moment->zone->id));
    }
    HlString name = hl_zone_name(moment->zone, moment->period, step->style, step->is_generic);
    return name.length > 0 ? hl_write_string(out, name)
                           : write_gmt_offset(out, HL_NAME_FULL, moment->period->offset);
}

static HlString day_period(unsigned second, HlNameStyle style) {
    static const char *const periods[] = {"at night", "in the morning", "in the afternoon",
                                          "in the evening"};
    if (second / 60 == 0) {
        return hl_string(style == HL_NAME_NARROW ? "mi" : "midnight");
    }
    if (second / 60 == 12 * 60) {
        return hl_string(style == HL_NAME_NARROW ? "n" : "noon");
    }
    return hl_string(periods[second >= 21 * 3600 ? 0 : second / 3600 / 6]);
}

static char *write_other(char *out, const HlJavaPattern *pattern, const HlJavaStep *step,
                         const Moment *moment) {
    switch (step->kind) {
    case HL_JAVA_DAY_PERIOD:
        return hl_write_string(out, day_period(moment->parts.second_of_day, step->style));
    case HL_JAVA_OFFSET:
        return write_offset(out, step, moment->period->offset,
                            pattern->dialect == HL_JAVA_SIMPLE_DATE_FORMAT);
    case HL_JAVA_GMT_OFFSET:
        return write_gmt_offset(out, step->style, moment->period->offset);
    case HL_JAVA_ZONE_ID:
        return hl_write_string(out, hl_string(moment->zone->id));
    case HL_JAVA_ZONE_NAME:
        return write_zone_name(out, step, moment);
    default:
        return out;
    }
}

HL_INLINE char *write_step(char *out, const HlJavaPattern *pattern, const HlJavaStep *step,
                           const Moment *moment) {
    if (step->kind == HL_JAVA_LITERAL) {
        if (step->text.length != 1) {
            return hl_write_string(out, step->text);
        }
        *out = step->text.data[0];
        return out + 1;
    }
    int64_t value = hl_time_field(&moment->parts, step->field);
    switch (step->kind) {
    case HL_JAVA_NUMBER:
        return write_number(out, step, value);
    case HL_JAVA_SHORT_YEAR:
        return hl_write_digits(out, (uint64_t)(value < 0 ? -value : value), 2);
    case HL_JAVA_FRACTION:
        return hl_write_fraction(out, value, step->least);
    case HL_JAVA_NAME:
        return hl_write_string(out, hl_time_field_name(step->field, value, step->style));
    default:
        return write_other(out, pattern, step, moment);
    }
}

size_t hl_java_pattern_format(const HlJavaPattern *pattern, HlTime instant, const HlTimeZone *zone,
                              char *out) {
    const HlZonePeriod *period = pattern->is_hybrid ? hl_zone_legacy_period(zone, instant)
                                                    : hl_zone_period(zone, instant);
    HlTime local = {instant.nanoseconds, instant.seconds + period->offset};
    if (pattern->layout && !pattern->is_hybrid &&
        hl_time_layout_write(pattern->layout, local, out)) {
        return pattern->layout->length;
    }
    Moment moment = {hl_time_parts(local), zone, period};
    if (pattern->is_hybrid) {
        moment.parts.date = hl_date_of_days(hl_days_from_hybrid(moment.parts.days));
    }
    char *next = out;
    for (const HlJavaStep *step = pattern->steps.items, *end = step + pattern->steps.count;
         step != end; step++) {
        size_t length = (size_t)(write_step(next, pattern, step, &moment) - next);
        if (HL_UNLIKELY(length < step->padding)) {
            memmove(next + step->padding - length, next, length);
            memset(next, ' ', step->padding - length);
            length = step->padding;
        }
        next += length;
    }
    return (size_t)(next - out);
}
