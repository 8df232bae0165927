#include "catalog/table.h"

#include "base/suggest.h"

static const char *const kind_names[] = {"MANAGED_TABLE", "EXTERNAL_TABLE"};

typedef struct {
    HlArena *arena;
    HlTable *table;
    HlNameList *names;
} Reading;

size_t hl_columns_find(const HlColumnDefinitionList *columns, const char *name) {
    for (size_t i = 0; i < columns->count; i++) {
        if (hl_text_equals(columns->items[i].name, name)) {
            return i;
        }
    }
    return HL_NOT_FOUND;
}

/* ---- Reading ---- */

static HlStatus read_name(void *context, HlStoreRow *row, HlError *) {
    Reading *reading = context;
    HL_APPEND(reading->arena, reading->names, hl_store_next_text(row, reading->arena));
    return HL_OK;
}

static HlStatus read_table(void *context, HlStoreRow *row, HlError *) {
    Reading *reading = context;
    HlTable *table = reading->table = HL_NEW(reading->arena, HlTable);
    table->database = hl_store_next_text(row, reading->arena);
    table->name = hl_store_next_text(row, reading->arena);
    table->id = hl_store_next_integer(row);
    const char *kind = hl_store_next_text(row, reading->arena);
    for (size_t i = 0; i < HL_COUNT_OF(kind_names); i++) {
        table->kind = hl_text_equals(kind, kind_names[i]) ? (HlTableKind)i : table->kind;
    }
    table->location = hl_store_next_text(row, reading->arena);
    table->format.input_format = hl_store_next_text(row, reading->arena);
    table->format.output_format = hl_store_next_text(row, reading->arena);
    table->format.serde = hl_store_next_text(row, reading->arena);
    return HL_OK;
}

static HlStatus read_column(void *context, HlStoreRow *row, HlError *err) {
    Reading *reading = context;
    HlColumnDefinition column = {.name = hl_store_next_text(row, reading->arena)};
    HL_TRY(hl_parse_type_text(reading->arena, hl_store_next_text(row, reading->arena), &column.type,
                              err));
    column.comment = hl_store_next_text(row, reading->arena);
    HL_APPEND(reading->arena, &reading->table->columns, column);
    return HL_OK;
}

static HlStatus read_property(void *context, HlStoreRow *row, HlError *) {
    Reading *reading = context;
    HlProperties *properties = hl_store_next_integer(row) ? &reading->table->format.serde_properties
                                                          : &reading->table->properties;
    const char *key = hl_store_next_text(row, reading->arena);
    HL_APPEND(reading->arena, properties, {key, hl_store_next_text(row, reading->arena)});
    return HL_OK;
}

static HlStatus read_whole_table(HlStore *store, const char *database, const char *name,
                                 Reading *reading, HlError *err) {
    HlStoreValue key[] = {hl_store_text(database), hl_store_text(name)};
    HL_TRY(hl_store_query(store, "SELECT * FROM tables WHERE database = ? AND name = ?", key,
                          read_table, reading, err));
    if (!reading->table) {
        return HL_OK;
    }
    HlStoreValue id = hl_store_integer(reading->table->id);
    HL_TRY(hl_store_query(
        store, "SELECT name, type, comment FROM columns WHERE owner = ? ORDER BY position", &id,
        read_column, reading, err));
    return hl_store_query(
        store,
        "SELECT is_serde, key, value FROM properties WHERE owner = ? ORDER BY is_serde, position",
        &id, read_property, reading, err);
}

HlStatus hl_catalog_find_table(HlCatalog *catalog, HlArena *arena, const char *database,
                               const char *name, HlTable **table, HlError *err) {
    Reading reading = {.arena = arena};
    /* The savepoint keeps another connection's change from landing between the queries. */
    HL_TRY(hl_store_change(catalog->store, "SAVEPOINT reading", NULL, err));
    HlStatus status = read_whole_table(catalog->store, database, name, &reading, err);
    HL_TRY(hl_store_change(catalog->store, "RELEASE reading", NULL, err));
    *table = reading.table;
    return status;
}

HlStatus hl_catalog_database_location(HlCatalog *catalog, HlArena *arena, const char *database,
                                      const char **location, HlError *err) {
    HlNameList found = {0};
    HL_TRY(hl_store_query(catalog->store, "SELECT location FROM databases WHERE name = ?",
                          (HlStoreValue[]){hl_store_text(database)}, read_name,
                          &(Reading){arena, .names = &found}, err));
    if (found.count == 0) {
        return hl_fail(err, HL_ERROR_NO_DATABASE, "Database does not exist: %s", database);
    }
    *location = found.items[0];
    return HL_OK;
}

HlStatus hl_catalog_list_tables(HlCatalog *catalog, HlArena *arena, const char *database,
                                HlNameList *names, HlError *err) {
    return hl_store_query(catalog->store,
                          "SELECT name FROM tables WHERE database = ? ORDER BY name",
                          (HlStoreValue[]){hl_store_text(database)}, read_name,
                          &(Reading){arena, .names = names}, err);
}

HlStatus hl_catalog_get_table(HlCatalog *catalog, HlArena *arena, const char *current_database,
                              HlQualifiedName name, HlTable **table, HlError *err) {
    const char *database = name.database ? name.database : current_database;
    HL_TRY(hl_catalog_find_table(catalog, arena, database, name.name, table, err));
    if (*table) {
        return HL_OK;
    }
    HlNameList others = {0};
    HL_TRY(hl_catalog_list_tables(catalog, arena, database, &others, err));
    (void)hl_fail_at(err, HL_ERROR_NO_TABLE, name.span, "Table not found %s in database %s",
                     name.name, database);
    return hl_suggest_from(name.name, &others, err);
}

HlStatus hl_catalog_table_is_current(HlCatalog *catalog, const HlTable *table, bool *is_current,
                                     HlError *err) {
    int64_t id = 0;
    HlStoreValue key[] = {hl_store_text(table->database), hl_store_text(table->name)};
    HL_TRY(hl_store_query_integer(
        catalog->store, "SELECT id FROM tables WHERE database = ? AND name = ?", key, &id, err));
    *is_current = id == table->id;
    return HL_OK;
}

/* ---- Writing ---- */

static HlStatus add_properties(HlStore *store, int64_t owner, bool is_serde,
                               const HlProperties *properties, HlError *err) {
    for (size_t i = 0; i < properties->count; i++) {
        HlStoreValue row[] = {hl_store_integer(owner), hl_store_integer(is_serde),
                              hl_store_integer((int64_t)i), hl_store_text(properties->items[i].key),
                              hl_store_text(properties->items[i].value)};
        HL_TRY(hl_store_change(store, "INSERT INTO properties VALUES (?, ?, ?, ?, ?)", row, err));
    }
    return HL_OK;
}

HlStatus hl_catalog_add_table(HlCatalog *catalog, HlArena *arena, HlTable *table, HlError *err) {
    HL_TRY(hl_store_query_integer(catalog->store, "SELECT random()", NULL, &table->id, err));
    HlStoreValue row[] = {
        hl_store_text(table->database),
        hl_store_text(table->name),
        hl_store_integer(table->id),
        hl_store_text(kind_names[table->kind]),
        hl_store_text(table->location),
        hl_store_text(table->format.input_format),
        hl_store_text(table->format.output_format),
        hl_store_text(table->format.serde),
    };
    HL_TRY(hl_store_change(catalog->store, "INSERT INTO tables VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                           row, err));
    for (size_t i = 0; i < table->columns.count; i++) {
        const HlColumnDefinition *column = &table->columns.items[i];
        HlStoreValue values[] = {
            hl_store_integer(table->id), hl_store_integer((int64_t)i), hl_store_text(column->name),
            hl_store_text(hl_type_to_text(arena, column->type)), hl_store_text(column->comment)};
        HL_TRY(hl_store_change(catalog->store, "INSERT INTO columns VALUES (?, ?, ?, ?, ?)", values,
                               err));
    }
    HL_TRY(add_properties(catalog->store, table->id, false, &table->properties, err));
    return add_properties(catalog->store, table->id, true, &table->format.serde_properties, err);
}

HlStatus hl_catalog_remove_table(HlCatalog *catalog, const HlTable *table, HlError *err) {
    HlStoreValue id = hl_store_integer(table->id);
    HL_TRY(hl_store_change(catalog->store, "DELETE FROM columns WHERE owner = ?", &id, err));
    HL_TRY(hl_store_change(catalog->store, "DELETE FROM properties WHERE owner = ?", &id, err));
    HlStoreValue key[] = {hl_store_text(table->database), hl_store_text(table->name)};
    return hl_store_change(catalog->store, "DELETE FROM tables WHERE database = ? AND name = ?",
                           key, err);
}
