/* Permanent functions, as the metastore keeps them. What is read lives in the caller's arena. */
#pragma once

#include "base/properties.h"
#include "catalog/catalog.h"

typedef struct HlStoredFunction {
    const char *database;
    const char *name;
    const char *class_name;
    HlProperties resources; /* "jar", "file" or "archive", and a URI. Keys may repeat. */
} HlStoredFunction;

/* `*function` is null if there is none. */
HlStatus hl_catalog_find_function(HlCatalog *catalog, HlArena *arena, const char *database,
                                  const char *name, HlStoredFunction **function, HlError *err);
/* Appends each one's "database.name", in order. */
HlStatus hl_catalog_list_functions(HlCatalog *catalog, HlArena *arena, HlNameList *names,
                                   HlError *err);
HlStatus hl_catalog_add_function(HlCatalog *catalog, HlArena *arena,
                                 const HlStoredFunction *function, HlError *err);
HlStatus hl_catalog_remove_function(HlCatalog *catalog, const HlStoredFunction *function,
                                    HlError *err);
