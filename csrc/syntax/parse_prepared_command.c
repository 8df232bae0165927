#include "syntax/prepared_command.h"

bool hl_at_prepared_command(const HlParser *parser) {
    return hl_at(parser, "PREPARE") || hl_at(parser, "EXECUTE");
}

HlAstPreparedCommand *hl_parse_prepared_command(HlParser *parser) {
    HlAstPreparedCommand *command = HL_NEW(parser->arena, HlAstPreparedCommand);
    bool prepares = hl_at(parser, "PREPARE");
    hl_advance(parser);
    command->span = hl_peek(parser, 0).span;
    command->name = hl_parse_name(parser, "a name for the query");
    if (prepares) {
        hl_expect(parser, "FROM");
        HlSpan start = hl_peek(parser, 0).span;
        command->query = hl_parse_query(parser);
        command->text = hl_parser_text_since(parser, start);
        command->placeholder_count = parser->placeholder_count;
    } else if (hl_accept(parser, "USING")) {
        command->arguments = hl_parse_expressions(parser);
    }
    return command;
}
