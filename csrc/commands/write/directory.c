/* INSERT OVERWRITE DIRECTORY, which writes as if to a table that is located there. */
#include "commands/ddl/ddl.h"
#include "commands/write/write.h"

/* 000000_0, perhaps with a suffix; or what Hadoop, hivelite and the Finder leave beside it. */
static bool is_query_output(const HlFileInfo *entry) {
    const char *name = hl_path_name(entry->path);
    HlString text = hl_string(name);
    if (hl_string_starts_with(text, HL_LITERAL(".hivelite-"))) {
        return true;
    }
    if (entry->is_folder) {
        return false;
    }
    if (hl_text_equals(name, "_SUCCESS") || hl_text_equals(name, ".DS_Store") ||
        (name[0] == '.' && hl_string_ends_with(text, HL_LITERAL(".crc")))) {
        return true;
    }
    /* Its first digit is 0, unlike that of 202401_1.csv. */
    size_t task = strspn(name, "0123456789");
    if (name[0] != '0' || task != strlen("000000") || name[task] != '_' ||
        !hl_is_digit(name[task + 1])) {
        return false;
    }
    const char *rest = name + task + 1 + strspn(name + task + 1, "0123456789");
    return rest[0] == '\0' || rest[0] == '.' ||
           hl_string_starts_with(hl_string(rest), HL_LITERAL("_copy_"));
}

static HlStatus list_replaced(HlStatement *statement, const char *folder, HlFileList *entries,
                              HlError *err) {
    const HlWarehouse *warehouse = statement->session->warehouse;
    HlFileInfo info;
    HL_TRY(hl_warehouse_inspect(warehouse, statement->arena, folder, &info, err));
    if (info.exists && !info.is_folder) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "%s is a file, where a folder is needed", folder);
    }
    HL_TRY(hl_warehouse_check_foreign(warehouse, hl_path_real(statement->arena, folder), err));
    HL_TRY(hl_warehouse_list(warehouse, statement->arena, folder, entries, err));
    if (hl_path_is_remote(folder) || hl_warehouse_emulates(warehouse, statement->arena, folder)) {
        return HL_OK;
    }
    for (size_t i = 0; i < entries->count; i++) {
        if (!is_query_output(&entries->items[i])) {
            return hl_fail(err, HL_ERROR_SEMANTIC,
                           "will not overwrite %s: it holds %s, which is not a query's output. "
                           "Name a new or empty folder",
                           folder, hl_path_name(entries->items[i].path));
        }
    }
    return HL_OK;
}

HlStatus hl_clear_directory(HlStatement *statement, const char *folder, HlError *err) {
    HlFileList entries = {0};
    HL_TRY(list_replaced(statement, folder, &entries, err));
    for (size_t i = 0; i < entries.count; i++) {
        const HlFileInfo *entry = &entries.items[i];
        if (!hl_string_starts_with(hl_string(hl_path_name(entry->path)),
                                   HL_LITERAL(".hivelite-"))) {
            HL_TRY(hl_transaction_discard(statement->transaction, entry->path,
                                          is_query_output(entry), err));
        }
    }
    return HL_OK;
}

HlStatus hl_bind_directory_output(HlStatement *statement, const HlAstInsert *insert,
                                  HlOutput *output, HlError *err) {
    HlArena *arena = statement->arena;
    const HlWarehouse *warehouse = statement->session->warehouse;
    HlTable *table = HL_NEW(arena, HlTable);
    HL_TRY(insert->is_local
               ? hl_warehouse_resolve_local(warehouse, arena, insert->directory, HL_ACCESS_WRITE,
                                            &table->location, err)
               : hl_warehouse_resolve(warehouse, arena, insert->directory, &table->location, err));
    table->name = insert->directory;
    HL_TRY(hl_format_named("textfile", &table->format, err));
    HL_TRY(hl_apply_file_format(&insert->file_format, &table->format, err));
    table->format.serde = insert->row_format.serde ? insert->row_format.serde : table->format.serde;
    table->format.serde_properties = insert->row_format.properties;
    /* Now too, so that a refusal does not wait for a long query. */
    if (!statement->session->task) {
        HL_TRY(list_replaced(statement, table->location, &(HlFileList){0}, err));
    }

    HlRelation rows;
    HL_TRY(hl_bind_query(&statement->binder, insert->query, &rows, err));
    for (size_t i = 0; i < rows.columns.count; i++) {
        HL_APPEND(arena, &table->columns,
                  {.name = hl_arena_printf(arena, "_col%zu", i),
                   .type = rows.columns.items[i].symbol->type});
    }
    *output = (HlOutput){.plan = rows.plan,
                         .target = {.table = table, .is_directory = true},
                         .is_local = insert->is_local};
    return HL_OK;
}
