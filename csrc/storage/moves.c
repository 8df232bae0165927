#include "storage/moves.h"

typedef struct {
    size_t number;
    const char *origin; /* Null for a move away. */
} Event;

static void note(HlMoves *moves, HlArena *arena, const char *path, const char *origin) {
    Event event = {moves->local.count + moves->remote.count, origin};
    hl_map_put(&moves->latest, arena, hl_string(path), hl_arena_copy(arena, &event, sizeof event));
}

void hl_moves_add(HlMoves *moves, HlArena *arena, const char *from, const char *to) {
    const char *origin = hl_moves_origin(moves, arena, from);
    HL_APPEND(arena,
              hl_path_is_remote(from) || hl_path_is_remote(to) ? &moves->remote : &moves->local,
              {from, to, origin == from ? NULL : origin});
    note(moves, arena, to, origin);
    note(moves, arena, from, NULL);
}

const char *hl_moves_origin(const HlMoves *moves, HlArena *arena, const char *path) {
    const Event *latest = NULL;
    const char *below = NULL;
    for (size_t end = strlen(path); moves->latest.count > 0 && end > 0; end--) {
        const Event *event = path[end] == '/' || path[end] == '\0'
                                 ? hl_map_get(&moves->latest, (HlString){path, end})
                                 : NULL;
        if (event && (!latest || event->number > latest->number)) {
            latest = event;
            below = path + end;
        }
    }
    if (!latest) {
        return path;
    }
    return latest->origin ? hl_arena_printf(arena, "%s%s", latest->origin, below) : NULL;
}

static HlStatus sync_folders(const HlWarehouse *warehouse, HlArena *arena, const HlMoveList *moves,
                             HlError *err) {
    HlMap seen = {0};
    HlNameList folders = {0};
    for (size_t i = 0; warehouse->is_durable && i < 2 * moves->count; i++) {
        const char *folder =
            hl_path_parent(arena, i % 2 ? moves->items[i / 2].from : moves->items[i / 2].to);
        if (!hl_map_get(&seen, hl_string(folder))) {
            hl_map_put(&seen, arena, hl_string(folder), &seen);
            HL_APPEND(arena, &folders, folder);
        }
    }
    return hl_paths_sync(arena, &folders, err);
}

HlStatus hl_moves_identify(HlMoves *moves, HlError *err) {
    for (size_t i = 0; i < moves->local.count; i++) {
        HlMove *move = &moves->local.items[i];
        if (move->origin) {
            HlFileInfo info;
            HL_TRY(hl_link_inspect(move->origin, &info, err));
            move->inode = info.identity.inode;
        }
    }
    return HL_OK;
}

HlStatus hl_moves_make(const HlWarehouse *warehouse, HlArena *arena, HlMoves *moves, HlError *err) {
    HlRemote remote = hl_warehouse_remote(warehouse);
    for (size_t i = 0; i < moves->remote.count; i++) {
        HlMove move = moves->remote.items[i];
        HL_TRY(hl_remote_copy(remote, move.from, move.to, err));
        moves->remote_copied++;
        if (hl_path_is_remote(move.from)) {
            HL_TRY(hl_remote_remove(remote, move.from, err));
        }
    }
    for (size_t i = 0; i < moves->local.count; i++) {
        HL_TRY(hl_path_move(moves->local.items[i].from, moves->local.items[i].to, err));
    }
    return sync_folders(warehouse, arena, &moves->local, err);
}

/* The latest first. A move whose source exists was never made, or has been undone already. Nor was
 * one whose source is yet to arrive, though its destination may hold the file that it would
 * replace. */
HlStatus hl_moves_undo(const HlWarehouse *warehouse, HlArena *arena, const HlMoveList *moves,
                       HlError *err) {
    for (size_t i = moves->count; i-- > 0;) {
        HlMove move = moves->items[i];
        HlFileInfo from;
        HlFileInfo to;
        HL_TRY(hl_link_inspect(move.from, &from, err));
        HL_TRY(hl_link_inspect(move.to, &to, err));
        if (!from.exists && to.exists && (move.inode == 0 || move.inode == to.identity.inode)) {
            HL_TRY(hl_path_move(move.to, move.from, err));
        }
    }
    return sync_folders(warehouse, arena, moves, err);
}

void hl_moves_undo_remote(const HlWarehouse *warehouse, const HlMoves *moves) {
    HlRemote remote = hl_warehouse_remote(warehouse);
    HlError ignored;
    for (size_t i = moves->remote_copied; i-- > 0;) {
        HlMove move = moves->remote.items[i];
        if (!hl_path_is_remote(move.from) ||
            hl_remote_copy(remote, move.to, move.from, &ignored) == HL_OK) {
            (void)hl_remote_remove(remote, move.to, &ignored);
        }
    }
}
