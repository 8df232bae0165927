/* approx_distinct: the values' hashes themselves while they are few, and then a HyperLogLog. It has
 * as many registers as Hive's, and so the same error, but not the same hash. */
#include <math.h>

#include "base/hash.h"
#include "functions/pile.h"
#include "functions/row.h"
#include "vector/compare.h"

enum {
    INDEX_BITS = 12,
    REGISTER_COUNT = 1 << INDEX_BITS,
    MAX_EXACT_COUNT = 768,
    MAX_RUN = 65 - INDEX_BITS
};

typedef struct {
    HlPileSet hashes;
    uint8_t *registers; /* Each has the longest run of leading zeros seen, plus one. */
} Sketch;

HL_INLINE void note_hash(uint8_t *registers, uint64_t hash) {
    uint8_t *longest = &registers[hash % REGISTER_COUNT];
    *longest = (uint8_t)hl_max(*longest, (size_t)__builtin_clzll(hash | (REGISTER_COUNT - 1)) + 1);
}

static HlStatus make_registers(Sketch *sketch, const HlCall *call) {
    if (sketch->registers) {
        return HL_OK;
    }
    uint8_t *registers = hl_arena_try_allocate(call->lasting, REGISTER_COUNT, call->err);
    if (!registers) {
        return HL_FAILED;
    }
    sketch->registers = memset(registers, 0, REGISTER_COUNT);
    for (size_t i = 0; i < sketch->hashes.count; i++) {
        note_hash(registers, ((const uint64_t *)sketch->hashes.keys.data)[i]);
    }
    return HL_OK;
}

HL_INLINE HlStatus add_hash(Sketch *sketch, uint64_t hash, const HlCall *call) {
    if (sketch->registers) {
        note_hash(sketch->registers, hash);
        return HL_OK;
    }
    size_t offset = 0;
    HL_TRY(hl_pile_set_add(&sketch->hashes, (HlString){(const char *)&hash, sizeof hash}, call,
                           &offset));
    return sketch->hashes.count > MAX_EXACT_COUNT ? make_registers(sketch, call) : HL_OK;
}

/* One round of mixing serves a hash table, but leaves consecutive integers too evenly spread. */
static HlStatus update_row(HlRow *row) {
    return add_hash(hl_group_state(row),
                    hl_hash_combine(0, hl_hash_combine(0, hl_cell_hash(hl_arg(row, 0)))),
                    row->call);
}

static HlStatus add_sketch(Sketch *sketch, const Sketch *other, const HlCall *call) {
    if (other->registers) {
        HL_TRY(make_registers(sketch, call));
        for (size_t i = 0; i < REGISTER_COUNT; i++) {
            sketch->registers[i] = (uint8_t)hl_max(sketch->registers[i], other->registers[i]);
        }
        return HL_OK;
    }
    for (size_t i = 0; i < other->hashes.count; i++) {
        HL_TRY(
            add_hash(sketch, hl_load_word(other->hashes.keys.data + (i * sizeof(uint64_t))), call));
    }
    return HL_OK;
}

static HlStatus merge_row(HlRow *row) {
    return add_sketch(hl_group_state(row), hl_other_state(row), row->call);
}

/* A byte that says which form it has, and then the registers or the hashes. */
static HlStatus save_row(HlRow *row) {
    const Sketch *sketch = hl_group_state(row);
    HlBuffer *buffer = hl_row_buffer(row);
    hl_buffer_append_byte(buffer, (char)(sketch->registers != NULL));
    if (sketch->registers) {
        hl_buffer_append(buffer, sketch->registers, REGISTER_COUNT);
    } else {
        hl_buffer_append(buffer, sketch->hashes.keys.data, sketch->hashes.keys.size);
    }
    return hl_return_buffer(row);
}

static HlStatus restore_row(HlRow *row) {
    HlString saved = hl_arg_string(row, 0);
    HlString rest = hl_string_skip(saved, 1);
    Sketch other = {.hashes = {{(char *)rest.data}, rest.length / sizeof(uint64_t)},
                    .registers = saved.data[0] ? (uint8_t *)rest.data : NULL};
    return add_sketch(hl_group_state(row), &other, row->call);
}

/* Ertl's estimator, which weighs the empty registers so that small counts need no correction. */
static double estimate(const uint8_t *registers) {
    double sum = 0;
    double empty_share = 0;
    for (size_t i = 0; i < REGISTER_COUNT; i++) {
        sum += registers[i] ? 1 / (double)(1ULL << registers[i]) : 0;
        empty_share += registers[i] ? 0 : 1.0 / REGISTER_COUNT;
    }
    double weight = empty_share;
    for (int power = 0; power < MAX_RUN; power++) {
        empty_share *= empty_share;
        weight += ldexp(empty_share, power);
    }
    return (double)REGISTER_COUNT * REGISTER_COUNT /
           (2 * M_LN2 * (sum + (REGISTER_COUNT * weight)));
}

static HlStatus finish_row(HlRow *row) {
    const Sketch *sketch = hl_group_state(row);
    return hl_return_integer(row, sketch->registers ? llround(estimate(sketch->registers))
                                                    : (int64_t)sketch->hashes.count);
}

static HlStatus update_batch(HlCall *call) { return hl_each_row(call, update_row); }
static HlStatus merge_batch(HlCall *call) { return hl_each_row(call, merge_row); }
static HlStatus finish_batch(HlCall *call) { return hl_each_row(call, finish_row); }
static HlStatus save_batch(HlCall *call) { return hl_each_row(call, save_row); }
static HlStatus restore_batch(HlCall *call) { return hl_each_row(call, restore_row); }

static const HlAggregateDef of_sketch = {sizeof(Sketch),     update_batch,
                                         merge_batch,        finish_batch,
                                         .save = save_batch, .restore = restore_batch};

const HlFunction hl_approx_distinct_functions[] = {
    {
        .signature = "approx_distinct(value primitive) -> bigint",
        .aggregate = &of_sketch,
        .summary =
            "The number of distinct values: exact up to 768, and beyond that mostly within 3%.",
        .example = {"approx_distinct(x) FROM (VALUES (1), (2), (1)) t(x)", "2"},
    },
    {
        .signature = "approx_distinct(value struct) -> bigint",
        .aggregate = &of_sketch,
    },
    {0},
};
