#include "syntax/macro_command.h"

bool hl_at_macro_command(const HlParser *parser) {
    return hl_at(parser, "CREATE TEMPORARY MACRO") || hl_at(parser, "DROP TEMPORARY MACRO");
}

static HlAstMacro parse_macro(HlParser *parser) {
    HlAstMacro macro = {0};
    hl_expect(parser, "(");
    for (bool has_more = !hl_at(parser, ")"); has_more; has_more = hl_accept(parser, ",")) {
        HlColumnDefinition parameter = {.name = hl_parse_name(parser, "a parameter name")};
        parameter.type = hl_parse_type(parser);
        HL_APPEND(parser->arena, &macro.parameters, parameter);
    }
    hl_expect(parser, ")");
    macro.body = hl_parse_expression(parser);
    return macro;
}

HlAstMacroCommand *hl_parse_macro_command(HlParser *parser) {
    HlAstMacroCommand *command = HL_NEW(parser->arena, HlAstMacroCommand);
    bool creates = hl_accept(parser, "CREATE TEMPORARY MACRO");
    if (!creates) {
        hl_expect(parser, "DROP TEMPORARY MACRO");
        command->if_exists = hl_accept(parser, "IF EXISTS");
    }
    command->span = hl_peek(parser, 0).span;
    command->name = hl_parse_name(parser, "a macro name");
    if (creates) {
        HlSpan start = hl_peek(parser, 0).span;
        command->macro = parse_macro(parser);
        command->definition = hl_parser_text_since(parser, start);
    }
    return command;
}

HlStatus hl_parse_macro_text(HlArena *arena, const char *definition, HlAstMacro *macro,
                             HlError *err) {
    HlParser parser = hl_parser_new(arena, hl_string(definition), err);
    *macro = parse_macro(&parser);
    return hl_parser_finish(&parser);
}
