/* collect_list and collect_set. Neither has `merge`, which is what keeps the values in the order
 * first seen however many threads read them. */
#include "functions/pile.h"
#include "functions/row.h"
#include "rows/packed.h"

/* Both keep packed values in an HlPileSet, though a list never looks for one there. Values of eight
 * bytes are kept just as a vector has them. */

HL_INLINE bool are_words(const HlType *type) {
    return type->layout == HL_LAYOUT_INT64 || type->layout == HL_LAYOUT_DOUBLE;
}

HL_INLINE HlStatus pack_argument(HlRow *row, HlString *packed) {
    if (are_words(hl_arg_type(row, 0))) {
        *packed = (HlString){(const char *)&row->call->arguments[0].integers[row->index],
                             sizeof(int64_t)};
        return HL_OK;
    }
    HlBuffer *buffer = hl_row_buffer(row);
    hl_cell_pack(hl_arg(row, 0), false, buffer);
    return hl_buffer_finish(buffer, packed, row->call->err);
}

static HlStatus append_row(HlRow *row) {
    HlPileSet *values = hl_group_state(row);
    HlString packed;
    HL_TRY(pack_argument(row, &packed));
    values->count++;
    return hl_pile_append(&values->keys, packed.data, packed.length, row->call);
}

static HlStatus add_if_new_row(HlRow *row) {
    HlString packed;
    size_t offset = 0;
    HL_TRY(pack_argument(row, &packed));
    return hl_pile_set_add(hl_group_state(row), packed, row->call, &offset);
}

static HlStatus prefetch_row(HlRow *row) {
    HlString packed;
    HL_TRY(pack_argument(row, &packed));
    hl_pile_set_prefetch(hl_group_state(row), packed);
    return HL_OK;
}

static HlStatus finish_row(HlRow *row) {
    const HlPileSet *values = hl_group_state(row);
    const char *cursor = values->keys.data;
    size_t first = 0;
    HL_TRY(hl_return_list(row, values->count, &first));
    if (values->count > 0 && are_words(hl_result_type(row)->children[0])) {
        memcpy(&row->call->result->children[0].integers[first], cursor, values->keys.size);
        return HL_OK;
    }
    for (size_t i = 0; i < values->count; i++) {
        HL_TRY(hl_vector_unpack(&row->call->result->children[0], first + i, &cursor,
                                row->call->arena, row->call->err));
    }
    return HL_OK;
}

static HlStatus append_batch(HlCall *call) { return hl_each_row(call, append_row); }

static HlStatus add_if_new_batch(HlCall *call) {
    enum { CACHED_SIZE = 8 << 20 };
    HL_TRY(hl_arena_size(call->lasting) > CACHED_SIZE ? hl_each_row(call, prefetch_row) : HL_OK);
    return hl_each_row(call, add_if_new_row);
}

static HlStatus finish_batch(HlCall *call) { return hl_each_row(call, finish_row); }

static HlStatus bind_collect(HlBinding *binding, HlError *err) {
    return binding->argument_types[0]->kind == HL_UNION
               ? hl_binding_refuse(binding, 0, "of a primitive, array, map or struct type", err)
               : HL_OK;
}

const HlFunction hl_collect_functions[] = {
    {
        .signature = "collect_list(value T) -> array<T>",
        .bind = bind_collect,
        .aggregate =
            &(const HlAggregateDef){sizeof(HlPileSet), append_batch, .finish = finish_batch},
        .summary = "The values that are not NULL, in the order of their rows.",
        .example = {"collect_list(x) FROM (VALUES (3), (NULL), (1), (3)) t(x)", "[3,1,3]"},
    },
    {
        .signature = "collect_set(value T) -> array<T>",
        .bind = bind_collect,
        .aggregate =
            &(const HlAggregateDef){sizeof(HlPileSet), add_if_new_batch, .finish = finish_batch},
        .summary = "The distinct values that are not NULL, in the order first seen.",
        .example = {"collect_set(x) FROM (VALUES (3), (NULL), (1), (3)) t(x)", "[3,1]"},
    },
    {0},
};
