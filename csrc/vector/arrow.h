/* Vectors to and from Arrow's C data interface. hivelite_arrow.h has the rest of the builder. */
#pragma once

#include "hivelite_arrow.h"
#include "vector/vector.h"

HlStatus hl_arrow_builder_append_batch(HlArrowBuilder *builder, const HlBatch *batch, HlError *err);

HlProperties hl_arrow_metadata(HlArena *arena, const struct ArrowSchema *schema);

/* Reads arrays of one Arrow type as the Hive type that holds all their values. */
typedef struct HlArrowDecoder HlArrowDecoder;

/* What a file's values are, where Arrow's type says only how they are stored. */
typedef struct HlArrowHints {
    size_t packed_timestamp_size; /* Binary values of this size are HL_ARROW_INT96 or _ORC. */
    const HlType *decimal; /* The array's integers, or big-endian bytes, are this type's digits. */
} HlArrowHints;

HlStatus hl_arrow_decoder_new(HlArena *arena, const struct ArrowSchema *schema, HlArrowHints hints,
                              const HlArrowDecoder **decoder, HlError *err);
const HlType *hl_arrow_decoder_type(const HlArrowDecoder *decoder);
/* The selected rows, counted from `start`, as a flat view that borrows from the array. */
HlStatus hl_arrow_decode(const HlArrowDecoder *decoder, const struct ArrowArray *array,
                         size_t start, HlSelection rows, HlArena *arena, HlVector *values,
                         HlError *err);

/* A dictionary of strings can also be kept as one. */
bool hl_arrow_decoder_has_string_entries(const HlArrowDecoder *decoder);
/* Its entries, and then a NULL if some row needs one. Their count is the vector's capacity. */
HlStatus hl_arrow_decode_entries(const HlArrowDecoder *decoder, const struct ArrowArray *array,
                                 HlArena *arena, HlVector *entries, HlError *err);
/* Which of those the selected rows have. */
HlStatus hl_arrow_decode_indices(const HlArrowDecoder *decoder, const struct ArrowArray *array,
                                 size_t start, HlSelection rows, HlArena *arena,
                                 const uint32_t **indices, HlError *err);
