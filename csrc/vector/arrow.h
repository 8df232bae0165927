/* Vectors to and from Arrow's C data interface. hivelite_arrow.h has the rest of the builder. */
#pragma once

#include "hivelite_arrow.h"
#include "vector/vector.h"

HlStatus hl_arrow_builder_append_batch(HlArrowBuilder *builder, const HlBatch *batch, HlError *err);

/* Reads arrays of one Arrow type as the Hive type that holds all their values. */
typedef struct HlArrowDecoder HlArrowDecoder;

/* With `has_int96`, binary values of 12 bytes are Parquet's timestamps. */
HlStatus hl_arrow_decoder_new(HlArena *arena, const struct ArrowSchema *schema, bool has_int96,
                              const HlArrowDecoder **decoder, HlError *err);
const HlType *hl_arrow_decoder_type(const HlArrowDecoder *decoder);
/* The selected rows, counted from `start`, as a flat view that borrows from the array. */
HlStatus hl_arrow_decode(const HlArrowDecoder *decoder, const struct ArrowArray *array,
                         size_t start, HlSelection rows, HlArena *arena, HlVector *values,
                         HlError *err);
