/* The patterns of SHOW ... LIKE. */
#pragma once

#include "base/string.h"

/* Case is ignored. `*` and `%` stand for any run of characters, `_` and `.` for any one, and `|`
 * separates choices. A null pattern matches everything. */
bool hl_name_matches(const char *name, const char *pattern);
