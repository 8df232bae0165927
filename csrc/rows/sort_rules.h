#pragma once

#include "rows/record.h"
#include "rows/sort_key.h"

typedef struct HlSortRules {
    const HlRecordLayout *layout;
    const HlOrder *orders;  /* One for each key column. */
    size_t group_key_count; /* The rows that agree in so many of the first keys are a group. */
    /* Unless this is NONE, only the rows that it numbers up to `limit` in a group are wanted. */
    HlRanking ranking;
    size_t limit;
} HlSortRules;
