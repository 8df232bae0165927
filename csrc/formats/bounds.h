/* What a scan's conditions say of each column's values, so that a reader can pass over the row
 * groups whose statistics lie outside. The conditions still run on the rest. */
#pragma once

#include "formats/format.h"

/* A tree of {"all": [...]} and {"any": [...]}, whose leaves are [column, kind, low, high], or null
 * for a condition that says nothing. The ends are inclusive, and text or null. */
void hl_bounds_write_json(const HlFileSchema *schema, HlBuffer *out);
