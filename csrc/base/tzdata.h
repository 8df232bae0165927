/* The system's time zone database: the folder $TZDIR, or /usr/share/zoneinfo. */
#pragma once

#include "base/string.h"

enum { HL_MAX_ZONE_NAME = 48 };

/* The TZif file for a name such as Europe/Paris. Empty if there is none; no name leads elsewhere.
 */
HlString hl_tzdata_read(HlArena *arena, HlString name);
/* The name of the process's zone: $TZ, or what /etc/localtime leads to. It may be unknown. */
HlString hl_tzdata_process_zone(void);
