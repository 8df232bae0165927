/* The text SerDes other than LazySimpleSerDe's. Each has a file of its own. */
#pragma once

#include "formats/format.h"

extern const HlFormat hl_csv_format;
extern const HlFormat hl_regex_format;
extern const HlFormat hl_json_format;
