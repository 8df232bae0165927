/* Whole scripts, from the lexer through the binder and the optimizer to their rows. */
#include "session.h"
#include "syntax/lexer.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

enum { MAX_COPIED_TOKENS = 8 };

/* Put in place of an operand. */
static const char *const edge_values[] = {
    "NULL",
    "0",
    "-1",
    "2147483647",
    "-2147483648",
    "9223372036854775807L",
    "(-9223372036854775807L - 1)",
    "127Y",
    "1e308",
    "(1e308 * 10 - 1e308 * 10)",
    "0.5",
    "1e-38BD",
    "99999999999999999999999999999999999999BD",
    "''",
    "'é😀'",
    "unhex('ff')",
    "true",
    "DATE '0001-01-01'",
    "TIMESTAMP '9999-12-31 23:59:59.999999999'",
    "INTERVAL '2147483647' DAY",
    "INTERVAL '-178956970' YEAR",
    "array()",
    "array(NULL, 1)",
    "map()",
    "map('k', array(1))",
    "struct(1, NULL)",
    "create_union(0, 1)",
    "cast('x' AS char(3))",
    "cast(NULL AS string)",
    "count(*)",
    "rank() OVER ()",
    "(SELECT max(a) FROM t)",
    "*",
    "a",
    "s",
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static HlConnection *connection;
    connection = connection ? connection : fuzz_connect(fuzz_tables);
    bool is_changed = false;
    HlString sql;
    for (size_t position = 0;
         hl_script_next((HlString){(const char *)data, size}, &position, &sql);) {
        FuzzOutcome outcome = fuzz_run(connection, sql);
        is_changed |= !outcome.has_failed && !outcome.has_rows;
    }
    if (is_changed) { /* So that each input can be replayed on its own. */
        hl_connection_close(connection);
        connection = NULL;
    }
    return 0;
}

static size_t draw(unsigned *seed, size_t count) {
    *seed = (*seed * 1103515245) + 12345;
    return (*seed >> 8) % count;
}

static HlSpan draw_tokens(unsigned *seed, const HlTokenList *tokens, size_t most) {
    size_t first = draw(seed, tokens->count - 1);
    size_t last = hl_min(first + draw(seed, most), tokens->count - 2);
    return hl_span_join(tokens->items[first].span, tokens->items[last].span);
}

/* A literal, if one turns up soon. */
static HlSpan draw_operand(unsigned *seed, const HlTokenList *tokens) {
    HlToken token;
    do {
        token = tokens->items[draw(seed, tokens->count - 1)];
    } while (token.kind != HL_TOKEN_STRING && token.kind != HL_TOKEN_NUMBER && draw(seed, 8) > 0);
    return token.span;
}

static void mutate_tokens(HlString text, const HlTokenList *tokens, unsigned seed, HlBuffer *out) {
    HlSpan replaced = draw_operand(&seed, tokens);
    HlString replacement = hl_string(edge_values[draw(&seed, HL_COUNT_OF(edge_values))]);
    if (draw(&seed, 2)) {
        size_t most = 1 + draw(&seed, MAX_COPIED_TOKENS);
        HlSpan copied = draw_tokens(&seed, tokens, most);
        replaced = draw_tokens(&seed, tokens, most);
        replacement = (HlString){text.data + copied.offset, copied.length};
    }
    hl_buffer_append(out, text.data, replaced.offset);
    hl_buffer_printf(out, " %.*s ", HL_STRING_ARGS(replacement));
    hl_buffer_append_string(out, hl_string_skip(text, replaced.offset + replaced.length));
}

/* Changed bytes seldom get past the parser, so most changes are to whole tokens. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    HlBuffer out = {.arena = hl_arena_new(NULL)};
    HlString text = {(const char *)data, size};
    HlTokenList tokens = {0};
    HlError err;
    if (draw(&seed, 4) > 0 && hl_tokenize(out.arena, text, &tokens, &err) == HL_OK &&
        tokens.count > 1) {
        mutate_tokens(text, &tokens, seed, &out);
        size = hl_min(out.length, capacity);
        memcpy(data, out.data, size);
    } else {
        size = LLVMFuzzerMutate(data, size, capacity);
    }
    hl_arena_free(out.arena);
    return size;
}
