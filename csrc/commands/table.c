/* CREATE and DROP TABLE. */
#include "catalog/database.h"
#include "commands/insert.h"

/* The name becomes a folder's, so it may hold nothing that could lead out of the database. */
static HlStatus check_name(HlQualifiedName name, HlError *err) {
    for (const char *next = name.name; *next; next++) {
        if (!hl_is_letter(*next) && !hl_is_digit(*next) && *next != '_') {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, name.span,
                              "%s is not a valid table name; use letters, digits and _", name.name);
        }
    }
    return HL_OK;
}

static HlStatus define_columns(HlStatement *statement, const HlAstCreateTable *create,
                               HlTable *table, HlRelation *rows, HlError *err) {
    table->columns = create->columns;
    if ((create->columns.count > 0) == (create->query != NULL)) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, create->name.span,
                          "a table needs either a list of columns or AS and a query");
    }
    if (create->query) {
        HL_TRY(hl_bind_query(&statement->binder, create->query, rows, err));
    }
    for (size_t i = 0; i < rows->columns.count; i++) {
        HL_APPEND(
            statement->arena, &table->columns,
            {.name = rows->columns.items[i].name, .type = rows->columns.items[i].symbol->type});
    }
    for (size_t i = 0; i < table->columns.count; i++) {
        const char *name = table->columns.items[i].name;
        if (hl_columns_find(&table->columns, name) < i) {
            return hl_fail_at(err, HL_ERROR_SEMANTIC, create->name.span,
                              "Duplicate column name: %s", name);
        }
    }
    return HL_OK;
}

static HlStatus define_storage(HlStatement *statement, const HlAstCreateTable *create,
                               HlTable *table, HlError *err) {
    HlWarehouse *warehouse = statement->session->warehouse;
    HlArena *arena = statement->arena;
    HlDatabase *database = NULL;
    HL_TRY(hl_catalog_get_database(warehouse->catalog, arena, table->database, &database, err));
    const char *path = hl_path_join(
        arena, hl_warehouse_path_of(warehouse, arena, database->location), table->name);
    if (create->location) {
        HL_TRY(hl_warehouse_resolve(warehouse, arena, create->location, &path, err));
    }
    table->location = hl_warehouse_location_of(warehouse, path);

    HlFormat format;
    HL_TRY(hl_format_named(create->file_format ? create->file_format : "textfile", &table->format,
                           err));
    table->format.serde = create->row_format.serde ? create->row_format.serde : table->format.serde;
    table->format.serde_properties = create->row_format.properties;
    hl_properties_set_all(&table->properties, arena, &create->properties);
    if (create->comment) {
        hl_properties_set(&table->properties, arena, "comment", create->comment);
    }
    return hl_format_find(&table->format, &format, err);
}

static HlStatus check_absent(HlStatement *statement, const HlAstCreateTable *create,
                             const HlTable *table, bool *is_absent, HlError *err) {
    HlTable *existing = NULL;
    HL_TRY(hl_catalog_find_table(statement->binder.catalog, statement->arena, table->database,
                                 table->name, &existing, err));
    *is_absent = existing == NULL;
    return *is_absent || create->if_not_exists
               ? HL_OK
               : hl_fail_at(err, HL_ERROR_SEMANTIC, create->name.span, "Table %s already exists",
                            table->name);
}

HlStatus hl_run_create_table(HlStatement *statement, const HlAstCreateTable *create, HlError *err) {
    HlTable *table = HL_NEW(statement->arena, HlTable);
    *table = (HlTable){.database = create->name.database ? create->name.database
                                                         : statement->session->database,
                       .name = create->name.name,
                       .kind = create->is_external ? HL_TABLE_EXTERNAL : HL_TABLE_MANAGED};
    HlRelation rows = {0};
    HlTableWriter *writer = NULL;
    bool is_absent = true;
    HL_TRY(check_name(create->name, err));
    if (create->query) {
        HL_TRY(check_absent(statement, create, table, &is_absent, err));
    }
    if (!is_absent) {
        return HL_OK;
    }
    HL_TRY(define_columns(statement, create, table, &rows, err));
    HL_TRY(define_storage(statement, create, table, err));
    if (rows.plan) {
        HL_TRY(hl_stage_rows(statement, table, rows.plan, &writer, err));
    }

    HL_TRY(hl_transaction_lock(statement->transaction, err));
    HL_TRY(check_absent(statement, create, table, &is_absent, err));
    if (!is_absent) {
        return HL_OK;
    }
    HL_TRY(hl_catalog_put_table(statement->binder.catalog, statement->arena, table, err));
    HL_TRY(hl_transaction_create_folder(
        statement->transaction,
        hl_warehouse_path_of(statement->session->warehouse, statement->arena, table->location),
        err));
    if (writer) {
        HL_TRY(hl_table_writer_publish(writer, false, err));
    }
    return hl_transaction_commit(statement->transaction, err);
}

HlStatus hl_run_drop_table(HlStatement *statement, const HlAstDropTable *drop, HlError *err) {
    HlTable *table = NULL;
    HL_TRY(hl_transaction_lock(statement->transaction, err));
    if (hl_statement_get_table(statement, drop->name, &table, err) != HL_OK) {
        bool may_be_missing = drop->if_exists ||
                              hl_properties_get_boolean(statement->environment.settings,
                                                        "hive.exec.drop.ignorenonexistent", true);
        return err->kind == HL_ERROR_NO_TABLE && may_be_missing ? HL_OK : HL_FAILED;
    }
    HL_TRY(hl_catalog_remove_table(statement->binder.catalog, table, err));
    if (table->kind == HL_TABLE_MANAGED) {
        HL_TRY(hl_transaction_discard(
            statement->transaction,
            hl_warehouse_path_of(statement->session->warehouse, statement->arena, table->location),
            drop->purge, err));
    }
    return hl_transaction_commit(statement->transaction, err);
}
