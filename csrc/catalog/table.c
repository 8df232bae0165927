#include "catalog/table.h"

#include "base/suggest.h"
#include "catalog/layout.h"
#include "catalog/lists.h"

const char *hl_table_kind_name(HlTableKind kind) {
    static const char *const names[] = {"MANAGED_TABLE", "EXTERNAL_TABLE", "VIRTUAL_VIEW"};
    return names[kind];
}

size_t hl_columns_find(const HlColumnDefinitionList *columns, const char *name) {
    for (size_t i = 0; i < columns->count; i++) {
        if (hl_text_equals(columns->items[i].name, name)) {
            return i;
        }
    }
    return HL_NOT_FOUND;
}

HlNameList hl_columns_names(HlArena *arena, const HlColumnDefinitionList *columns) {
    HlNameList names = {0};
    for (size_t i = 0; i < columns->count; i++) {
        HL_APPEND(arena, &names, columns->items[i].name);
    }
    return names;
}

bool hl_columns_equal(const HlColumnDefinitionList *left, const HlColumnDefinitionList *right) {
    for (size_t i = 0; i < hl_min(left->count, right->count); i++) {
        if (!hl_text_equals(left->items[i].name, right->items[i].name) ||
            !hl_type_equals(left->items[i].type, right->items[i].type)) {
            return false;
        }
    }
    return left->count == right->count;
}

HlColumnDefinitionList hl_table_all_columns(HlArena *arena, const HlTable *table) {
    HlColumnDefinitionList all = {0};
    for (size_t i = 0; i < table->columns.count; i++) {
        HL_APPEND(arena, &all, table->columns.items[i]);
    }
    for (size_t i = 0; i < table->partition_columns.count; i++) {
        HL_APPEND(arena, &all, table->partition_columns.items[i]);
    }
    return all;
}

/* ---- Reading ---- */

typedef struct {
    HlArena *arena;
    HlStore *store;
    HlTable *table;
} Reading;

static HlStatus read_constraint(void *context, HlStoreRow *row, HlError *) {
    const Reading *reading = context;
    HlArena *arena = reading->arena;
    HlConstraint constraint = {.name = hl_store_next_text(row, arena)};
    const char *kind = hl_store_next_text(row, arena);
    while (constraint.kind < HL_CONSTRAINT_CHECK &&
           !hl_text_equals(kind, hl_constraint_kind_name(constraint.kind))) {
        constraint.kind++;
    }
    constraint.columns = hl_store_next_names(row, arena);
    constraint.expression = hl_store_next_text(row, arena);
    constraint.parent.database = hl_store_next_text(row, arena);
    constraint.parent.name = hl_store_next_text(row, arena);
    constraint.parent_columns = hl_store_next_names(row, arena);
    constraint.is_enabled = hl_store_next_integer(row);
    constraint.is_relied_on = hl_store_next_integer(row);
    HL_APPEND(arena, &reading->table->constraints, constraint);
    return HL_OK;
}

/* The inner queries run while the row is open, so they see the same state of the metastore. */
static HlStatus read_table(void *context, HlStoreRow *row, HlError *err) {
    Reading *reading = context;
    HlArena *arena = reading->arena;
    HlTable *table = reading->table = HL_NEW(arena, HlTable);
    table->database = hl_store_next_text(row, arena);
    table->name = hl_store_next_text(row, arena);
    table->id = hl_store_next_integer(row);
    table->version = hl_store_next_integer(row);
    const char *kind = hl_store_next_text(row, arena);
    while (table->kind < HL_TABLE_VIEW && !hl_text_equals(kind, hl_table_kind_name(table->kind))) {
        table->kind++;
    }
    table->location = hl_store_next_text(row, arena);
    table->owner = hl_store_next_text(row, arena);
    table->owner_type = hl_store_next_text(row, arena);
    table->create_time = hl_store_next_integer(row);
    table->layout_number = hl_store_next_integer(row);
    HL_TRY(hl_store_next_columns(row, arena, &table->partition_columns, err));
    table->skew.columns = hl_store_next_names(row, arena);
    table->skew.values = hl_store_next_names(row, arena);
    table->skew.has_directories = hl_store_next_integer(row);
    table->properties = hl_store_next_properties(row, arena);
    table->view_text = hl_store_next_text(row, arena);
    table->view_database = hl_store_next_text(row, arena);
    table->view_outputs = hl_store_next_names(row, arena);

    HlTableLayout layout;
    HL_TRY(hl_layout_read(reading->store, arena, table->id, table->layout_number, &layout, err));
    table->columns = layout.columns;
    table->format = layout.format;
    table->bucketing = layout.bucketing;
    return hl_store_query(
        reading->store,
        "SELECT name, kind, columns, expression, parent_database, parent_table, parent_columns, "
        "is_enabled, is_relied_on FROM constraints WHERE table_id = ? ORDER BY position",
        (HlStoreValue[]){hl_store_integer(table->id)}, read_constraint, reading, err);
}

HlStatus hl_catalog_find_table_among(HlCatalog *catalog, HlArena *arena, bool is_temporary,
                                     const char *database, const char *name, HlTable **table,
                                     HlError *err) {
    Reading reading = {.arena = arena, .store = hl_catalog_store(catalog, is_temporary)};
    HlStoreValue key[] = {hl_store_text(database), hl_store_text(name)};
    if (reading.store) {
        HL_TRY(hl_store_query(reading.store, "SELECT * FROM tables WHERE database = ? AND name = ?",
                              key, read_table, &reading, err));
    }
    if (reading.table) {
        reading.table->is_temporary = is_temporary;
    }
    *table = reading.table;
    return HL_OK;
}

HlStatus hl_catalog_find_table(HlCatalog *catalog, HlArena *arena, const char *database,
                               const char *name, HlTable **table, HlError *err) {
    HL_TRY(hl_catalog_find_table_among(catalog, arena, true, database, name, table, err));
    return *table ? HL_OK
                  : hl_catalog_find_table_among(catalog, arena, false, database, name, table, err);
}

HlStatus hl_catalog_list_tables(HlCatalog *catalog, HlArena *arena, const char *database,
                                HlNameList *names, HlError *err) {
    static const char *const sql = "SELECT name FROM tables WHERE database = ?";
    HlStoreValue key = hl_store_text(database);
    HlNameList temporary = {0};
    HL_TRY(hl_store_query_names(catalog->store, sql, &key, arena, names, err));
    if (catalog->temporary_store) {
        HL_TRY(hl_store_query_names(catalog->temporary_store, sql, &key, arena, &temporary, err));
    }
    for (size_t i = 0; i < temporary.count; i++) {
        if (hl_names_find(names, temporary.items[i]) == HL_NOT_FOUND) {
            HL_APPEND(arena, names, temporary.items[i]);
        }
    }
    hl_names_sort(names);
    return HL_OK;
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
    int64_t version = 0;
    HlStoreValue key[] = {hl_store_text(table->database), hl_store_text(table->name),
                          hl_store_integer(table->id)};
    HL_TRY(hl_store_query_integer(
        hl_catalog_store(catalog, table->is_temporary),
        "SELECT version FROM tables WHERE database = ? AND name = ? AND id = ?", key, &version,
        err));
    *is_current = version == table->version;
    return HL_OK;
}

HlStatus hl_catalog_location_is_taken(HlCatalog *catalog, const char *location, bool *is_taken,
                                      HlError *err) {
    int64_t count = 0;
    HL_TRY(hl_store_query_integer(catalog->store, "SELECT count(*) FROM tables WHERE location = ?",
                                  (HlStoreValue[]){hl_store_text(location)}, &count, err));
    *is_taken = count > 0;
    return HL_OK;
}

/* ---- Writing ---- */

static HlStatus add_constraints(HlStore *store, HlArena *arena, const HlTable *table,
                                HlError *err) {
    for (size_t i = 0; i < table->constraints.count; i++) {
        const HlConstraint *constraint = &table->constraints.items[i];
        HlStoreValue row[] = {
            hl_store_integer(table->id),
            hl_store_integer((int64_t)i),
            hl_store_text(constraint->name),
            hl_store_text(hl_constraint_kind_name(constraint->kind)),
            hl_store_names(arena, &constraint->columns),
            hl_store_text(constraint->expression),
            hl_store_text(constraint->parent.database),
            hl_store_text(constraint->parent.name),
            hl_store_names(arena, &constraint->parent_columns),
            hl_store_integer(constraint->is_enabled),
            hl_store_integer(constraint->is_relied_on),
        };
        HL_TRY(hl_store_change(
            store, "INSERT INTO constraints VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row, err));
    }
    return HL_OK;
}

static HlStatus remove_constraints(HlStore *store, const HlTable *table, HlError *err) {
    return hl_store_change(store, "DELETE FROM constraints WHERE table_id = ?",
                           (HlStoreValue[]){hl_store_integer(table->id)}, err);
}

/* The foreign keys that reference a table follow it when it is renamed. */
static HlStatus redirect_references(HlStore *store, const HlTable *table, HlError *err) {
    HlStoreValue row[] = {hl_store_text(table->database), hl_store_text(table->name),
                          hl_store_integer(table->id)};
    return hl_store_change(
        store,
        "UPDATE constraints SET parent_database = ?, parent_table = ? WHERE (parent_database, "
        "parent_table) = (SELECT database, name FROM tables WHERE id = ?)",
        row, err);
}

HlStatus hl_catalog_put_table(HlCatalog *catalog, HlArena *arena, HlTable *table, HlError *err) {
    if (table->is_temporary) {
        HL_TRY(hl_catalog_open_temporary(catalog, err));
    }
    HlStore *store = hl_catalog_store(catalog, table->is_temporary);
    HlTableLayout layout = hl_table_layout(table);
    if (table->id == 0) {
        HL_TRY(hl_store_query_integer(store, "SELECT random() | 1", NULL, &table->id, err));
    }
    HL_TRY(remove_constraints(store, table, err));
    HL_TRY(add_constraints(store, arena, table, err));
    HL_TRY(redirect_references(store, table, err));
    HL_TRY(hl_layout_store(store, arena, table->id, &layout, &table->layout_number, err));
    HlStoreValue row[] = {
        hl_store_text(table->database),
        hl_store_text(table->name),
        hl_store_integer(table->id),
        hl_store_integer(++table->version),
        hl_store_text(hl_table_kind_name(table->kind)),
        hl_store_text(table->location),
        hl_store_text(table->owner),
        hl_store_text(table->owner_type),
        hl_store_integer(table->create_time),
        hl_store_integer(table->layout_number),
        hl_store_columns(arena, &table->partition_columns),
        hl_store_names(arena, &table->skew.columns),
        hl_store_names(arena, &table->skew.values),
        hl_store_integer(table->skew.has_directories),
        hl_store_properties(arena, &table->properties),
        hl_store_text(table->view_text),
        hl_store_text(table->view_database),
        hl_store_names(arena, &table->view_outputs),
    };
    return hl_store_change(
        store, "REPLACE INTO tables VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        row, err);
}

HlStatus hl_catalog_remove_table(HlCatalog *catalog, const HlTable *table, HlError *err) {
    HlStore *store = hl_catalog_store(catalog, table->is_temporary);
    HlStoreValue id = hl_store_integer(table->id);
    HlStoreValue name[] = {hl_store_text(table->database), hl_store_text(table->name)};
    HL_TRY(hl_store_change(store, "DELETE FROM partitions WHERE table_id = ?", &id, err));
    HL_TRY(hl_store_change(store, "DELETE FROM layouts WHERE table_id = ?", &id, err));
    HL_TRY(hl_store_change(store,
                           "DELETE FROM constraints WHERE parent_database = ? AND parent_table = ?",
                           name, err));
    HL_TRY(remove_constraints(store, table, err));
    return hl_store_change(store, "DELETE FROM tables WHERE id = ?", &id, err);
}
