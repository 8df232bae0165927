#include "syntax/function_command.h"

bool hl_at_function_command(const HlParser *parser) {
    return (hl_at(parser, "CREATE") || hl_at(parser, "DROP")) &&
           (hl_at_ahead(parser, 1, "FUNCTION") || hl_at_ahead(parser, 1, "TEMPORARY FUNCTION"));
}

HlAstFunctionCommand *hl_parse_function_command(HlParser *parser) {
    HlAstFunctionCommand *command = HL_NEW(parser->arena, HlAstFunctionCommand);
    command->kind = hl_at(parser, "CREATE") ? HL_COMMAND_CREATE_FUNCTION : HL_COMMAND_DROP_FUNCTION;
    hl_advance(parser);
    if (!hl_accept(parser, "TEMPORARY FUNCTION")) {
        hl_parser_unsupported(parser, "permanent functions");
    }
    command->if_exists = command->kind == HL_COMMAND_DROP_FUNCTION &&
                         hl_accept(parser, "IF EXISTS");
    command->name = hl_parse_qualified_name(parser, "a function name");
    if (command->kind == HL_COMMAND_CREATE_FUNCTION) {
        hl_expect(parser, "AS");
        command->class_name = hl_parse_text(parser);
    }
    return command;
}
