/* LOAD DATA: with LOCAL the files are copied, and otherwise moved. */
#include "commands/statement.h"
#include "storage/table_writer.h"

static HlStatus add_folder(HlArena *arena, const char *folder, HlFileList *files, HlError *err) {
    HlNameList names = {0};
    HL_TRY(hl_folder_list(arena, folder, &names, err));
    for (size_t i = 0; i < names.count; i++) {
        if (hl_name_is_hidden(names.items[i])) {
            continue;
        }
        HlFileInfo info;
        HL_TRY(hl_path_inspect(hl_path_join(arena, folder, names.items[i]), &info, err));
        if (info.is_folder) {
            return hl_fail(err, HL_ERROR_SEMANTIC, "source contains directory: %s", info.path);
        }
        HL_APPEND(arena, files, info);
    }
    return HL_OK;
}

/* A path that exists is taken as it is, even if it has characters that a pattern would use. */
static HlStatus find_sources(HlStatement *statement, const HlAstLoad *load, HlFileList *files,
                             HlError *err) {
    const char *path = NULL;
    HlNameList matches = {0};
    HL_TRY(hl_warehouse_resolve(statement->session->warehouse, statement->arena, load->path, &path,
                                err));
    if (hl_path_exists(path)) {
        HL_APPEND(statement->arena, &matches, path);
    } else {
        hl_path_glob(statement->arena, path, &matches);
    }
    for (size_t i = 0; i < matches.count; i++) {
        HlFileInfo info;
        HL_TRY(hl_path_inspect(matches.items[i], &info, err));
        if (info.is_folder) {
            HL_TRY(add_folder(statement->arena, info.path, files, err));
        } else if (info.exists &&
                   (matches.items[i] == path || !hl_name_is_hidden(hl_path_name(info.path)))) {
            HL_APPEND(statement->arena, files, info);
        }
    }
    return files->count > 0 ? HL_OK
                            : hl_fail(err, HL_ERROR_SEMANTIC, "No files matching path %s", path);
}

HlStatus hl_run_load(HlStatement *statement, const HlAstLoad *load, HlError *err) {
    HlArena *arena = statement->arena;
    HlTransaction *transaction = statement->transaction;
    HlTable *table = NULL;
    HlFileList sources = {0};
    HL_TRY(hl_statement_get_table(statement, load->table, &table, err));
    if (find_sources(statement, load, &sources, err) != HL_OK) {
        return hl_error_locate(err, load->path_span);
    }

    const char *folder =
        hl_warehouse_path_of(statement->session->warehouse, arena, table->location);
    HlNewFileList files = {0};
    for (size_t i = 0; i < sources.count; i++) {
        /* A hidden name would load rows that no query could see. */
        const char *name = hl_path_name(sources.items[i].path);
        HlNewFile file = {.name = hl_name_is_hidden(name) ? hl_arena_printf(arena, "file%s", name)
                                                          : name};
        HL_TRY(hl_execution_poll(&statement->execution, true, err));
        HL_TRY(hl_transaction_stage(transaction, hl_path_join(arena, folder, file.name), &file.path,
                                    err));
        HL_TRY(hl_warehouse_copy(statement->session->warehouse, arena, &sources.items[i], file.path,
                                 err));
        HL_APPEND(arena, &files, file);
    }
    HL_TRY(hl_transaction_lock(transaction, err));
    HL_TRY(hl_transaction_check_table(transaction, table, err));
    for (size_t i = 0; !load->is_local && i < sources.count; i++) {
        if (!load->overwrite || !hl_path_is_within(sources.items[i].path, folder)) {
            HL_TRY(hl_transaction_discard(transaction, sources.items[i].path, true, err));
        }
    }
    HL_TRY(hl_add_files(transaction, arena, folder, &files, load->overwrite, err));
    return hl_transaction_commit(transaction, err);
}
