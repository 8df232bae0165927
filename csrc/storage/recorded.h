/* A warehouse as a cluster's tasks see it: through what the driver's statement recorded. */
#pragma once

#include "storage/snapshot.h"

/* From now on, what the metastore answers and what scans list is recorded, or replayed. Null stops
 * that. */
void hl_warehouse_record(HlWarehouse *warehouse, HlRecording *recording);
/* As hl_warehouse_list_data. */
HlStatus hl_warehouse_list_recorded(const HlWarehouse *warehouse, HlArena *arena,
                                    const char *folder, HlFileList *files, HlError *err);

/* Narrows a replayed scan to one of `count` runs of its morsels. */
HlStatus hl_scan_take_share(HlPlanner *planner, HlScan *scan, size_t index, size_t count,
                            HlError *err);
