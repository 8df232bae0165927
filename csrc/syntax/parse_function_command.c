#include "syntax/function_command.h"

bool hl_at_function_command(const HlParser *parser) {
    static const char *const openings[] = {"CREATE FUNCTION",
                                           "CREATE TEMPORARY FUNCTION",
                                           "DROP FUNCTION",
                                           "DROP TEMPORARY FUNCTION",
                                           "RELOAD",
                                           "SHOW FUNCTIONS",
                                           "DESCRIBE FUNCTION",
                                           "DESC FUNCTION"};
    for (size_t i = 0; i < HL_COUNT_OF(openings); i++) {
        if (hl_at(parser, openings[i])) {
            return true;
        }
    }
    return false;
}

static HlAstResource parse_resource(HlParser *parser) {
    static const char *const kinds[] = {"JAR", "FILE", "ARCHIVE"};
    for (size_t i = 0; i < HL_COUNT_OF(kinds); i++) {
        if (hl_accept(parser, kinds[i])) {
            return (HlAstResource){(HlResourceKind)i, hl_parse_text(parser)};
        }
    }
    hl_parser_expected(parser, "JAR, FILE or ARCHIVE");
    return (HlAstResource){0};
}

/* Operators and keywords such as CASE have descriptions too. */
static HlQualifiedName parse_any_name(HlParser *parser) {
    HlToken token = hl_peek(parser, 0);
    if (hl_at_name(parser, 0) || hl_at(parser, ";") || token.kind == HL_TOKEN_END) {
        return hl_parse_qualified_name(parser, "a function name");
    }
    HlString text = token.kind == HL_TOKEN_STRING ? hl_parse_string(parser)
                                                  : hl_token_text(parser, hl_advance(parser));
    return (HlQualifiedName){.name = hl_string_to_lower_text(parser->arena, text),
                             .span = token.span};
}

static void parse_create_or_drop(HlParser *parser, HlAstFunctionCommand *command) {
    command->kind = hl_at(parser, "CREATE") ? HL_COMMAND_CREATE_FUNCTION : HL_COMMAND_DROP_FUNCTION;
    hl_advance(parser);
    command->is_temporary = hl_accept(parser, "TEMPORARY");
    hl_expect(parser, "FUNCTION");
    command->if_exists = command->kind == HL_COMMAND_DROP_FUNCTION &&
                         hl_accept(parser, "IF EXISTS");
    command->name = hl_parse_qualified_name(parser, "a function name");
    if (command->kind == HL_COMMAND_DROP_FUNCTION) {
        return;
    }
    hl_expect(parser, "AS");
    command->class_name = hl_parse_text(parser);
    for (bool has_more = hl_accept(parser, "USING"); has_more; has_more = hl_accept(parser, ",")) {
        HL_APPEND(parser->arena, &command->resources, parse_resource(parser));
    }
}

HlAstFunctionCommand *hl_parse_function_command(HlParser *parser) {
    HlAstFunctionCommand *command = HL_NEW(parser->arena, HlAstFunctionCommand);
    if (hl_accept(parser, "RELOAD FUNCTIONS") || hl_accept(parser, "RELOAD FUNCTION") ||
        hl_accept(parser, "RELOAD")) {
        command->kind = HL_COMMAND_RELOAD_FUNCTIONS;
    } else if (hl_accept(parser, "SHOW FUNCTIONS")) {
        command->kind = HL_COMMAND_SHOW_FUNCTIONS;
        command->pattern = hl_accept(parser, "LIKE") ? parse_any_name(parser).name : NULL;
    } else if (hl_accept(parser, "DESCRIBE FUNCTION") || hl_accept(parser, "DESC FUNCTION")) {
        command->kind = HL_COMMAND_DESCRIBE_FUNCTION;
        command->is_extended = hl_accept(parser, "EXTENDED");
        command->name = parse_any_name(parser);
    } else {
        parse_create_or_drop(parser, command);
    }
    return command;
}
