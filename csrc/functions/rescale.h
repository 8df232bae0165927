/* Rounding a whole batch of numbers to one number of places. */
#pragma once

#include "functions/function.h"
#include "types/decimal.h"

/* Stores the first argument, rounded, in the result's numeric type. False if a value is unusual, as
 * one is that takes over 64 bits: the caller must then go row by row. */
bool hl_call_rescale(HlCall *call, int64_t places, HlRounding mode);
