#include "catalog/database.h"

#include "base/suggest.h"
#include "catalog/lists.h"

typedef struct {
    HlArena *arena;
    HlDatabase **database;
} Reading;

static HlStatus read_database(void *context, HlStoreRow *row, HlError *) {
    const Reading *reading = context;
    HlArena *arena = reading->arena;
    HlDatabase *database = *reading->database = HL_NEW(arena, HlDatabase);
    database->name = hl_store_next_text(row, arena);
    database->location = hl_store_next_text(row, arena);
    database->managed_location = hl_store_next_text(row, arena);
    database->comment = hl_store_next_text(row, arena);
    database->owner = hl_store_next_text(row, arena);
    database->owner_type = hl_store_next_text(row, arena);
    database->properties = hl_store_next_properties(row, arena);
    return HL_OK;
}

HlStatus hl_catalog_find_database(HlCatalog *catalog, HlArena *arena, const char *name,
                                  HlDatabase **database, HlError *err) {
    *database = NULL;
    return hl_store_query(catalog->store, "SELECT * FROM databases WHERE name = ?",
                          (HlStoreValue[]){hl_store_text(name)}, read_database,
                          &(Reading){arena, database}, err);
}

HlStatus hl_catalog_get_database(HlCatalog *catalog, HlArena *arena, const char *name,
                                 HlDatabase **database, HlError *err) {
    HL_TRY(hl_catalog_find_database(catalog, arena, name, database, err));
    if (*database) {
        return HL_OK;
    }
    HlNameList others = {0};
    HL_TRY(hl_catalog_list_databases(catalog, arena, &others, err));
    (void)hl_fail(err, HL_ERROR_NO_DATABASE, "Database does not exist: %s", name);
    return hl_suggest_from(name, &others, err);
}

HlStatus hl_catalog_list_databases(HlCatalog *catalog, HlArena *arena, HlNameList *names,
                                   HlError *err) {
    return hl_store_query_names(catalog->store, "SELECT name FROM databases ORDER BY name", NULL,
                                arena, names, err);
}

HlStatus hl_catalog_put_database(HlCatalog *catalog, HlArena *arena, const HlDatabase *database,
                                 HlError *err) {
    HlStoreValue row[] = {
        hl_store_text(database->name),
        hl_store_text(database->location),
        hl_store_text(database->managed_location),
        hl_store_text(database->comment),
        hl_store_text(database->owner),
        hl_store_text(database->owner_type),
        hl_store_properties(arena, &database->properties),
    };
    return hl_store_change(catalog->store, "REPLACE INTO databases VALUES (?, ?, ?, ?, ?, ?, ?)",
                           row, err);
}

HlStatus hl_catalog_remove_database(HlCatalog *catalog, const HlDatabase *database, HlError *err) {
    HlStoreValue name = hl_store_text(database->name);
    HL_TRY(hl_store_change(catalog->store, "DELETE FROM functions WHERE database = ?", &name, err));
    return hl_store_change(catalog->store, "DELETE FROM databases WHERE name = ?", &name, err);
}
