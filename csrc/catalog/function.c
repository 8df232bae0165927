#include "catalog/function.h"

#include "catalog/lists.h"

typedef struct {
    HlArena *arena;
    HlStoredFunction **function;
} Reading;

static HlStatus read_function(void *context, HlStoreRow *row, HlError *) {
    const Reading *reading = context;
    HlStoredFunction *function = *reading->function = HL_NEW(reading->arena, HlStoredFunction);
    function->database = hl_store_next_text(row, reading->arena);
    function->name = hl_store_next_text(row, reading->arena);
    function->class_name = hl_store_next_text(row, reading->arena);
    function->resources = hl_store_next_properties(row, reading->arena);
    return HL_OK;
}

HlStatus hl_catalog_find_function(HlCatalog *catalog, HlArena *arena, const char *database,
                                  const char *name, HlStoredFunction **function, HlError *err) {
    HlStoreValue key[] = {hl_store_text(database), hl_store_text(name)};
    *function = NULL;
    return hl_store_query(catalog->store, "SELECT * FROM functions WHERE database = ? AND name = ?",
                          key, read_function, &(Reading){arena, function}, err);
}

HlStatus hl_catalog_list_functions(HlCatalog *catalog, HlArena *arena, HlNameList *names,
                                   HlError *err) {
    return hl_store_query_names(catalog->store,
                                "SELECT database || '.' || name FROM functions ORDER BY 1", NULL,
                                arena, names, err);
}

HlStatus hl_catalog_add_function(HlCatalog *catalog, HlArena *arena,
                                 const HlStoredFunction *function, HlError *err) {
    HlStoreValue row[] = {hl_store_text(function->database), hl_store_text(function->name),
                          hl_store_text(function->class_name),
                          hl_store_properties(arena, &function->resources)};
    return hl_store_change(catalog->store, "INSERT INTO functions VALUES (?, ?, ?, ?)", row, err);
}

HlStatus hl_catalog_remove_function(HlCatalog *catalog, const HlStoredFunction *function,
                                    HlError *err) {
    HlStoreValue key[] = {hl_store_text(function->database), hl_store_text(function->name)};
    return hl_store_change(catalog->store, "DELETE FROM functions WHERE database = ? AND name = ?",
                           key, err);
}
