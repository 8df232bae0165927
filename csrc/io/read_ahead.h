/* Reading a source on a thread of its own, so that its work overlaps with the reader's. */
#pragma once

#include "io/byte_stream.h"

/* `source` must use neither an arena nor the host, and must last until `arena` is freed. */
HlByteSource hl_read_ahead(HlArena *arena, HlByteSource source);
