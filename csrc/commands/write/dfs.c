/* Hadoop's file system shell, as a statement. What one command changes, it changes atomically. */
#include "commands/write/dfs.h"

#include "base/suggest.h"

bool hl_dfs_has_option(const HlDfs *dfs, const char *option) {
    return hl_names_find(&dfs->options, option) != HL_NOT_FOUND;
}

HlStatus hl_dfs_fail(const HlDfs *dfs, const char *argument, const char *problem, HlError *err) {
    return hl_fail(err, HL_ERROR_IO, "dfs %s: `%s': %s", dfs->name, argument, problem);
}

HlStatus hl_dfs_match(const HlDfs *dfs, const char *argument, HlFileList *matches, HlError *err) {
    const char *path = NULL;
    size_t known = matches->count;
    HL_TRY(dfs->flags & HL_DFS_FROM_LOCAL
               ? hl_warehouse_resolve_local(
                     dfs->warehouse, dfs->arena, argument,
                     dfs->flags & HL_DFS_MOVES ? HL_ACCESS_WRITE : HL_ACCESS_READ, &path, err)
               : hl_warehouse_resolve(dfs->warehouse, dfs->arena, argument, &path, err));
    HL_TRY(hl_warehouse_glob(dfs->warehouse, dfs->arena, path, matches, err));
    /* The folder that stands for the cluster is made when it is first written to. */
    if (matches->count == known &&
        hl_text_equals(hl_warehouse_uri_of(dfs->warehouse, dfs->arena, path), "hdfs:///")) {
        HL_APPEND(dfs->arena, matches, {.path = path, .exists = true, .is_folder = true});
    }
    return matches->count > known || (dfs->flags & HL_DFS_REMOVES && hl_dfs_has_option(dfs, "-f"))
               ? HL_OK
               : hl_dfs_fail(dfs, argument, "No such file or directory", err);
}

/* ---- Making and removing ---- */

static HlStatus inspect_argument(const HlDfs *dfs, size_t index, HlFileInfo *info, HlError *err) {
    const char *path = NULL;
    HL_TRY(
        hl_warehouse_resolve(dfs->warehouse, dfs->arena, dfs->arguments.items[index], &path, err));
    return hl_transaction_inspect(dfs->transaction, path, info, err);
}

/* Parents are made even without -p, since those that a cluster has would be missing here. */
static HlStatus run_mkdir(HlDfs *dfs, HlError *err) {
    HL_TRY(hl_transaction_lock(dfs->transaction, err));
    for (size_t i = 0; i < dfs->arguments.count; i++) {
        HlFileInfo info;
        HL_TRY(inspect_argument(dfs, i, &info, err));
        if (info.exists && !hl_dfs_has_option(dfs, "-p")) {
            return hl_dfs_fail(dfs, dfs->arguments.items[i], "File exists", err);
        }
        HL_TRY(hl_transaction_create_folder(dfs->transaction, info.path, err));
    }
    return hl_transaction_commit(dfs->transaction, err);
}

static HlStatus run_touch(HlDfs *dfs, HlError *err) {
    HL_TRY(hl_transaction_lock(dfs->transaction, err));
    for (size_t i = 0; i < dfs->arguments.count; i++) {
        HlFileInfo info;
        HL_TRY(inspect_argument(dfs, i, &info, err));
        if (info.exists && hl_text_equals(dfs->name, "-touchz") &&
            (info.is_folder || info.size > 0)) {
            return hl_dfs_fail(dfs, dfs->arguments.items[i], "Not a zero-length file", err);
        }
        if (info.exists) {
            continue;
        }
        const char *staged = NULL;
        HL_TRY(hl_transaction_create_folder(dfs->transaction, hl_path_parent(dfs->arena, info.path),
                                            err));
        HL_TRY(hl_transaction_stage(dfs->transaction, info.path, &staged, err));
        HL_TRY(hl_file_open(dfs->arena, staged, HL_OPEN_NEW, &(HlFile *){0}, err));
        hl_transaction_move(dfs->transaction, staged, info.path);
    }
    return hl_transaction_commit(dfs->transaction, err);
}

static HlStatus check_removal(const HlDfs *dfs, const HlFileInfo *match, HlError *err) {
    const char *shown = hl_warehouse_uri_of(dfs->warehouse, dfs->arena, match->path);
    if (!hl_text_equals(dfs->name, "-rmdir")) {
        bool is_recursive = hl_text_equals(dfs->name, "-rmr") || hl_dfs_has_option(dfs, "-r") ||
                            hl_dfs_has_option(dfs, "-R");
        return match->is_folder && !is_recursive ? hl_dfs_fail(dfs, shown, "Is a directory", err)
                                                 : HL_OK;
    }
    if (!match->is_folder) {
        return hl_dfs_fail(dfs, shown, "Is not a directory", err);
    }
    HlFileList entries = {0};
    HL_TRY(hl_warehouse_list(dfs->warehouse, dfs->arena, match->path, &entries, err));
    return entries.count > 0 ? hl_dfs_fail(dfs, shown, "Directory is not empty", err) : HL_OK;
}

static HlStatus run_remove(HlDfs *dfs, HlError *err) {
    HlFileList matches = {0};
    bool purge = hl_dfs_has_option(dfs, "-skipTrash") || hl_text_equals(dfs->name, "-rmdir");
    HL_TRY(hl_transaction_lock(dfs->transaction, err));
    for (size_t i = 0; i < dfs->arguments.count; i++) {
        HL_TRY(hl_dfs_match(dfs, dfs->arguments.items[i], &matches, err));
    }
    for (size_t i = 0; i < matches.count; i++) {
        HL_TRY(check_removal(dfs, &matches.items[i], err));
        HL_TRY(hl_transaction_discard(dfs->transaction, matches.items[i].path, purge, err));
    }
    return hl_transaction_commit(dfs->transaction, err);
}

/* ---- Copying and moving ---- */

typedef struct {
    const char *from; /* Null for a folder to make. */
    const char *to;
} Placement;

typedef HL_LIST(Placement) PlacementList;

static HlStatus stage_copy(const HlDfs *dfs, const HlFileInfo *source, const char *to, size_t depth,
                           PlacementList *placements, HlError *err) {
    Placement placement = {.to = to};
    HlFileList entries = {0};
    if (source->is_folder) {
        HL_TRY(hl_check_folder_depth(source->path, depth, err));
        HL_TRY(hl_warehouse_list(dfs->warehouse, dfs->arena, source->path, &entries, err));
    } else {
        HL_TRY(hl_transaction_stage(dfs->transaction, to, &placement.from, err));
        HL_TRY(hl_warehouse_copy(dfs->warehouse, dfs->arena, source, placement.from, err));
    }
    HL_APPEND(dfs->arena, placements, placement);
    for (size_t i = 0; i < entries.count; i++) {
        const HlFileInfo *entry = &entries.items[i];
        HL_TRY(stage_copy(dfs, entry, hl_path_join(dfs->arena, to, hl_path_name(entry->path)),
                          depth + 1, placements, err));
    }
    return HL_OK;
}

static HlStatus place(const HlDfs *dfs, Placement placement, HlError *err) {
    HlTransaction *transaction = dfs->transaction;
    if (!placement.from) {
        return hl_transaction_create_folder(transaction, placement.to, err);
    }
    HlFileInfo present;
    HL_TRY(hl_warehouse_check_foreign(dfs->warehouse, placement.to, err));
    HL_TRY(hl_transaction_inspect(transaction, placement.to, &present, err));
    if (present.exists && (present.is_folder || !hl_dfs_has_option(dfs, "-f"))) {
        return hl_dfs_fail(dfs, hl_warehouse_uri_of(dfs->warehouse, dfs->arena, placement.to),
                           "File exists", err);
    }
    HL_TRY(hl_transaction_discard(transaction, placement.to, false, err));
    HL_TRY(
        hl_transaction_create_folder(transaction, hl_path_parent(dfs->arena, placement.to), err));
    hl_transaction_move(transaction, placement.from, placement.to);
    return HL_OK;
}

static HlStatus find_destination(const HlDfs *dfs, size_t source_count, HlFileInfo *destination,
                                 HlError *err) {
    const char *argument = dfs->arguments.items[dfs->arguments.count - 1];
    const char *path = NULL;
    HL_TRY(dfs->flags & HL_DFS_TO_LOCAL
               ? hl_warehouse_resolve_local(dfs->warehouse, dfs->arena, argument, HL_ACCESS_WRITE,
                                            &path, err)
               : hl_warehouse_resolve(dfs->warehouse, dfs->arena, argument, &path, err));
    HL_TRY(hl_warehouse_inspect(dfs->warehouse, dfs->arena, path, destination, err));
    if (destination->exists && !destination->is_folder && source_count > 1) {
        return hl_dfs_fail(dfs, argument, "Is not a directory", err);
    }
    destination->is_folder |=
        !destination->exists &&
        (source_count > 1 || hl_string_ends_with(hl_string(argument), HL_LITERAL("/")));
    return HL_OK;
}

static HlStatus run_transfer(HlDfs *dfs, HlError *err) {
    HlFileList sources = {0};
    HlFileInfo destination;
    for (size_t i = 0; i + 1 < dfs->arguments.count; i++) {
        HL_TRY(hl_dfs_match(dfs, dfs->arguments.items[i], &sources, err));
    }
    HL_TRY(find_destination(dfs, sources.count, &destination, err));

    PlacementList placements = {0};
    HlNameList left_behind = {0};
    for (size_t i = 0; i < sources.count; i++) {
        const HlFileInfo *source = &sources.items[i];
        const char *to = destination.is_folder ? hl_path_join(dfs->arena, destination.path,
                                                              hl_path_name(source->path))
                                               : destination.path;
        bool can_move = false;
        if (hl_path_is_within(hl_path_real(dfs->arena, to),
                              hl_path_real(dfs->arena, source->path))) {
            return hl_dfs_fail(dfs, hl_warehouse_uri_of(dfs->warehouse, dfs->arena, to),
                               "is the source, or inside it", err);
        }
        if (dfs->flags & HL_DFS_MOVES) {
            HL_TRY(hl_warehouse_check_foreign(dfs->warehouse, source->path, err));
            HL_TRY(hl_transaction_can_move(dfs->transaction, source, to, &can_move, err));
        }
        if (can_move) {
            HL_APPEND(dfs->arena, &placements, {source->path, to});
            continue;
        }
        HL_TRY(stage_copy(dfs, source, to, 0, &placements, err));
        if (dfs->flags & HL_DFS_MOVES) {
            HL_APPEND(dfs->arena, &left_behind, source->path);
        }
    }
    HL_TRY(hl_transaction_lock(dfs->transaction, err));
    for (size_t i = 0; i < placements.count; i++) {
        HL_TRY(place(dfs, placements.items[i], err));
    }
    for (size_t i = 0; i < left_behind.count; i++) {
        HL_TRY(hl_transaction_discard(dfs->transaction, left_behind.items[i], true, err));
    }
    return hl_transaction_commit(dfs->transaction, err);
}

static HlStatus append_to_merged(const HlDfs *dfs, const HlFileInfo *source, HlFile *merged,
                                 HlError *err) {
    HlArenaMark mark = hl_arena_mark(dfs->arena);
    HlFileInfo local = *source;
    if (hl_path_is_remote(source->path)) {
        HL_TRY(hl_warehouse_fetch(dfs->warehouse, dfs->arena, source->path, &local.path, err));
    }
    HL_TRY(hl_warehouse_append(dfs->warehouse, dfs->arena, &local, merged, err));
    hl_arena_rewind(dfs->arena, mark);
    return hl_dfs_has_option(dfs, "-nl") ? hl_file_write(merged, HL_LITERAL("\n"), err) : HL_OK;
}

/* A file that is there already is replaced, and goes to the trash. */
static HlStatus run_merge(HlDfs *dfs, HlError *err) {
    HlFileList matches = {0};
    HlFileList files = {0};
    for (size_t i = 0; i + 1 < dfs->arguments.count; i++) {
        HL_TRY(hl_dfs_match(dfs, dfs->arguments.items[i], &matches, err));
    }
    for (size_t i = 0; i < matches.count; i++) {
        if (matches.items[i].is_folder) {
            HL_TRY(hl_warehouse_list_data(dfs->warehouse, dfs->arena, matches.items[i].path, &files,
                                          err));
        } else {
            HL_APPEND(dfs->arena, &files, matches.items[i]);
        }
    }
    HlFileInfo destination;
    HL_TRY(find_destination(dfs, 1, &destination, err));
    Placement placement = {.to = destination.path};
    HlFile *merged = NULL;
    HL_TRY(hl_transaction_stage(dfs->transaction, placement.to, &placement.from, err));
    HL_TRY(hl_file_open(dfs->arena, placement.from, HL_OPEN_NEW, &merged, err));
    for (size_t i = 0; i < files.count; i++) {
        HL_TRY(append_to_merged(dfs, &files.items[i], merged, err));
    }
    HL_APPEND(dfs->arena, &dfs->options, "-f");
    HL_TRY(hl_transaction_lock(dfs->transaction, err));
    HL_TRY(place(dfs, placement, err));
    return hl_transaction_commit(dfs->transaction, err);
}

/* Owners, permissions and replication are a cluster's concerns. The paths must still exist. */
static HlStatus run_ignored(HlDfs *dfs, HlError *err) {
    HlFileList matches = {0};
    for (size_t i = 1; i < dfs->arguments.count; i++) {
        HL_TRY(hl_dfs_match(dfs, dfs->arguments.items[i], &matches, err));
    }
    return HL_OK;
}

/* ---- The commands ---- */

typedef struct {
    const char *name;
    HlStatus (*run)(HlDfs *dfs, HlError *err); /* Null if hivelite lacks it. */
    size_t least_arguments;
    const char *options; /* Each has a space after it. */
    unsigned flags;
} Command;

static const Command commands[] = {
    {"-cat", hl_dfs_cat, 1, "-ignoreCrc "},
    {"-chgrp", run_ignored, 2, "-R "},
    {"-chmod", run_ignored, 2, "-R "},
    {"-chown", run_ignored, 2, "-R "},
    {"-copyFromLocal", run_transfer, 2, "-f -p -d -l ", HL_DFS_FROM_LOCAL},
    {"-copyToLocal", run_transfer, 2, "-f -p -ignoreCrc ", HL_DFS_TO_LOCAL},
    {"-count", hl_dfs_count, 1, ""},
    {"-cp", run_transfer, 2, "-f -p -d "},
    {"-du", hl_dfs_du, 1, "-s "},
    {"-get", run_transfer, 2, "-f -p -ignoreCrc ", HL_DFS_TO_LOCAL},
    {"-getmerge", run_merge, 2, "-nl ", HL_DFS_TO_LOCAL},
    {"-ls", hl_dfs_ls, 1, "-C -d -R "},
    {"-lsr", hl_dfs_ls, 1, ""},
    {"-mkdir", run_mkdir, 1, "-p "},
    {"-moveFromLocal", run_transfer, 2, "-f ", HL_DFS_FROM_LOCAL | HL_DFS_MOVES},
    {"-mv", run_transfer, 2, "", HL_DFS_MOVES},
    {"-put", run_transfer, 2, "-f -p -d -l ", HL_DFS_FROM_LOCAL},
    {"-rm", run_remove, 1, "-f -r -R -skipTrash ", HL_DFS_REMOVES},
    {"-rmdir", run_remove, 1, "", HL_DFS_REMOVES},
    {"-rmr", run_remove, 1, "-f -skipTrash ", HL_DFS_REMOVES},
    {"-setrep", run_ignored, 2, "-R -w "},
    {"-test", hl_dfs_test, 1, "-d -e -f -s -z "},
    {"-text", hl_dfs_cat, 1, "-ignoreCrc "},
    {"-touch", run_touch, 1, ""},
    {"-touchz", run_touch, 1, ""},
    {"-appendToFile"},
    {"-checksum"},
    {"-df"},
    {"-expunge"},
    {"-find"},
    {"-getfacl"},
    {"-head"},
    {"-setfacl"},
    {"-stat"},
    {"-tail"},
    {"-truncate"},
};

static HlStatus find_command(const char *name, const Command **found, HlError *err) {
    HlSuggestion suggestion = {.wanted = hl_string(name)};
    for (*found = commands; *found < commands + HL_COUNT_OF(commands); ++*found) {
        if (hl_text_equals((*found)->name, name)) {
            return (*found)->run ? HL_OK
                                 : hl_fail(err, HL_ERROR_UNSUPPORTED,
                                           "hivelite does not support dfs %s", name);
        }
        hl_suggestion_consider(&suggestion, hl_string((*found)->name));
    }
    (void)hl_fail(err, HL_ERROR_SYNTAX, "dfs takes a command such as -ls, -put or -rm, not '%s'",
                  name);
    return hl_suggestion_append(&suggestion, err);
}

HlStatus hl_run_dfs(HlStatement *statement, const HlNameList *words, HlError *err) {
    size_t next = 0;
    /* Hadoop's own -Dkey=value options. */
    while (next < words->count &&
           hl_string_starts_with(hl_string(words->items[next]), HL_LITERAL("-D"))) {
        next += 1 + hl_text_equals(words->items[next], "-D");
    }
    const Command *command = NULL;
    HL_TRY(find_command(next < words->count ? words->items[next++] : "", &command, err));
    HlDfs dfs = {.statement = statement,
                 .arena = statement->arena,
                 .warehouse = statement->session->warehouse,
                 .transaction = statement->transaction,
                 .name = command->name,
                 .flags = command->flags};
    for (; next < words->count; next++) {
        const char *word = words->items[next];
        bool is_option = word[0] == '-' && dfs.arguments.count == 0;
        if (is_option && !strstr(command->options, hl_arena_printf(dfs.arena, "%s ", word))) {
            return hl_fail(err, HL_ERROR_UNSUPPORTED,
                           "hivelite does not support the option %s of dfs %s", word, dfs.name);
        }
        HL_APPEND(dfs.arena, is_option ? &dfs.options : &dfs.arguments, word);
    }
    if (dfs.arguments.count < command->least_arguments) {
        return hl_fail(err, HL_ERROR_SYNTAX, "dfs %s needs %s", dfs.name,
                       command->least_arguments == 1 ? "a path" : "two arguments");
    }
    HL_TRY(command->run(&dfs, err));
    if (!statement->result.plan) {
        hl_statement_show(statement, (const char *[]){HL_DFS_COLUMN}, 1, &dfs.lines);
    }
    return HL_OK;
}
