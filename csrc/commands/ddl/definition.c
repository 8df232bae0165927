#include "commands/ddl/ddl.h"

/* An error with no position of its own is put at the name of what was being defined. */
static HlStatus locate(HlStatus status, HlSpan name, HlError *err) {
    bool is_about_name = status != HL_OK && err->kind <= HL_ERROR_UNSUPPORTED;
    return is_about_name ? hl_error_locate(err, name) : status;
}

HlStatus hl_run_definition(HlStatement *statement, const HlAstDefinition *definition,
                           HlError *err) {
    if (definition->create_table) {
        return locate(hl_run_create_table(statement, definition->create_table, err),
                      definition->create_table->name.span, err);
    }
    if (statement->explanation) {
        return HL_OK;
    }
    if (definition->database) {
        return locate(hl_run_database_command(statement, definition->database, err),
                      definition->database->span, err);
    }
    if (definition->create_view) {
        return locate(hl_run_create_view(statement, definition->create_view, err),
                      definition->create_view->name.span, err);
    }
    if (definition->alter_table) {
        return locate(hl_run_alter_table(statement, definition->alter_table, err),
                      definition->alter_table->name.span, err);
    }
    return hl_run_drop_table(statement, definition->drop_table, err);
}
