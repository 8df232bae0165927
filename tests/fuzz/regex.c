/* The translator of Java's regular expressions, and LIKE. */
#include "session.h"

static const char *const calls[] = {
    "rlike($1, $2)",
    "regexp_extract($1, $2, 1)",
    "regexp_replace($1, $2, $3)",
    "split($1, $2)",
    "str_to_map($1, $2, $3)",
    "like($1, $2)",
    NULL,
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    return fuzz_call(calls, (HlString){(const char *)data, size});
}
