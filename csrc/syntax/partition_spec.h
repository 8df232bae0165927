/* PARTITION (day = '2024-01-05', hour) */
#pragma once

#include "syntax/parser.h"

typedef struct HlAstPartitionValue {
    const char *column;
    const char *comparison; /* "=", unless DROP PARTITION gives another. */
    HlAstExpression *value; /* A literal; null if the column stands alone. */
    HlSpan span;
} HlAstPartitionValue;

typedef HL_LIST(HlAstPartitionValue) HlAstPartitionSpec;

/* Both give an empty list unless PARTITION is next. Only a filter may have <, != and the like. */
HlAstPartitionSpec hl_parse_partition_spec(HlParser *parser);
HlAstPartitionSpec hl_parse_partition_filter(HlParser *parser);
