#include "base/deadline.h"

#include <stdlib.h>

#include "base/thread.h"

#define TIMEOUT_SETTING "hive.query.timeout.seconds"

HlStatus hl_timeout_read(const HlProperties *settings, int64_t *milliseconds, HlError *err) {
    /* HiveConf.unitFor's spellings. A name may have more letters after it: "seconds". */
    static const struct {
        const char *symbol;
        const char *name;
        int64_t milliseconds;
    } units[] = {
        {"", "sec", 1000},   {"s", "sec", 1000},     {"ms", "msec", 1},
        {"m", "min", 60000}, {"h", "hour", 3600000}, {"d", "day", 86400000},
    };
    const char *text = hl_properties_get(settings, TIMEOUT_SETTING, "0");
    char *rest = NULL;
    int64_t count = strtoll(text, &rest, 10);
    HlString unit = hl_string_trim(hl_string(rest));
    for (size_t i = 0; rest > text && i < HL_COUNT_OF(units); i++) {
        HlString stem = hl_string_slice(unit, 0, hl_min(unit.length, strlen(units[i].name)));
        if (hl_string_equals_ignoring_case(unit, units[i].symbol) ||
            hl_string_equals_ignoring_case(stem, units[i].name)) {
            *milliseconds = count > 0 && count <= INT32_MAX ? count * units[i].milliseconds : 0;
            return HL_OK;
        }
    }
    return hl_fail(err, HL_ERROR_SEMANTIC,
                   TIMEOUT_SETTING " must be a time such as 30, 500ms or 5min, not '%s'", text);
}

void hl_deadline_resume(HlDeadline *deadline) {
    if (deadline->timeout > 0) {
        deadline->end = hl_monotonic_milliseconds() + deadline->timeout - deadline->spent;
    }
}

void hl_deadline_pause(HlDeadline *deadline) {
    if (deadline->end != 0) {
        deadline->spent = hl_monotonic_milliseconds() + deadline->timeout - deadline->end;
        deadline->end = 0;
    }
}

HlStatus hl_deadline_check(const HlDeadline *deadline, HlError *err) {
    int64_t end = deadline ? deadline->end : 0;
    if (end == 0 || hl_monotonic_milliseconds() < end) {
        return HL_OK;
    }
    bool is_whole = deadline->timeout % 1000 == 0;
    return hl_fail(err, HL_ERROR_CANCELLED,
                   "Query timed out after %lld %s, as " TIMEOUT_SETTING " asks",
                   (long long)deadline->timeout / (is_whole ? 1000 : 1),
                   is_whole ? "seconds" : "milliseconds");
}
