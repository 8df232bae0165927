/* From Avro's binary encoding to vectors. */
#pragma once

#include "formats/avro/schema.h"
#include "formats/avro/wire.h"
#include "vector/vector.h"

/* Sets the schema's types to those in which its values are decoded, for a reader that wants
 * `wanted` of them. A field that is not wanted becomes VOID, and is passed over. */
void hl_avro_plan(HlAvroSchema *schema, const HlType *wanted, HlArena *arena);

/* Decodes `count` values as a vector of the schema's type, which borrows from the input. The caller
 * must then see whether that is damaged. */
HlStatus hl_avro_decode(const HlAvroSchema *schema, HlInput *input, size_t count, HlArena *arena,
                        HlVector *values, HlError *err);
