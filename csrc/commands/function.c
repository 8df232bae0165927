/* CREATE, DROP, RELOAD and SHOW of functions. */
#include "base/name_pattern.h"
#include "binder/macro.h"
#include "catalog/database.h"
#include "commands/describe_function.h"
#include "commands/resource.h"

static void keep_resource(HlArena *arena, HlStoredFunction *definition,
                          const HlResource *resource) {
    static const char *const kinds[] = {"jar", "file", "archive"};
    HL_APPEND(arena, &definition->resources, {kinds[resource->kind], resource->uri});
}

static HlStatus fetch_resources(HlStatement *statement, const HlAstFunctionCommand *command,
                                HlResourceList *resources, HlError *err) {
    for (size_t i = 0; i < command->resources.count; i++) {
        HlAstResource given = command->resources.items[i];
        HlResource resource;
        HL_TRY(
            hl_session_fetch_resource(statement->session, given.kind, given.uri, &resource, err));
        if (!hl_path_exists(resource.path) && !hl_session_excuses(statement->session, &resource)) {
            return hl_fail(err, HL_ERROR_IO, "%s does not exist", resource.uri);
        }
        HL_APPEND(statement->arena, resources, resource);
    }
    return HL_OK;
}

/* Without USING, a function keeps the added resource that it was found in. */
static HlStatus load_and_register(HlStatement *statement, HlStoredFunction *definition,
                                  HlError *err) {
    HlSession *session = statement->session;
    HlUdfHandle handle;
    HL_TRY(hl_session_load_function(session, statement->arena, definition, &handle, err));
    for (size_t i = 0;
         handle.resource && definition->resources.count == 0 && i < session->resources.count; i++) {
        if (hl_text_equals(session->resources.items[i].path, handle.resource)) {
            keep_resource(statement->arena, definition, &session->resources.items[i]);
        }
    }
    return hl_registry_add(session->registry,
                           definition->database ? HL_ORIGIN_PERSISTENT : HL_ORIGIN_TEMPORARY,
                           definition, handle, err);
}

static HlStatus check_is_new(HlStatement *statement, const HlStoredFunction *definition,
                             HlError *err) {
    HlCatalog *catalog = statement->binder.catalog;
    HlDatabase *database = NULL;
    HlStoredFunction *existing = NULL;
    HL_TRY(
        hl_catalog_get_database(catalog, statement->arena, definition->database, &database, err));
    HL_TRY(hl_catalog_find_function(catalog, statement->arena, definition->database,
                                    definition->name, &existing, err));
    return existing
               ? hl_fail(err, HL_ERROR_SEMANTIC, "Function %s already exists", definition->name)
               : HL_OK;
}

/* It is checked twice, since the user's code must not be loaded under the lock. */
static HlStatus create_permanent(HlStatement *statement, HlStoredFunction *definition,
                                 HlError *err) {
    HL_TRY(check_is_new(statement, definition, err));
    HL_TRY(load_and_register(statement, definition, err));
    HL_TRY(hl_transaction_lock(statement->transaction, err));
    HL_TRY(check_is_new(statement, definition, err));
    HL_TRY(hl_catalog_add_function(statement->binder.catalog, statement->arena, definition, err));
    return hl_transaction_commit(statement->transaction, err);
}

static const char *database_of(const HlStatement *statement, const HlAstFunctionCommand *command) {
    if (command->is_temporary) {
        return NULL;
    }
    return command->name.database ? command->name.database : statement->session->database;
}

static HlStatus create_function(HlStatement *statement, const HlAstFunctionCommand *command,
                                HlError *err) {
    HlStoredFunction definition = {database_of(statement, command), command->name.name,
                                   command->class_name};
    HlResourceList resources = {0};
    HL_TRY(fetch_resources(statement, command, &resources, err));
    for (size_t i = 0; i < resources.count; i++) {
        keep_resource(statement->arena, &definition, &resources.items[i]);
    }
    if ((command->is_temporary ? load_and_register : create_permanent)(statement, &definition,
                                                                       err) != HL_OK) {
        return HL_FAILED;
    }
    for (size_t i = 0; i < resources.count; i++) {
        hl_session_add_resource(statement->session, resources.items[i]);
    }
    return HL_OK;
}

static HlStatus drop_permanent(HlStatement *statement, const char *database, const char *name,
                               bool *is_dropped, HlError *err) {
    HlStoredFunction *stored = NULL;
    HL_TRY(hl_transaction_lock(statement->transaction, err));
    HL_TRY(hl_catalog_find_function(statement->binder.catalog, statement->arena, database, name,
                                    &stored, err));
    if (stored) {
        HL_TRY(hl_catalog_remove_function(statement->binder.catalog, stored, err));
    }
    HL_TRY(hl_transaction_commit(statement->transaction, err));
    hl_registry_remove(statement->session->registry, database, name);
    *is_dropped = stored != NULL;
    return HL_OK;
}

static HlStatus drop_function(HlStatement *statement, const HlAstFunctionCommand *command,
                              HlError *err) {
    HlQualifiedName name = command->name;
    bool is_dropped = false;
    HlOverloads builtin = {0};
    if (!command->is_temporary) {
        HL_TRY(drop_permanent(statement, database_of(statement, command), name.name, &is_dropped,
                              err));
    }
    if (is_dropped ||
        (!name.database && hl_registry_remove(statement->session->registry, NULL, name.name))) {
        return HL_OK;
    }
    if (!name.database) {
        HL_TRY(hl_builtins_find(statement->arena, name.name, &builtin, err));
    }
    if (builtin.count > 0) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, name.span, "Cannot drop native function %s",
                          name.name);
    }
    return command->if_exists || hl_properties_get_boolean(statement->environment.settings,
                                                           "hive.exec.drop.ignorenonexistent", true)
               ? HL_OK
               : hl_fail_at(err, HL_ERROR_NO_FUNCTION, name.span, "Invalid function %s", name.name);
}

static HlStatus show_functions(HlStatement *statement, const char *pattern, HlError *err) {
    HlNameList names = {0};
    HlNameList shown = {0};
    HL_TRY(hl_registry_list(statement->session->registry, statement->arena, &names, err));
    hl_macros_list(statement->session->macros, statement->arena, &names);
    hl_names_sort(&names);
    for (size_t i = 0; i < names.count; i++) {
        bool is_repeated = i > 0 && hl_text_equals(names.items[i], names.items[i - 1]);
        if (!is_repeated && hl_name_matches(names.items[i], pattern)) {
            HL_APPEND(statement->arena, &shown, names.items[i]);
        }
    }
    hl_statement_show(statement, (const char *[]){"tab_name"}, 1, &shown);
    return HL_OK;
}

HlStatus hl_run_function_command(HlStatement *statement, const HlAstFunctionCommand *command,
                                 HlError *err) {
    if (command->is_temporary && command->name.database) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, command->name.span,
                          "a temporary function belongs to no database");
    }
    switch (command->kind) {
    case HL_COMMAND_CREATE_FUNCTION:
        return create_function(statement, command, err);
    case HL_COMMAND_DROP_FUNCTION:
        return drop_function(statement, command, err);
    case HL_COMMAND_RELOAD_FUNCTIONS:
        hl_registry_reload(statement->session->registry);
        return HL_OK;
    case HL_COMMAND_SHOW_FUNCTIONS:
        return show_functions(statement, command->pattern, err);
    case HL_COMMAND_DESCRIBE_FUNCTION:
        return hl_describe_function(statement, command, err);
    }
    __builtin_unreachable();
}
