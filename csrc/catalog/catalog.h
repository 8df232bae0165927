/* The metastore. It only stores: the rules about what may be stored belong to the commands. */
#pragma once

#include "catalog/store.h"

typedef struct HlCatalog {
    HlArena *arena;
    HlStore *store;
    HlStore *temporary_store; /* The connection's temporary tables; null until the first. */
    bool is_writing;
    int64_t changes_at_begin;
} HlCatalog;

/* Creates the metastore if it is new. A null `path` keeps it in memory. The arena closes it. */
HlStatus hl_catalog_open(HlArena *arena, const char *path, bool is_durable, HlCatalog **catalog,
                         HlError *err);

/* Makes the temporary store, in memory, unless it exists. Call it while writing. */
HlStatus hl_catalog_open_temporary(HlCatalog *catalog, HlError *err);

static inline HlStore *hl_catalog_store(const HlCatalog *catalog, bool is_temporary) {
    return is_temporary ? catalog->temporary_store : catalog->store;
}

/* Changes are made between these. Commands use storage/transaction.h, which calls them. */
HlStatus hl_catalog_begin(HlCatalog *catalog, HlError *err);
HlStatus hl_catalog_commit(HlCatalog *catalog, HlError *err);
void hl_catalog_roll_back(HlCatalog *catalog);
bool hl_catalog_has_changes(const HlCatalog *catalog);

/* A number that no other call gives, in any process. It needs no transaction. */
HlStatus hl_catalog_draw_write_number(HlCatalog *catalog, int64_t *number, HlError *err);

/* A count of the commits that moved files, which tells recovery whether the last one finished. */
HlStatus hl_catalog_commit_number(HlCatalog *catalog, int64_t *number, HlError *err);
HlStatus hl_catalog_advance_commit_number(HlCatalog *catalog, int64_t *number, HlError *err);
