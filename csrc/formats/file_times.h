/* From the dates and timestamps that a file holds to those that its writer meant. */
#pragma once

#include "types/zone.h"
#include "vector/vector.h"

typedef struct HlFileTimes {
    const HlTimeZone
        *zone;             /* Timestamps are instants, to be read on this zone's clocks. Or null. */
    bool has_legacy_zone;  /* java.util.TimeZone's rules, which know no local mean time. */
    bool has_hybrid_dates; /* See types/hybrid_calendar.h. */
    bool has_hybrid_timestamps;
    bool has_orc_timestamps; /* They are still as hl_time_from_orc takes them. */
} HlFileTimes;

/* An empty `id` stands for the session's zone. */
HlStatus hl_file_times_set_zone(HlFileTimes *times, const char *id, const HlTimeZone *of_session,
                                HlError *err);

/* Rewrites a flat vector, at any depth. Its buffers must be its own, as Arrow's decoder leaves
 * them. */
void hl_file_times_apply(const HlFileTimes *times, HlVector *values, size_t count);
