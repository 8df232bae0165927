/* Time zones, with Java's names and the system's rules. A zone is loaded when it is first named,
 * never changes, lasts as long as the process, and may be used by any thread. */
#pragma once

#include "types/time.h"

enum { HL_MAX_ZONE_OFFSET = 18 * 3600 };

/* The calendar repeats in this time, and so do the rules that follow a zone's last known change. */
#define HL_SECONDS_PER_ERA ((int64_t)146097 * HL_SECONDS_PER_DAY)

/* A stretch of time with one offset. */
typedef struct HlZonePeriod {
    int32_t offset; /* Seconds ahead of UTC. */
    bool is_daylight;
    char abbreviation[7]; /* "PST". Empty where the database has only a number. */
} HlZonePeriod;

struct HlTimeZone {
    const char *id; /* As Java prints it: "US/Pacific", "GMT+08:00", "+05:30", "Z". */
    size_t period_count;
    const HlZonePeriod *periods;
    const int64_t *starts; /* When each period begins. The first always has. */
    const int64_t
        *local_starts;    /* The same, as the later of the two clock readings at that time. */
    int64_t repeats_from; /* From here on, each era is like the one before. */
};

extern const HlTimeZone hl_zone_utc;

/* As ZoneId.of: a region, an offset, or an offset after GMT, UTC or UT. Null if it is none. */
const HlTimeZone *hl_zone_find(HlString id);
/* The same, or one of Java's short names, such as PST. */
const HlTimeZone *hl_zone_find_any(HlString id);
/* UTC if the system names no zone that is known. */
const HlTimeZone *hl_zone_of_process(void);

/* "+05:30", with the seconds if it has any. */
size_t hl_format_offset(int32_t offset, char *out);

HL_INLINE const HlZonePeriod *hl_zone_search(const HlTimeZone *zone, const int64_t *starts,
                                             int64_t seconds) {
    if (HL_UNLIKELY(seconds >= zone->repeats_from)) {
        seconds -= (((seconds - zone->repeats_from) / HL_SECONDS_PER_ERA) + 1) * HL_SECONDS_PER_ERA;
    }
    size_t first = 0;
    for (size_t count = zone->period_count; count > 1; count -= count / 2) {
        first += starts[first + (count / 2)] <= seconds ? count / 2 : 0;
    }
    return &zone->periods[first];
}

HL_INLINE const HlZonePeriod *hl_zone_period(const HlTimeZone *zone, HlTime instant) {
    return hl_zone_search(zone, zone->starts, instant.seconds);
}

/* What the zone's clocks read at an instant. */
HL_INLINE HlTime hl_zone_to_local(const HlTimeZone *zone, HlTime instant) {
    instant.seconds += hl_zone_period(zone, instant)->offset;
    return instant;
}

/* As in Java, a reading that a change of offset skips or repeats takes the offset before it. */
HL_INLINE HlTime hl_zone_to_instant(const HlTimeZone *zone, HlTime local) {
    local.seconds -= hl_zone_search(zone, zone->local_starts, local.seconds)->offset;
    return local;
}

/* The same by java.util.TimeZone, which has today's standard time for all times before 1900, and
 * takes the later of two equal readings. */
const HlZonePeriod *hl_zone_legacy_period(const HlTimeZone *zone, HlTime instant);
HlTime hl_zone_to_legacy_instant(const HlTimeZone *zone, HlTime local);

/* For zone.c: fills in all but the id from a TZif file. False if the file is malformed. */
bool hl_zone_parse_file(HlArena *arena, HlString file, HlTimeZone *zone);
