/* hive.query.timeout.seconds. The clock stands still while a result waits to be fetched. */
#pragma once

#include <stdatomic.h>

#include "base/properties.h"

/* All zeros is none. One thread starts and pauses it, and any may check it. */
typedef struct HlDeadline {
    int64_t timeout; /* These are in milliseconds. */
    int64_t spent;
    _Atomic int64_t end; /* Zero while the clock stands still. */
} HlDeadline;

/* Zero if there is none. */
HlStatus hl_timeout_read(const HlProperties *settings, int64_t *milliseconds, HlError *err);

void hl_deadline_resume(HlDeadline *deadline);
void hl_deadline_pause(HlDeadline *deadline);
/* A null one never passes. */
HlStatus hl_deadline_check(const HlDeadline *deadline, HlError *err);
