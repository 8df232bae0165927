#include "catalog/catalog.h"

/* Entry N takes the schema from version N to the next. A released entry never changes. */
static const char *const migrations[] = {
    "CREATE TABLE state (commit_number INTEGER);"
    "INSERT INTO state VALUES (0);"
    "CREATE TABLE databases (name TEXT PRIMARY KEY, location TEXT) WITHOUT ROWID;"
    "INSERT INTO databases VALUES ('default', '');"
    "CREATE TABLE tables (database TEXT, name TEXT, id INTEGER, kind TEXT, location TEXT,"
    "  input_format TEXT, output_format TEXT, serde TEXT, PRIMARY KEY (database, name)) WITHOUT "
    "ROWID;"
    "CREATE TABLE columns (owner INTEGER, position INTEGER, name TEXT, type TEXT, comment TEXT,"
    "  PRIMARY KEY (owner, position)) WITHOUT ROWID;"
    "CREATE TABLE properties (owner INTEGER, is_serde INTEGER, position INTEGER, key TEXT, value "
    "TEXT,"
    "  PRIMARY KEY (owner, is_serde, position)) WITHOUT ROWID;"
    "PRAGMA user_version = 1;",
};

static HlStatus read_version(HlCatalog *catalog, size_t *version, HlError *err) {
    int64_t stored = 0;
    HL_TRY(hl_store_query_integer(catalog->store, "PRAGMA user_version", NULL, &stored, err));
    *version = (size_t)stored;
    if (*version > HL_COUNT_OF(migrations)) {
        return hl_fail(
            err, HL_ERROR_IO,
            "the warehouse has format %zu, which a newer hivelite wrote; this one reads up to %zu",
            *version, HL_COUNT_OF(migrations));
    }
    return HL_OK;
}

HlStatus hl_catalog_open(HlArena *arena, const char *path, HlCatalog **opened, HlError *err) {
    HlCatalog *catalog = *opened = HL_NEW(arena, HlCatalog);
    HL_TRY(hl_store_open(arena, path, &catalog->store, err));
    size_t version = 0;
    HL_TRY(read_version(catalog, &version, err));
    if (version == HL_COUNT_OF(migrations)) {
        return HL_OK;
    }
    HL_TRY(hl_catalog_begin(catalog, err));
    HL_TRY(read_version(catalog, &version, err)); /* Another process may have come first. */
    for (; version < HL_COUNT_OF(migrations); version++) {
        HL_TRY(hl_store_run_script(catalog->store, migrations[version], err));
    }
    return hl_catalog_commit(catalog, err);
}

HlStatus hl_catalog_begin(HlCatalog *catalog, HlError *err) {
    HL_TRY(hl_store_change(catalog->store, "BEGIN IMMEDIATE", NULL, err));
    catalog->is_writing = true;
    catalog->changes_at_begin = hl_store_change_count(catalog->store);
    return HL_OK;
}

HlStatus hl_catalog_commit(HlCatalog *catalog, HlError *err) {
    HL_TRY(hl_store_change(catalog->store, "COMMIT", NULL, err));
    catalog->is_writing = false;
    return HL_OK;
}

void hl_catalog_roll_back(HlCatalog *catalog) {
    if (catalog->is_writing) {
        HlError ignored; /* After some errors SQLite has rolled back already. */
        (void)hl_store_change(catalog->store, "ROLLBACK", NULL, &ignored);
        catalog->is_writing = false;
    }
}

bool hl_catalog_has_changes(const HlCatalog *catalog) {
    return hl_store_change_count(catalog->store) != catalog->changes_at_begin;
}

HlStatus hl_catalog_commit_number(HlCatalog *catalog, int64_t *number, HlError *err) {
    return hl_store_query_integer(catalog->store, "SELECT commit_number FROM state", NULL, number,
                                  err);
}

HlStatus hl_catalog_advance_commit_number(HlCatalog *catalog, int64_t *number, HlError *err) {
    HL_TRY(hl_store_change(catalog->store, "UPDATE state SET commit_number = commit_number + 1",
                           NULL, err));
    return hl_catalog_commit_number(catalog, number, err);
}
