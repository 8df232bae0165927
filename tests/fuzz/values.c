/* The parsers of dates, numbers, and the patterns and paths that functions take. */
#include "session.h"

static const char *const calls[] = {
    "cast($1 AS date), cast($1 AS timestamp), cast($1 AS timestamp with local time zone)",
    "cast($1 AS bigint), cast($1 AS double), cast($1 AS decimal(9, 2)), cast($1 AS decimal(38, 9))",
    "cast($1 AS timestamp FORMAT $2)",
    "cast(cast($1 AS timestamp) AS string FORMAT $2)",
    "interval($1) day to second",
    "interval($1) year to month",
    "date_format($1, $2)",
    "unix_timestamp($1, $2)",
    "from_unixtime(cast($1 AS bigint), $2)",
    "from_utc_timestamp($1, $2), to_utc_timestamp($1, $2)",
    "add_months($1, cast($2 AS int), $3)",
    "months_between($1, $2)",
    "next_day($1, $2)",
    "trunc($1, $2)",
    "conv($1, cast($2 AS int), cast($3 AS int))",
    "format_number(cast($1 AS double), $2)",
    "format_number(cast($1 AS decimal(38, 9)), $2)",
    "printf($1, cast($2 AS bigint), cast($3 AS double), $2, cast($3 AS decimal(20, 5)))",
    "printf($1, cast($2 AS double), cast($3 AS timestamp))",
    "get_json_object($1, $2)",
    "json_tuple($1, $2, $3)",
    "parse_url($1, $2), parse_url($1, $2, $3)",
    "unbase64($1)",
    "decode(cast($1 AS binary), $2), encode($1, $2)",
    NULL,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_call(calls, (HlString){(const char *)data, size});
}
