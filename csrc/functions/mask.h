#pragma once

#include "functions/function.h"

/* For `bind`: only the first argument is evaluated, and the result is the widest of its kind. */
void hl_bind_masked_type(HlBinding *binding);
