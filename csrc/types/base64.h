/* Base64, which is how BINARY values stand in text. */
#pragma once

#include "base/buffer.h"

void hl_base64_encode(HlString bytes, HlBuffer *out);
/* False, with nothing appended, unless all of `text` is base64. Its padding may be left off. */
bool hl_base64_decode(HlString text, HlBuffer *out);
/* As Commons Codec: reads the URL alphabet too, skips other characters, and stops at padding. */
void hl_base64_decode_leniently(HlString text, HlBuffer *out);
