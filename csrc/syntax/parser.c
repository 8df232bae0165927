#include "syntax/parser.h"

#include "base/stack.h"
#include "types/number.h"

enum { MAX_SHOWN_LENGTH = 60, STACK_PER_LEVEL = 1024 };

static void give_up(HlParser *parser) {
    parser->failed = true;
    parser->position = parser->tokens.count - 1;
}

HlParser hl_parser_new(HlArena *arena, HlString text, HlError *err) {
    HlParser parser = {.arena = arena, .text = text, .err = err};
    if (hl_tokenize(arena, text, &parser.tokens, err) != HL_OK) {
        HL_APPEND(arena, &parser.tokens, {.kind = HL_TOKEN_END});
        give_up(&parser);
    }
    return parser;
}

HlStatus hl_parser_finish(HlParser *parser) {
    if (hl_peek(parser, 0).kind != HL_TOKEN_END) {
        hl_parser_expected(parser, "the end of the statement");
    }
    return parser->failed ? HL_FAILED : HL_OK;
}

HlToken hl_peek(const HlParser *parser, size_t ahead) {
    return parser->tokens.items[hl_min(parser->position + ahead, parser->tokens.count - 1)];
}

HlString hl_token_text(const HlParser *parser, HlToken token) {
    return (HlString){parser->text.data + token.span.offset,
                      token.kind == HL_TOKEN_END ? 0 : token.span.length};
}

HlToken hl_advance(HlParser *parser) {
    HlToken token = hl_peek(parser, 0);
    parser->position += token.kind != HL_TOKEN_END;
    return token;
}

HlSpan hl_span_since(const HlParser *parser, HlSpan start) {
    return parser->failed || parser->position == 0
               ? start
               : hl_span_join(start, parser->tokens.items[parser->position - 1].span);
}

const char *hl_parser_text_since(const HlParser *parser, HlSpan start) {
    HlSpan span = hl_span_since(parser, start);
    return parser->failed
               ? ""
               : hl_string_to_text(parser->arena,
                                   (HlString){parser->text.data + span.offset, span.length});
}

/* How many of the words come next; `*rest` is left at the first one that does not. */
static size_t match_words(const HlParser *parser, size_t ahead, const char **rest) {
    size_t count = 0;
    while (**rest) {
        HlString text = hl_token_text(parser, hl_peek(parser, ahead + count));
        const char *word = *rest;
        size_t length = 0;
        while (length < text.length && hl_to_upper(text.data[length]) == word[length]) {
            length++;
        }
        if (length == 0 || length < text.length || (word[length] != ' ' && word[length] != '\0')) {
            break;
        }
        *rest = word + length + (word[length] == ' ');
        count++;
    }
    return count;
}

bool hl_at_ahead(const HlParser *parser, size_t ahead, const char *words) {
    match_words(parser, ahead, &words);
    return *words == '\0';
}

bool hl_at(const HlParser *parser, const char *words) { return hl_at_ahead(parser, 0, words); }

bool hl_accept(HlParser *parser, const char *words) {
    size_t count = match_words(parser, 0, &words);
    parser->position += *words ? 0 : count;
    return *words == '\0';
}

void hl_expect(HlParser *parser, const char *words) {
    parser->position += match_words(parser, 0, &words);
    if (*words) {
        hl_parser_expected(
            parser, hl_is_letter(*words) ? words : hl_arena_printf(parser->arena, "'%s'", words));
    }
}

void hl_parser_fail(HlParser *parser, HlErrorKind kind, HlSpan span, const char *format, ...) {
    if (parser->failed) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    (void)hl_fail_list(parser->err, kind, format, arguments);
    va_end(arguments);
    parser->err->span = span;
    give_up(parser);
}

void hl_parser_expected(HlParser *parser, const char *what) {
    if (parser->failed) {
        return;
    }
    size_t position = parser->position;
    HlToken found = hl_peek(parser, 0);
    HlString shown = hl_token_text(parser, found);
    shown.length = hl_min(shown.length, MAX_SHOWN_LENGTH);
    if (found.kind == HL_TOKEN_END) {
        hl_parser_fail(parser, HL_ERROR_SYNTAX, found.span,
                       "expected %s, found the end of the statement", what);
    } else {
        const char *quote = found.kind == HL_TOKEN_STRING ? "" : "'";
        hl_parser_fail(parser, HL_ERROR_SYNTAX, found.span, "expected %s, found %s%.*s%s", what,
                       quote, HL_STRING_ARGS(shown), quote);
    }
    /* A misspelt keyword often passes for an alias, and then the error comes one token late. */
    for (size_t back = 0; back <= hl_min(position, 1); back++) {
        HlToken token = parser->tokens.items[position - back];
        if (token.kind == HL_TOKEN_WORD &&
            hl_suggest_keyword(hl_token_text(parser, token), parser->err)) {
            break;
        }
    }
}

void hl_parser_unsupported(HlParser *parser, const char *feature) {
    hl_parser_fail(parser, HL_ERROR_UNSUPPORTED, hl_peek(parser, 0).span,
                   "hivelite does not support %s", feature);
}

void hl_parser_refuse(HlParser *parser, const char *advice) {
    if (parser->is_statement) {
        hl_parser_fail(parser, HL_ERROR_SYNTAX, hl_peek(parser, 0).span, "in Hive, %s", advice);
    }
}

void hl_parser_check_stack(HlParser *parser, size_t levels) {
    if (!parser->failed && hl_stack_check(levels * STACK_PER_LEVEL, parser->err) != HL_OK) {
        give_up(parser);
    }
}

bool hl_parser_enter(HlParser *parser) {
    if (parser->depth >= HL_MAX_DEPTH) {
        hl_parser_fail(parser, HL_ERROR_SYNTAX, hl_peek(parser, 0).span,
                       "the statement nests more deeply than the limit of %d levels", HL_MAX_DEPTH);
    }
    hl_parser_check_stack(parser, 0);
    parser->depth += !parser->failed;
    return !parser->failed;
}

void hl_parser_leave(HlParser *parser) { parser->depth--; }

/* ---- Names and literals ---- */

bool hl_at_name(const HlParser *parser, size_t ahead) {
    HlToken token = hl_peek(parser, ahead);
    return token.kind == HL_TOKEN_QUOTED_NAME ||
           (token.kind == HL_TOKEN_WORD && !hl_word_is_reserved(hl_token_text(parser, token)));
}

const char *hl_parse_name(HlParser *parser, const char *what) {
    HlToken token = hl_peek(parser, 0);
    HlString text = hl_token_text(parser, token);
    if (!hl_at_name(parser, 0)) {
        if (token.kind == HL_TOKEN_WORD) {
            hl_parser_fail(
                parser, HL_ERROR_SYNTAX, token.span,
                "expected %s, found the reserved word '%.*s'; as a name, it needs backquotes", what,
                HL_STRING_ARGS(text));
        }
        hl_parser_expected(parser, what);
        return "";
    }
    if (token.kind == HL_TOKEN_QUOTED_NAME) {
        if (text.length == 2 || memchr(text.data, '\0', text.length)) {
            hl_parser_expected(parser, what);
        }
        text = hl_string(hl_unescape_name(parser->arena, text));
    } else if (text.data[0] == '_' && !hl_at_ahead(parser, 1, "(")) {
        hl_parser_refuse(parser, "a name that starts with an underscore needs backquotes");
    }
    hl_advance(parser);
    return hl_string_to_lower_text(parser->arena, text);
}

HlNameList hl_parse_names(HlParser *parser, const char *what) {
    HlNameList names = {0};
    do {
        HL_APPEND(parser->arena, &names, hl_parse_name(parser, what));
    } while (hl_accept(parser, ","));
    return names;
}

HlQualifiedName hl_parse_qualified_name(HlParser *parser, const char *what) {
    HlQualifiedName name = {.span = hl_peek(parser, 0).span};
    name.name = hl_parse_name(parser, what);
    if (hl_accept(parser, ".")) {
        name.database = name.name;
        name.name = hl_parse_name(parser, what);
    }
    name.span = hl_span_since(parser, name.span);
    return name;
}

HlString hl_parse_string(HlParser *parser) {
    if (hl_peek(parser, 0).kind != HL_TOKEN_STRING) {
        hl_parser_expected(parser, "a string in quotes");
        return HL_LITERAL("");
    }
    HlString first = hl_unescape_string(parser->arena, hl_token_text(parser, hl_advance(parser)));
    if (hl_peek(parser, 0).kind != HL_TOKEN_STRING) {
        return first;
    }
    HlBuffer joined = {.arena = parser->arena};
    hl_buffer_append_string(&joined, first);
    while (hl_peek(parser, 0).kind == HL_TOKEN_STRING) {
        hl_buffer_append_string(
            &joined, hl_unescape_string(parser->arena, hl_token_text(parser, hl_advance(parser))));
    }
    return (HlString){hl_buffer_text(&joined), joined.length};
}

const char *hl_parse_text(HlParser *parser) {
    HlSpan span = hl_peek(parser, 0).span;
    HlString text = hl_parse_string(parser);
    if (strlen(text.data) < text.length) {
        hl_parser_fail(parser, HL_ERROR_SYNTAX, span, "this string may not hold a NUL character");
    }
    return text.data;
}

int64_t hl_parse_count(HlParser *parser) {
    HlString text = hl_token_text(parser, hl_peek(parser, 0));
    int64_t count = 0;
    if (hl_peek(parser, 0).kind != HL_TOKEN_NUMBER || memchr(text.data, '.', text.length) ||
        !hl_parse_integer(text, &count)) {
        hl_parser_expected(parser, "a whole number");
    }
    hl_advance(parser);
    return count;
}

void hl_parse_properties(HlParser *parser, HlProperties *properties) {
    hl_expect(parser, "(");
    do {
        const char *key = hl_parse_text(parser);
        hl_expect(parser, "=");
        hl_properties_set(properties, parser->arena, key, hl_parse_text(parser));
    } while (hl_accept(parser, ","));
    hl_expect(parser, ")");
}
