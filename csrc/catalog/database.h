/* Databases, as the metastore keeps them. What is read lives in the caller's arena. */
#pragma once

#include "base/properties.h"
#include "catalog/catalog.h"

typedef struct HlDatabase {
    const char *name;
    const char *location;         /* As a table's. */
    const char *managed_location; /* Null unless managed tables go elsewhere. */
    const char *comment;          /* Or null. */
    const char *owner;
    const char *owner_type; /* USER, ROLE or GROUP. */
    HlProperties properties;
} HlDatabase;

/* `*database` is null if there is none. */
HlStatus hl_catalog_find_database(HlCatalog *catalog, HlArena *arena, const char *name,
                                  HlDatabase **database, HlError *err);
/* Fails if there is none. */
HlStatus hl_catalog_get_database(HlCatalog *catalog, HlArena *arena, const char *name,
                                 HlDatabase **database, HlError *err);
HlStatus hl_catalog_list_databases(HlCatalog *catalog, HlArena *arena, HlNameList *names,
                                   HlError *err);

/* Adds it, or replaces the one of that name. */
HlStatus hl_catalog_put_database(HlCatalog *catalog, HlArena *arena, const HlDatabase *database,
                                 HlError *err);
/* With its functions. Remove its tables first. */
HlStatus hl_catalog_remove_database(HlCatalog *catalog, const HlDatabase *database, HlError *err);
