/* HiveQL's tokens. */
#pragma once

#include "base/string.h"

enum { HL_MAX_STATEMENT_SIZE = 256 << 20 };

typedef enum HlTokenKind {
    HL_TOKEN_END,
    HL_TOKEN_WORD,        /* A keyword or a plain name. */
    HL_TOKEN_QUOTED_NAME, /* In backquotes. */
    HL_TOKEN_STRING,      /* In single or double quotes. */
    HL_TOKEN_NUMBER,      /* With its suffix, if any. */
    HL_TOKEN_SYMBOL,
} HlTokenKind;

typedef struct HlToken {
    HlTokenKind kind;
    HlSpan span;
} HlToken;

typedef HL_LIST(HlToken) HlTokenList;

/* The last token is always HL_TOKEN_END. Comments and hints are dropped. */
HlStatus hl_tokenize(HlArena *arena, HlString text, HlTokenList *tokens, HlError *err);
/* Where the first token at or after `position` starts. */
size_t hl_skip_blanks(HlString text, size_t position);
/* What follows the string or name whose quote is at `start`; or `start`, if it is never closed. */
size_t hl_skip_quoted(HlString text, size_t start);

/* What a token, given with its quotes, stands for. The result has a terminator. */
HlString hl_unescape_string(HlArena *arena, HlString token);
const char *hl_unescape_name(HlArena *arena, HlString token);

bool hl_word_is_reserved(HlString word);
/* Adds to an error the keyword that `word` may be a slip for. False if there is none. */
bool hl_suggest_keyword(HlString word, HlError *err);
