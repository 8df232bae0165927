/* The digits of a positive, finite number as Java 17 finds them. They are the fewest that identify
 * it, except for some huge numbers, powers of two and subnormals: 2E23 is 1.9999999999999998E23. */
#pragma once

#include "types/number.h"

HlDigits hl_java_digits(double value, bool as_float);
