/* What a field is in the files that lack it. */
#pragma once

#include "formats/avro/schema.h"

/* Appends the binary encoding of a default, which is JSON. False if it is no value of that type. */
bool hl_avro_encode_default(const HlAvroSchema *schema, const HlJsonValue *value, HlBuffer *out);
