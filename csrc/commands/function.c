/* CREATE, DROP, RELOAD and SHOW of functions. */
#include "base/name_pattern.h"
#include "commands/describe_function.h"

static HlStatus create_function(HlStatement *statement, const HlAstFunctionCommand *command,
                                HlError *err) {
    HlSession *session = statement->session;
    HlNameList paths = {0};
    for (size_t i = session->resources.count; i-- > 0;) {
        HL_APPEND(statement->arena, &paths, session->resources.items[i].path);
    }
    HlUdfHandle handle;
    HL_TRY(session->host.load_function(
        session->host.context,
        &(HlFunctionRequest){command->name.name, command->class_name, paths.items, paths.count},
        &handle, err));
    return hl_registry_add(session->registry, command->name.name, handle, err);
}

static HlStatus drop_function(HlStatement *statement, const HlAstFunctionCommand *command,
                              HlError *err) {
    if (hl_registry_remove(statement->session->registry, command->name.name)) {
        return HL_OK;
    }
    HlOverloads builtin = {0};
    HL_TRY(hl_builtins_find(statement->arena, command->name.name, &builtin, err));
    return builtin.count > 0 ? hl_fail_at(err, HL_ERROR_SEMANTIC, command->name.span,
                                          "Cannot drop native function %s", command->name.name)
                             : HL_OK;
}

static HlStatus show_functions(HlStatement *statement, const char *pattern, HlError *err) {
    HlNameList names = {0};
    HlNameList shown = {0};
    HL_TRY(hl_registry_list(statement->session->registry, statement->arena, &names, err));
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
    if (command->kind == HL_COMMAND_SHOW_FUNCTIONS) {
        return show_functions(statement, command->pattern, err);
    }
    if (command->kind == HL_COMMAND_DESCRIBE_FUNCTION) {
        return hl_describe_function(statement, command, err);
    }
    if (command->kind == HL_COMMAND_RELOAD_FUNCTIONS) {
        return HL_OK;
    }
    if (command->kind == HL_COMMAND_CREATE_FUNCTION &&
        (!command->is_temporary || command->resources.count)) {
        return hl_fail(err, HL_ERROR_UNSUPPORTED, "hivelite does not support permanent functions");
    }
    if (command->name.database) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, command->name.span,
                          "a temporary function belongs to no database");
    }
    return command->kind == HL_COMMAND_CREATE_FUNCTION ? create_function(statement, command, err)
                                                       : drop_function(statement, command, err);
}
