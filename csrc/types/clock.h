/* Where and when a statement runs. */
#pragma once

#include "base/properties.h"
#include "types/zone.h"

/* Reads hive.local.time.zone, and the time to the millisecond unless hive.test.currenttimestamp
 * fixes it. Fails, naming the setting, if one has a value that it cannot have. */
HlStatus hl_clock_read(const HlProperties *settings, const HlTimeZone **zone, HlTime *now,
                       HlError *err);
