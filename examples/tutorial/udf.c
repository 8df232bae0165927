#include <hivelite_udf.h>

static int lower(HlUdfCall *call, size_t row) {
    HlString text = hl_udf_string(&call->arguments[0], row);
    char *out = hl_udf_new_string(call, call->result, row, text.length);
    if (!out) {
        return HL_UDF_ERROR;
    }
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        out[i] = (char)(byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte);
    }
    return HL_UDF_OK;
}

HL_UDF(lower, .signature = "(text string) -> string", .row = lower, .flags = HL_UDF_DETERMINISTIC);
