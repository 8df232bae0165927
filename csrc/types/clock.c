#include "types/clock.h"

#include <time.h>

static const char zone_key[] = "hive.local.time.zone";
static const char time_key[] = "hive.test.currenttimestamp";

HlStatus hl_clock_read(const HlProperties *settings, const HlTimeZone **zone, HlTime *now,
                       HlError *err) {
    HlString id = hl_string_trim(hl_string(hl_properties_get(settings, zone_key, "")));
    *zone = id.length == 0 || hl_string_equals_ignoring_case(id, "local") ? hl_zone_of_process()
                                                                          : hl_zone_find(id);
    if (!*zone) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "%s must be LOCAL, an offset such as GMT+02:00, or a region in the system's "
                       "time zone database such as Europe/Paris, not '%.*s'",
                       zone_key, HL_STRING_ARGS(id));
    }
    const char *fixed = hl_properties_get(settings, time_key, "");
    if (*fixed == '\0') {
        struct timespec clock;
        clock_gettime(CLOCK_REALTIME, &clock);
        *now = (HlTime){.nanoseconds = clock.tv_nsec / 1000000 * 1000000, .seconds = clock.tv_sec};
        return HL_OK;
    }
    if (!hl_parse_timestamp(hl_string(fixed), now)) {
        return hl_fail(err, HL_ERROR_SEMANTIC,
                       "%s must be a timestamp such as 2024-01-05 10:20:30, not '%s'", time_key,
                       fixed);
    }
    *now = hl_zone_to_instant(*zone, *now);
    return HL_OK;
}
