/* Sort keys, and the windows that follow OVER. */
#include "syntax/parser.h"

static bool at_direction(const HlParser *parser, size_t ahead) {
    return hl_at_ahead(parser, ahead, "ASC") || hl_at_ahead(parser, ahead, "DESC") ||
           hl_at_ahead(parser, ahead, "NULLS");
}

/* "(a, b DESC)" is a list of keys, where "(a + b) * 2" and "(a, b) DESC" are one. */
static bool at_parenthesized_list(const HlParser *parser) {
    size_t open = 0;
    bool is_list = false;
    for (size_t ahead = 0; hl_peek(parser, ahead).kind != HL_TOKEN_END; ahead++) {
        open += (size_t)hl_at_ahead(parser, ahead, "(") - (size_t)hl_at_ahead(parser, ahead, ")");
        if (open == 0 || (ahead == 0 && hl_at_query(parser, 1))) {
            return is_list && !at_direction(parser, ahead + 1) &&
                   !hl_at_ahead(parser, ahead + 1, ",");
        }
        is_list |= open == 1 && (hl_at_ahead(parser, ahead, ",") || at_direction(parser, ahead));
    }
    return false;
}

HlAstSortKeyList hl_parse_sort_keys(HlParser *parser) {
    HlAstSortKeyList keys = {0};
    bool is_parenthesized = hl_at(parser, "(") && at_parenthesized_list(parser) &&
                            hl_accept(parser, "(");
    do {
        HlAstSortKey key = {.expression = hl_parse_expression(parser)};
        key.descending = !hl_accept(parser, "ASC") && hl_accept(parser, "DESC");
        if (hl_accept(parser, "NULLS FIRST")) {
            key.nulls = HL_NULLS_FIRST;
        } else if (hl_accept(parser, "NULLS LAST")) {
            key.nulls = HL_NULLS_LAST;
        }
        HL_APPEND(parser->arena, &keys, key);
    } while (hl_accept(parser, ","));
    if (is_parenthesized) {
        hl_expect(parser, ")");
    }
    return keys;
}

static int64_t parse_bound(HlParser *parser) {
    if (hl_accept(parser, "CURRENT ROW")) {
        return 0;
    }
    bool is_unbounded = hl_accept(parser, "UNBOUNDED");
    int64_t distance = is_unbounded ? 0 : hl_parse_count(parser);
    if (hl_accept(parser, "PRECEDING")) {
        return is_unbounded ? HL_UNBOUNDED_PRECEDING : -distance;
    }
    hl_expect(parser, "FOLLOWING");
    return is_unbounded ? HL_UNBOUNDED_FOLLOWING : distance;
}

static HlFrame parse_frame(HlParser *parser) {
    HlSpan start = hl_peek(parser, 0).span;
    HlFrame frame = {.by_range = hl_at(parser, "RANGE")};
    hl_advance(parser);
    bool has_end = hl_accept(parser, "BETWEEN");
    frame.start = parse_bound(parser);
    if (has_end) {
        hl_expect(parser, "AND");
        frame.end = parse_bound(parser);
    }
    if (frame.start > frame.end || frame.start == HL_UNBOUNDED_FOLLOWING ||
        frame.end == HL_UNBOUNDED_PRECEDING) {
        hl_parser_fail(parser, HL_ERROR_SEMANTIC, hl_span_since(parser, start),
                       "a window frame cannot start after it ends");
    }
    return frame;
}

void hl_parse_partitioning(HlParser *parser, HlAstWindow *window) {
    bool is_clustered = hl_accept(parser, "CLUSTER BY");
    bool is_partitioned = !is_clustered && hl_accept(parser, "PARTITION BY");
    bool is_distributed = !is_clustered && !is_partitioned && hl_accept(parser, "DISTRIBUTE BY");
    if (is_clustered || is_partitioned || is_distributed) {
        window->partition = hl_parse_expressions(parser);
    }
    for (size_t i = 0; is_clustered && i < window->partition.count; i++) {
        HL_APPEND(parser->arena, &window->order, {.expression = window->partition.items[i]});
    }
    if (hl_at(parser, is_partitioned ? "SORT BY" : "ORDER BY") &&
        (is_partitioned || is_distributed)) {
        hl_parser_expected(parser, is_partitioned ? "ORDER BY after PARTITION BY"
                                                  : "SORT BY after DISTRIBUTE BY");
    }
    if (!is_clustered && (hl_accept(parser, "ORDER BY") || hl_accept(parser, "SORT BY"))) {
        window->order = hl_parse_sort_keys(parser);
    }
}

HlAstWindow *hl_parse_window(HlParser *parser) {
    HlAstWindow *window = HL_NEW(parser->arena, HlAstWindow);
    window->span = hl_peek(parser, 0).span;
    bool is_parenthesized = hl_accept(parser, "(");
    if (!is_parenthesized || (hl_at_name(parser, 0) && !hl_at_ahead(parser, 1, "BY"))) {
        window->base = hl_parse_name(parser, "a window");
    }
    if (!is_parenthesized) {
        return window;
    }
    hl_parse_partitioning(parser, window);
    window->has_frame = hl_at(parser, "ROWS") || hl_at(parser, "RANGE");
    if (window->has_frame) {
        window->frame = parse_frame(parser);
    }
    hl_expect(parser, ")");
    return window;
}
