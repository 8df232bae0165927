/* The fields that a Java pattern has read, and the time that they add up to. */
#pragma once

#include "types/java_pattern.h"
#include "types/zone_names.h"

typedef struct HlJavaFields {
    uint64_t present; /* A bit for each field. */
    int64_t values[HL_FIELD_COUNT];
    HlZoneMention zone;
    const HlTimeZone *default_zone;
    bool has_offset; /* Which then counts for more than a zone's name. */
} HlJavaFields;

HL_INLINE bool hl_fields_have(const HlJavaFields *fields, HlTimeField field) {
    return (fields->present >> field) & 1;
}

HL_INLINE void hl_fields_set(HlJavaFields *fields, HlTimeField field, int64_t value) {
    fields->present |= (uint64_t)1 << field;
    fields->values[field] = value;
}

/* As java.time, to a clock's reading. False if the fields give no date, or disagree. A time of day
 * that they leave open is midnight in the default zone, as in InstantDateTimeFormatter. Uses up the
 * fields. */
bool hl_java_fields_resolve(HlJavaFields *fields, HlJavaDialect dialect, HlTime *local);
/* As a lenient GregorianCalendar, to an instant. Any fields will do. */
HlTime hl_java_fields_resolve_simply(HlJavaFields *fields);
