/* CREATE and DROP FUNCTION. */
#include "commands/statement.h"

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

HlStatus hl_run_function_command(HlStatement *statement, const HlAstFunctionCommand *command,
                                 HlError *err) {
    if (command->name.database) {
        return hl_fail_at(err, HL_ERROR_SEMANTIC, command->name.span,
                          "a temporary function belongs to no database");
    }
    return command->kind == HL_COMMAND_CREATE_FUNCTION ? create_function(statement, command, err)
                                                       : drop_function(statement, command, err);
}
