#include "storage/recovery.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/buffer.h"
#include "types/number.h"

/* The intent is a commit's number, then each move's two locations and its inode, all with a NUL
 * after them. */
#define INTENT_FILE "intent"
#define DRAFT_FILE HL_WORK_FOLDER "/intent"

enum { FIRST_PAUSE_MICROSECONDS = 50, LONGEST_PAUSE_MICROSECONDS = 2000 };

/* The locks are on folders, which a reader can open without the right to write. */
static HlStatus open_activity_lock(const HlWarehouse *warehouse, HlArena *arena, HlFile **lock,
                                   HlError *err) {
    return hl_file_open_lock(arena, hl_warehouse_own_path(warehouse, arena, HL_WORK_FOLDER), lock,
                             err);
}

static HlStatus wait_for_lock(const HlWarehouse *warehouse, HlFile *lock, bool exclusive,
                              HlArena *arena, HlError *err) {
    for (size_t pause = FIRST_PAUSE_MICROSECONDS;;
         pause = hl_min(2 * pause, LONGEST_PAUSE_MICROSECONDS)) {
        bool is_locked = false;
        HL_TRY(hl_file_try_lock(lock, exclusive, arena, &is_locked, err));
        if (is_locked) {
            return HL_OK;
        }
        HL_TRY(hl_warehouse_poll(warehouse, err));
        usleep((useconds_t)pause);
    }
}

HlStatus hl_lock_activity(HlWarehouse *warehouse, HlArena *arena, HlError *err) {
    HlFile *lock = NULL;
    HL_TRY(open_activity_lock(warehouse, arena, &lock, err));
    return wait_for_lock(warehouse, lock, false, arena, err);
}

HlStatus hl_lock_commits(HlWarehouse *warehouse, HlArena *arena, bool exclusive, HlError *err) {
    HlFile *lock = NULL;
    HL_TRY(hl_file_open_lock(arena, warehouse->own_folder, &lock, err));
    HlArenaMark unlocked = hl_arena_mark(arena);
    HL_TRY(wait_for_lock(warehouse, lock, exclusive, arena, err));
    HlFileInfo intent;
    HL_TRY(hl_path_inspect(hl_warehouse_own_path(warehouse, arena, INTENT_FILE), &intent, err));
    if (!intent.exists) {
        return HL_OK;
    }
    if (!exclusive) {
        hl_arena_rewind(arena, unlocked);
        HL_TRY(wait_for_lock(warehouse, lock, true, arena, err));
    }
    return hl_intent_settle(warehouse, arena, err);
}

HlStatus hl_intent_write(HlWarehouse *warehouse, HlArena *arena, const HlMoveList *moves,
                         HlError *err) {
    int64_t number = 0;
    HL_TRY(hl_catalog_advance_commit_number(warehouse->catalog, &number, err));
    HlBuffer buffer = {.arena = arena};
    hl_buffer_printf(&buffer, "%lld%c", (long long)number, '\0');
    for (size_t i = 0; i < moves->count; i++) {
        hl_buffer_printf(&buffer, "%s%c%s%c%llu%c",
                         hl_warehouse_location_of(warehouse, moves->items[i].from), '\0',
                         hl_warehouse_location_of(warehouse, moves->items[i].to), '\0',
                         (unsigned long long)moves->items[i].inode, '\0');
    }
    HlString contents;
    HlFile *file = NULL;
    const char *draft = hl_warehouse_own_path(warehouse, arena, DRAFT_FILE);
    HL_TRY(hl_buffer_finish(&buffer, &contents, err));
    HL_TRY(hl_path_remove(draft, err));
    HL_TRY(hl_file_open(arena, draft, HL_OPEN_NEW, &file, err));
    HL_TRY(hl_file_write(file, contents, err));
    if (warehouse->is_durable) {
        HL_TRY(hl_file_sync(file, err));
    }
    HL_TRY(hl_path_move(draft, hl_warehouse_own_path(warehouse, arena, INTENT_FILE), err));
    return warehouse->is_durable ? hl_path_sync(arena, warehouse->own_folder, err) : HL_OK;
}

static HlStatus read_intent(HlWarehouse *warehouse, HlArena *arena, const HlFileInfo *info,
                            int64_t *number, HlMoveList *moves, HlError *err) {
    HlFile *file = NULL;
    char *contents = hl_arena_allocate_zeroed(arena, info->size + 3);
    HL_TRY(hl_file_open(arena, info->path, HL_OPEN_READ, &file, err));
    HL_TRY(hl_file_read(file, 0, contents, info->size, err));
    if (!hl_parse_integer(hl_string(contents), number)) {
        return hl_fail(err, HL_ERROR_IO, "%s is damaged", info->path);
    }
    for (const char *from = strchr(contents, '\0') + 1; from < contents + info->size;) {
        const char *to = strchr(from, '\0') + 1;
        const char *inode = strchr(to, '\0') + 1;
        HL_APPEND(arena, moves,
                  {hl_warehouse_path_of(warehouse, arena, from),
                   hl_warehouse_path_of(warehouse, arena, to), .inode = strtoull(inode, NULL, 10)});
        from = strchr(inode, '\0') + 1;
    }
    return HL_OK;
}

HlStatus hl_intent_settle(HlWarehouse *warehouse, HlArena *arena, HlError *err) {
    HlFileInfo info;
    HL_TRY(hl_path_inspect(hl_warehouse_own_path(warehouse, arena, INTENT_FILE), &info, err));
    if (!info.exists) {
        return HL_OK;
    }
    int64_t intended = 0;
    int64_t committed = 0;
    HlMoveList moves = {0};
    HL_TRY(read_intent(warehouse, arena, &info, &intended, &moves, err));
    HL_TRY(hl_catalog_commit_number(warehouse->catalog, &committed, err));
    if (committed >= intended) {
        return hl_path_remove(info.path, err);
    }
    HL_TRY(hl_moves_undo(warehouse, arena, &moves, err));
    HL_TRY(hl_path_remove(info.path, err));
    /* If a power cut brought it back, it would undo later commits' moves to the same names. */
    return warehouse->is_durable ? hl_path_sync(arena, warehouse->own_folder, err) : HL_OK;
}

HlStatus hl_work_remove(HlArena *arena, const char *path, HlError *err) {
    const char *target = hl_link_target(arena, hl_path_join(arena, path, HL_DISTANT_WORK_LINK));
    /* The name is checked, so that a planted link cannot aim the removal at other files. */
    if (target && hl_string_starts_with(hl_string(hl_path_name(target)),
                                        HL_LITERAL(HL_DISTANT_WORK_PREFIX))) {
        HL_TRY(hl_path_remove(target, err));
    }
    return hl_path_remove(path, err);
}

static HlStatus sweep(HlWarehouse *warehouse, HlArena *arena, HlError *err) {
    HlFile *lock = NULL;
    HL_TRY(open_activity_lock(warehouse, arena, &lock, err));
    bool is_idle = false;
    HL_TRY(hl_file_try_lock(lock, true, arena, &is_idle, err));
    if (!is_idle) {
        return HL_OK;
    }
    HlNameList names = {0};
    HL_TRY(hl_intent_settle(warehouse, arena, err));
    HL_TRY(hl_folder_list(arena, lock->path, &names, err));
    for (size_t i = 0; i < names.count; i++) {
        HL_TRY(hl_work_remove(arena, hl_path_join(arena, lock->path, names.items[i]), err));
    }
    return HL_OK;
}

void hl_recovery_sweep(HlWarehouse *warehouse) {
    HlError ignored;
    HlArena *arena = hl_arena_new(NULL);
    (void)sweep(warehouse, arena, &ignored);
    hl_arena_free(arena);
}
