/* Keys that no other row of the warehouse has, laid out as GenericUDFSurrogateKey's: the number of
 * the write, that of the task, and that of the row. One task does all of a write here. */
#include "catalog/catalog.h"
#include "functions/row.h"

enum { KEY_BITS = 64, DEFAULT_WRITE_BITS = 24, DEFAULT_TASK_BITS = 16 };

typedef struct {
    uint64_t first;
    uint64_t count;
} Keys;

static int64_t bits_or(const HlBinding *binding, size_t argument, int64_t fallback) {
    HlCell bits;
    return hl_binding_constant(binding, argument, &bits) ? hl_cell_integer(bits) : fallback;
}

static HlStatus bind_key(HlBinding *binding, HlError *err) {
    int64_t write_bits = bits_or(binding, 0, DEFAULT_WRITE_BITS);
    int64_t task_bits = bits_or(binding, 1, DEFAULT_TASK_BITS);
    if (write_bits < 1 || task_bits < 1 || write_bits + task_bits >= KEY_BITS) {
        return hl_binding_fail(binding, err, "the bits must be positive, and at most 63 together");
    }
    if (!binding->environment->catalog) {
        return hl_binding_fail(binding, err, "it can run only where the warehouse is open");
    }
    int64_t write = 0;
    HL_TRY(hl_catalog_draw_write_number(binding->environment->catalog, &write, err));
    if (write >> write_bits) {
        return hl_binding_fail(
            binding, err, "the warehouse has had more writes than fit in %d bits", (int)write_bits);
    }
    Keys keys = {.count = 1ULL << (KEY_BITS - write_bits)};
    keys.first = (uint64_t)write * keys.count;
    binding->data = hl_arena_copy(binding->arena, &keys, sizeof keys);
    return HL_OK;
}

static HlStatus key_row(HlRow *row) {
    const Keys *keys = row->call->binding->data;
    uint64_t *used = row->call->state;
    return *used < keys->count ? hl_return_integer(row, (int64_t)(keys->first + (*used)++))
                               : hl_call_fail(row->call, "the rows have used up their bits");
}

static HlStatus key_batch(HlCall *call) { return hl_each_row(call, key_row); }

const HlFunction hl_surrogate_key_functions[] = {
    {
        .signature = "surrogate_key() -> bigint",
        .flags = HL_FUNCTION_VOLATILE | HL_FUNCTION_CALLING_THREAD,
        .bind = bind_key,
        .run = key_batch,
        .state_size = sizeof(uint64_t),
        .summary = "A number that it has given to no other row in this warehouse.",
        .example =
            {"count(DISTINCT k) FROM (SELECT surrogate_key() k FROM (VALUES (7), (7)) t(x)) u",
             "2"},
    },
    {
        .signature = "surrogate_key(write_bits const int, task_bits const int) -> bigint",
        .flags = HL_FUNCTION_VOLATILE | HL_FUNCTION_CALLING_THREAD,
        .bind = bind_key,
        .run = key_batch,
        .state_size = sizeof(uint64_t),
    },
    {0},
};
