/* The two locks of a warehouse, the record of a commit in progress, and clearing up after one.
 *
 * The commit lock is shared while a statement lists files, and exclusive while one moves them.
 * The activity lock is shared by every statement that has files listed or staged, so whoever gets
 * it exclusively knows that all in the work folder is left over. */
#pragma once

#include "storage/moves.h"

#define HL_WORK_FOLDER "work"
#define HL_TRASH_FOLDER "trash"

/* Their counterparts beside a table that is on another file system. */
#define HL_DISTANT_WORK_PREFIX ".hivelite-work-"
#define HL_DISTANT_TRASH_FOLDER ".hivelite-trash"
#define HL_DISTANT_WORK_LINK "distant"

/* Both are held until the arena is freed. The commit lock first undoes a commit that was cut off.
 */
HlStatus hl_lock_commits(HlWarehouse *warehouse, HlArena *arena, bool exclusive, HlError *err);
HlStatus hl_lock_activity(HlWarehouse *warehouse, HlArena *arena, HlError *err);

/* Numbers the catalog's next commit, and records the moves that it is about to make. */
HlStatus hl_intent_write(HlWarehouse *warehouse, HlArena *arena, const HlMoveList *moves,
                         HlError *err);
/* Undoes the recorded moves unless the catalog has their commit, and then forgets them. */
HlStatus hl_intent_settle(HlWarehouse *warehouse, HlArena *arena, HlError *err);

/* Removes one entry of the work folder, which may hold a link to a folder on another file system.
 */
HlStatus hl_work_remove(HlArena *arena, const char *path, HlError *err);
/* Empties the work folder if no statement is active. What it cannot remove waits for the next. */
void hl_recovery_sweep(HlWarehouse *warehouse);
