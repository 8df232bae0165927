/* Vectors to and from Arrow's C data interface. hivelite_arrow.h has the rest of the builder. */
#pragma once

#include "hivelite_arrow.h"
#include "vector/vector.h"

HlStatus hl_arrow_builder_append_batch(HlArrowBuilder *builder, const HlBatch *batch, HlError *err);

HlProperties hl_arrow_metadata(HlArena *arena, const struct ArrowSchema *schema);

/* Reads arrays of one Arrow type as the Hive type that holds all their values. */
typedef struct HlArrowDecoder HlArrowDecoder;

/* Binary values of `packed_timestamp_size`, unless it is zero, are HL_ARROW_INT96 or _ORC. */
HlStatus hl_arrow_decoder_new(HlArena *arena, const struct ArrowSchema *schema,
                              size_t packed_timestamp_size, const HlArrowDecoder **decoder,
                              HlError *err);
const HlType *hl_arrow_decoder_type(const HlArrowDecoder *decoder);
/* The selected rows, counted from `start`, as a flat view that borrows from the array. */
HlStatus hl_arrow_decode(const HlArrowDecoder *decoder, const struct ArrowArray *array,
                         size_t start, HlSelection rows, HlArena *arena, HlVector *values,
                         HlError *err);
