#include "catalog/catalog.h"

/* Entry N takes the schema from version N to the next. A released entry never changes. */
static const char *const migrations[] = {
    "CREATE TABLE state (commit_number INTEGER, write_number INTEGER);"
    "INSERT INTO state VALUES (0, 0);"
    "CREATE TABLE databases (name TEXT PRIMARY KEY, location TEXT, managed_location TEXT,"
    "  comment TEXT, owner TEXT, owner_type TEXT, properties TEXT) WITHOUT ROWID;"
    "INSERT INTO databases"
    "  VALUES ('default', '', NULL, 'Default Hive database', 'public', 'ROLE', '[]');"
    "CREATE TABLE tables (database TEXT, name TEXT, id INTEGER PRIMARY KEY, version INTEGER,"
    "  kind TEXT, location TEXT, owner TEXT, owner_type TEXT, create_time INTEGER,"
    "  layout INTEGER, partition_columns TEXT, skewed_columns TEXT, skewed_values TEXT,"
    "  has_skew_directories INTEGER, properties TEXT, view_text TEXT, view_database TEXT,"
    "  view_outputs TEXT, UNIQUE (database, name));"
    "CREATE TABLE layouts (table_id INTEGER, number INTEGER, columns TEXT, input_format TEXT,"
    "  output_format TEXT, serde TEXT, serde_properties TEXT, bucket_count INTEGER,"
    "  bucket_columns TEXT, sort_columns TEXT, PRIMARY KEY (table_id, number)) WITHOUT ROWID;"
    "CREATE TABLE constraints (table_id INTEGER, position INTEGER, name TEXT, kind TEXT,"
    "  columns TEXT, expression TEXT, parent_database TEXT, parent_table TEXT,"
    "  parent_columns TEXT, is_enabled INTEGER, is_relied_on INTEGER,"
    "  PRIMARY KEY (table_id, position)) WITHOUT ROWID;"
    "CREATE TABLE partitions (table_id INTEGER, name TEXT, location TEXT, layout INTEGER,"
    "  create_time INTEGER, properties TEXT, PRIMARY KEY (table_id, name)) WITHOUT ROWID;"
    "CREATE TABLE functions (database TEXT, name TEXT, class_name TEXT, resources TEXT,"
    "  PRIMARY KEY (database, name)) WITHOUT ROWID;"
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

HlStatus hl_catalog_open(HlArena *arena, const char *path, bool is_durable, HlCatalog **opened,
                         HlError *err) {
    HlCatalog *catalog = *opened = HL_NEW(arena, HlCatalog);
    catalog->arena = arena;
    HL_TRY(hl_store_open(arena, path, is_durable, &catalog->store, err));
    size_t version = 0;
    HL_TRY(read_version(catalog, &version, err));
    if (version == HL_COUNT_OF(migrations)) {
        return HL_OK;
    }
    /* A new metastore has nothing to lose, and its first real commit syncs the whole file. */
    if (version == 0) {
        HL_TRY(hl_store_run_script(catalog->store, "PRAGMA synchronous = OFF", err));
    }
    HL_TRY(hl_catalog_begin(catalog, err));
    HL_TRY(read_version(catalog, &version, err)); /* Another process may have come first. */
    for (; version < HL_COUNT_OF(migrations); version++) {
        HL_TRY(hl_store_run_script(catalog->store, migrations[version], err));
    }
    HL_TRY(hl_catalog_commit(catalog, err));
    return is_durable ? hl_store_run_script(catalog->store, "PRAGMA synchronous = FULL", err)
                      : HL_OK;
}

HlStatus hl_catalog_open_temporary(HlCatalog *catalog, HlError *err) {
    if (catalog->temporary_store) {
        return HL_OK;
    }
    HlCatalog *temporary = NULL;
    HL_TRY(hl_catalog_open(catalog->arena, NULL, false, &temporary, err));
    catalog->temporary_store = temporary->store;
    return hl_catalog_begin(temporary, err);
}

/* The temporary store follows the lasting one, since it has no disk or rival to fail on. */
static HlStatus run_in_both(HlCatalog *catalog, const char *sql, HlError *err) {
    HL_TRY(hl_store_change(catalog->store, sql, NULL, err));
    return catalog->temporary_store ? hl_store_change(catalog->temporary_store, sql, NULL, err)
                                    : HL_OK;
}

HlStatus hl_catalog_begin(HlCatalog *catalog, HlError *err) {
    HL_TRY(run_in_both(catalog, "BEGIN IMMEDIATE", err));
    catalog->is_writing = true;
    catalog->changes_at_begin = hl_store_change_count(catalog->store);
    return HL_OK;
}

HlStatus hl_catalog_commit(HlCatalog *catalog, HlError *err) {
    HL_TRY(run_in_both(catalog, "COMMIT", err));
    catalog->is_writing = false;
    return HL_OK;
}

void hl_catalog_roll_back(HlCatalog *catalog) {
    if (catalog->is_writing) {
        HlError ignored; /* After some errors SQLite has rolled back already. */
        (void)hl_store_change(catalog->store, "ROLLBACK", NULL, &ignored);
        if (catalog->temporary_store) {
            (void)hl_store_change(catalog->temporary_store, "ROLLBACK", NULL, &ignored);
        }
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

HlStatus hl_catalog_draw_write_number(HlCatalog *catalog, int64_t *number, HlError *err) {
    return hl_store_query_integer(
        catalog->store, "UPDATE state SET write_number = write_number + 1 RETURNING write_number",
        NULL, number, err);
}

HlStatus hl_catalog_advance_commit_number(HlCatalog *catalog, int64_t *number, HlError *err) {
    HL_TRY(hl_store_change(catalog->store, "UPDATE state SET commit_number = commit_number + 1",
                           NULL, err));
    return hl_catalog_commit_number(catalog, number, err);
}
