/* CREATE and DROP TEMPORARY MACRO. */
#include "binder/macro.h"

#include "commands/statement.h"

HlStatus hl_run_macro_command(HlStatement *statement, const HlAstMacroCommand *command,
                              HlError *err) {
    HlSession *session = statement->session;
    if (command->definition) {
        HL_TRY(hl_macro_check(&statement->binder, &command->macro, err));
    } else if (!hl_macro_find(session->macros, command->name)) {
        return command->if_exists ||
                       hl_properties_get_boolean(&session->settings,
                                                 "hive.exec.drop.ignorenonexistent", true)
                   ? HL_OK
                   : hl_fail_at(err, HL_ERROR_NO_FUNCTION, command->span, "Invalid function %s",
                                command->name);
    }
    session->macros =
        hl_macro_add(session->arena, session->macros, command->name, command->definition);
    return HL_OK;
}
