/* The import half of hivelite_arrow.h. */
#include "functions/conform.h"
#include "functions/foreign_call.h"
#include "types/zone.h"
#include "vector/arrow.h"

const HlType *hl_udf_arrow_type(HlUdfCall *call, const struct ArrowSchema *schema) {
    const HlForeignCall *foreign = (HlForeignCall *)call;
    const HlArrowDecoder *decoder = NULL;
    return hl_arrow_decoder_new(foreign->arena, schema, (HlArrowHints){0}, &decoder,
                                foreign->err) == HL_OK
               ? hl_arrow_decoder_type(decoder)
               : NULL;
}

static HlStatus set_result(const HlForeignCall *foreign, const HlArrowData *data) {
    HlArena *arena = foreign->arena;
    HlError *err = foreign->err;
    size_t count = foreign->call.row_count;
    if ((size_t)data->array.length != count) {
        return hl_fail(err, HL_ERROR_RUNTIME, "it gave %zu values for %zu rows",
                       (size_t)data->array.length, count);
    }
    HlVector *result = foreign->call.result->engine;
    const HlArrowDecoder *decoder = NULL;
    HlVector given;
    HL_TRY(hl_arrow_decoder_new(arena, &data->schema, (HlArrowHints){0}, &decoder, err));
    HL_TRY(hl_arrow_decode(decoder, &data->array, 0, hl_select_all(count), arena, &given, err));
    hl_bits_intersect(given.validity, result->validity, count);
    HlConformRules rules = {.environment = &(HlEnvironment){.zone = &hl_zone_utc},
                            .is_strict = true};
    HL_TRY(hl_conform(&given, count, result->type, &rules, arena, result, err));
    *foreign->call.result = hl_column_export(result, arena);
    return HL_OK;
}

int hl_udf_set_arrow_result(HlUdfCall *call, HlArrowData *data) {
    const HlForeignCall *foreign = (HlForeignCall *)call;
    HlArrowData *held = hl_arena_copy(foreign->arena, data, sizeof *data);
    *data = (HlArrowData){0};
    hl_arena_defer(foreign->arena, hl_arrow_release, held);
    return set_result(foreign, held) == HL_OK ? HL_UDF_OK : HL_UDF_ERROR;
}
