/* What people call zones, in English, and zones in the text of a time. */
#pragma once

#include "types/calendar.h"
#include "types/zone.h"

/* "PDT" or "Pacific Daylight Time"; a generic name is "PT" or "Pacific Time". May be empty. */
HlString hl_zone_name(const HlTimeZone *zone, const HlZonePeriod *period, HlNameStyle style,
                      bool is_generic);

/* A region, or with none an offset. */
typedef struct HlZoneMention {
    const HlTimeZone *region;
    int32_t offset;
} HlZoneMention;

HL_INLINE HlTime hl_zone_mention_to_instant(HlZoneMention mention, HlTime local) {
    return mention.region ? hl_zone_to_instant(mention.region, local)
                          : (HlTime){local.nanoseconds, local.seconds - mention.offset};
}

/* These take what they read off the front of the text. */

/* +hh, then minutes and seconds, each after a colon or not, for as many parts as are allowed. */
bool hl_take_offset(HlString *text, bool has_colons, size_t least_parts, size_t most_parts,
                    int32_t *offset);
/* Z, +08:00, GMT+08:00 or Europe/Paris. */
bool hl_take_zone_id(HlString *text, HlZoneMention *mention);
/* PDT or Pacific Daylight Time. Gives both its region and the offset that it stands for. */
bool hl_take_zone_name(HlString *text, HlZoneMention *mention);
