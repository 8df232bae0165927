/* CREATE, ALTER and DROP DATABASE, and USE. */
#include "base/user.h"
#include "catalog/function.h"
#include "commands/ddl/ddl.h"

static const char *default_location(HlArena *arena, const char *name) {
    return hl_arena_printf(arena, "%s.db", hl_folder_name_for(arena, name));
}

static HlStatus apply(HlStatement *statement, const HlAstDatabaseCommand *command,
                      HlDatabase *database, HlError *err) {
    if (command->location) {
        HL_TRY(hl_location_resolve(statement, command->location, &database->location, err));
    }
    if (command->managed_location) {
        HL_TRY(hl_location_resolve(statement, command->managed_location,
                                   &database->managed_location, err));
    }
    if (command->owner.name) {
        database->owner = command->owner.name;
        database->owner_type = command->owner.type;
    }
    hl_properties_set_all(&database->properties, statement->arena, &command->properties);
    return hl_catalog_put_database(statement->binder.catalog, statement->arena, database, err);
}

static HlStatus create_database(HlStatement *statement, const HlAstDatabaseCommand *command,
                                HlError *err) {
    HlDatabase *existing = NULL;
    HL_TRY(hl_check_name(command->name, "database", command->span, err));
    HL_TRY(hl_catalog_find_database(statement->binder.catalog, statement->arena, command->name,
                                    &existing, err));
    if (existing) {
        return command->is_conditional
                   ? HL_OK
                   : hl_fail(err, HL_ERROR_SEMANTIC, "Database %s already exists", command->name);
    }
    HlDatabase database = {.name = command->name,
                           .location = default_location(statement->arena, command->name),
                           .comment = command->comment,
                           .owner = hl_user_name(statement->arena),
                           .owner_type = "USER"};
    HL_TRY(apply(statement, command, &database, err));
    return hl_location_create(statement, database.location, err);
}

static HlStatus check_empty(HlStatement *statement, const HlDatabase *database,
                            const HlNameList *tables, HlError *err) {
    const char *prefix = hl_arena_printf(statement->arena, "%s.", database->name);
    const char *member = tables->count > 0 ? tables->items[0] : NULL;
    HlNameList functions = {0};
    HL_TRY(hl_catalog_list_functions(statement->binder.catalog, statement->arena, &functions, err));
    for (size_t i = 0; !member && i < functions.count; i++) {
        member = hl_string_starts_with(hl_string(functions.items[i]), hl_string(prefix))
                     ? functions.items[i]
                     : NULL;
    }
    return member ? hl_fail(err, HL_ERROR_SEMANTIC,
                            "Database %s is not empty: it has %s. CASCADE drops all that it has",
                            database->name, member)
                  : HL_OK;
}

static HlStatus drop_tables(HlStatement *statement, const HlDatabase *database,
                            const HlNameList *names, HlError *err) {
    for (size_t i = 0; i < names->count; i++) {
        for (int is_temporary = 0; is_temporary <= 1; is_temporary++) {
            HlTable *table = NULL;
            HL_TRY(hl_catalog_find_table_among(statement->binder.catalog, statement->arena,
                                               is_temporary, database->name, names->items[i],
                                               &table, err));
            if (table) {
                HL_TRY(hl_table_drop(statement, table, false, err));
            }
        }
    }
    return HL_OK;
}

/* Hive removes the database's folder wherever it is. One that the user chose may hold other files.
 */
static HlStatus drop_database(HlStatement *statement, const HlDatabase *database, bool cascade,
                              HlError *err) {
    HlNameList tables = {0};
    if (hl_text_equals(database->name, "default")) {
        return hl_fail(err, HL_ERROR_SEMANTIC, "the default database cannot be dropped");
    }
    HL_TRY(hl_catalog_list_tables(statement->binder.catalog, statement->arena, database->name,
                                  &tables, err));
    HL_TRY(cascade ? drop_tables(statement, database, &tables, err)
                   : check_empty(statement, database, &tables, err));
    if (hl_text_equals(database->location, default_location(statement->arena, database->name))) {
        HL_TRY(hl_transaction_discard(statement->transaction,
                                      hl_location_path(statement, database->location), false, err));
    }
    return hl_catalog_remove_database(statement->binder.catalog, database, err);
}

static HlStatus change_database(HlStatement *statement, const HlAstDatabaseCommand *command,
                                HlError *err) {
    HlDatabase *database = NULL;
    if (command->action == HL_DATABASE_CREATE) {
        return create_database(statement, command, err);
    }
    if (hl_catalog_get_database(statement->binder.catalog, statement->arena, command->name,
                                &database, err) != HL_OK) {
        return err->kind == HL_ERROR_NO_DATABASE && command->is_conditional ? HL_OK : HL_FAILED;
    }
    return command->action == HL_DATABASE_DROP
               ? drop_database(statement, database, command->cascade, err)
               : apply(statement, command, database, err);
}

HlStatus hl_run_database_command(HlStatement *statement, const HlAstDatabaseCommand *command,
                                 HlError *err) {
    HlSession *session = statement->session;
    if (command->action == HL_DATABASE_USE) {
        HlDatabase *database = NULL;
        HL_TRY(hl_catalog_get_database(statement->binder.catalog, statement->arena, command->name,
                                       &database, err));
        session->database = hl_string_to_text(session->arena, hl_string(database->name));
        return HL_OK;
    }
    HL_TRY(hl_transaction_lock(statement->transaction, err));
    HL_TRY(change_database(statement, command, err));
    return hl_transaction_commit(statement->transaction, err);
}
