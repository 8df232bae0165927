#include "functions/row.h"
#include "vector/hash_code.h"

static HlStatus hash_batch(HlCall *call) {
    const HlHashVersion *version = call->binding->data;
    int32_t *codes = hl_arena_allocate(call->arena, call->row_count * sizeof *codes);
    hl_hash_codes(call->arguments, call->argument_count, call->row_count, *version, codes);
    for (size_t i = 0; i < call->row_count; i++) {
        call->result->integers[i] = codes[i];
    }
    return HL_OK;
}

const HlFunction hl_hash_functions[] = {
    {
        .signature = "hash(values any...) -> int",
        .flags = HL_FUNCTION_SEES_NULLS,
        .run = hash_batch,
        .data = &(const HlHashVersion){HL_HASH_JAVA},
        .summary = "Java's hash code of the values, which places rows under bucketing version 1.",
        .example = {"hash('ab', 2)", "96257"},
    },
    {
        .signature = "murmur_hash(values any...) -> int",
        .flags = HL_FUNCTION_SEES_NULLS,
        .run = hash_batch,
        .data = &(const HlHashVersion){HL_HASH_MURMUR},
        .summary = "The Murmur3 hash of the values, which places rows under bucketing version 2.",
        .example = {"murmur_hash(1)", "1321152925"},
    },
    {0},
};
