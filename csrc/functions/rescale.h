/* Rounding a batch of integers or decimals, and giving it another scale, without a division. */
#pragma once

#include "functions/function.h"
#include "types/decimal.h"

/* Stores the first argument, rounded to `places`, as the result's integer or decimal type. False if
 * a value is past 64 bits or does not fit that type: the caller must then go row by row. */
bool hl_call_rescale(HlCall *call, int64_t places, HlRounding mode);
