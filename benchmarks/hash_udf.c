#include <hivelite_udf.h>

/* FNV-1a, a byte at a time: the hash that most people would write first. */
static uint32_t hash_of(const char *text, size_t length) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ (unsigned char)text[i]) * 16777619U;
    }
    return hash;
}

static int fnv(HlUdfCall *call, size_t row) {
    HlString text = hl_udf_string(&call->arguments[0], row);
    return hl_udf_set_integer(call->result, row, hash_of(text.data, text.length));
}

HL_UDF(fnv, .signature = "(text string) -> bigint", .row = fnv, .flags = HL_UDF_DETERMINISTIC);

/* For the peers. */
void fnv_of_arrow_strings(const char *data, const int64_t *offsets, size_t count, int64_t *hashes);
void fnv_of_arrow_strings(const char *data, const int64_t *offsets, size_t count, int64_t *hashes) {
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_of(data + offsets[i], (size_t)(offsets[i + 1] - offsets[i]));
    }
}
