#include <hivelite_udf.h>

/* FNV-1a, a byte at a time: the hash that most people would write first. */
static int fnv(HlUdfCall *call, size_t row) {
    HlString text = hl_udf_string(&call->arguments[0], row);
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < text.length; i++) {
        hash = (hash ^ (unsigned char)text.data[i]) * 16777619U;
    }
    return hl_udf_set_integer(call->result, row, hash);
}

HL_UDF(fnv, .signature = "(text string) -> bigint", .row = fnv, .flags = HL_UDF_DETERMINISTIC);
