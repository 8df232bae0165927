#include "syntax/write_command.h"

HlAstInsert *hl_parse_insert(HlParser *parser, HlAstCteList ctes, HlAstRelation *from) {
    HlAstInsert *insert = HL_NEW(parser->arena, HlAstInsert);
    insert->ctes = ctes;
    hl_expect(parser, "INSERT");
    insert->overwrite = hl_accept(parser, "OVERWRITE");
    if (hl_at(parser, "LOCAL") || hl_at(parser, "DIRECTORY")) {
        hl_parser_unsupported(parser, "INSERT OVERWRITE DIRECTORY");
    }
    hl_expect(parser, insert->overwrite ? "TABLE" : "INTO");
    hl_accept(parser, "TABLE");
    insert->table = hl_parse_qualified_name(parser, "a table name");
    if (hl_at(parser, "PARTITION")) {
        hl_parser_unsupported(parser, "partitions");
    }
    if (!hl_at_query(parser, 0) && hl_accept(parser, "(")) {
        insert->columns = hl_parse_names(parser, "a column name");
        hl_expect(parser, ")");
    }
    insert->query = from ? hl_parse_select_after_from(parser, from) : hl_parse_query(parser);
    if (hl_at(parser, "INSERT")) {
        hl_parser_unsupported(parser, "several INSERT clauses");
    }
    return insert;
}

HlAstLoad *hl_parse_load(HlParser *parser) {
    HlAstLoad *load = HL_NEW(parser->arena, HlAstLoad);
    hl_expect(parser, "DATA");
    load->is_local = hl_accept(parser, "LOCAL");
    hl_expect(parser, "INPATH");
    load->path_span = hl_peek(parser, 0).span;
    load->path = hl_parse_text(parser);
    load->overwrite = hl_accept(parser, "OVERWRITE");
    hl_expect(parser, "INTO TABLE");
    load->table = hl_parse_qualified_name(parser, "a table name");
    if (hl_at(parser, "PARTITION")) {
        hl_parser_unsupported(parser, "partitions");
    }
    return load;
}
