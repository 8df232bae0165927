/* The columns, format and buckets that some files were written with, for the files of this folder.
 * A stored layout never changes: ALTER TABLE makes another, and old partitions keep theirs. */
#pragma once

#include "catalog/table.h"

/* The number of the table's layout that equals `layout`, which is added if there is none. */
HlStatus hl_layout_store(HlStore *store, HlArena *arena, int64_t table_id,
                         const HlTableLayout *layout, int64_t *number, HlError *err);
HlStatus hl_layout_read(HlStore *store, HlArena *arena, int64_t table_id, int64_t number,
                        HlTableLayout *layout, HlError *err);
