/* The renames that make up a commit. */
#pragma once

#include "base/map.h"
#include "storage/warehouse.h"

typedef struct HlMove {
    const char *from;
    const char *to;
    /* Set only if an earlier move brings the thing to `from`: where it starts, and its inode. */
    const char *origin;
    uint64_t inode;
} HlMove;

typedef HL_LIST(HlMove) HlMoveList;

/* All zeros is none. */
typedef struct HlMoves {
    HlMoveList local;
    HlMoveList remote; /* Copies, each followed by the removal of a source that is remote. */
    size_t remote_copied;
    HlMap latest; /* For each path, the last move from it or to it. */
} HlMoves;

void hl_moves_add(HlMoves *moves, HlArena *arena, const char *from, const char *to);
/* Where the thing that the moves would leave at `path` is now. Null if they would leave nothing. */
const char *hl_moves_origin(const HlMoves *moves, HlArena *arena, const char *path);

/* Finds the inodes that undoing them needs. Call it before any is made. */
HlStatus hl_moves_identify(HlMoves *moves, HlError *err);
/* In order, and durably. */
HlStatus hl_moves_make(const HlWarehouse *warehouse, HlArena *arena, HlMoves *moves, HlError *err);
/* Undoes those that were made. It may be cut off and run again. */
HlStatus hl_moves_undo(const HlWarehouse *warehouse, HlArena *arena, const HlMoveList *moves,
                       HlError *err);
/* As far as the store allows. What cannot be put back stays where it was copied to. */
void hl_moves_undo_remote(const HlWarehouse *warehouse, const HlMoves *moves);
