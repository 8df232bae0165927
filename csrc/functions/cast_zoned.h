/* Conversions between TIMESTAMP WITH LOCAL TIME ZONE and the other times, in the session's zone. */
#pragma once

#include "functions/function.h"

/* The kernel, for a call of one argument. */
HlStatus hl_cast_zoned(HlCall *call);
