#include "syntax/lexer.h"
#include "syntax/session_command.h"

/* A word ends at a space, unless it is in quotes. */
static HlString take_word(HlString *rest) {
    *rest = hl_string_trim(*rest);
    bool is_quoted = rest->length > 1 && (rest->data[0] == '\'' || rest->data[0] == '"');
    size_t close = is_quoted ? hl_string_find(*rest, (HlString){rest->data, 1}, 1) : HL_NOT_FOUND;
    size_t end = 0;
    while (end < rest->length && !hl_is_space(rest->data[end])) {
        end++;
    }
    HlString word = close == HL_NOT_FOUND ? hl_string_slice(*rest, 0, end)
                                          : hl_string_slice(*rest, 1, close);
    *rest = hl_string_skip(*rest, close == HL_NOT_FOUND ? end : close + 1);
    return word;
}

static HlNameList take_words(HlArena *arena, HlString rest) {
    HlNameList words = {0};
    while (hl_string_trim(rest).length > 0) {
        HL_APPEND(arena, &words, hl_string_to_text(arena, take_word(&rest)));
    }
    return words;
}

static void parse_set(HlArena *arena, HlString rest, HlAstSessionCommand *command) {
    size_t equals = hl_string_find(rest, HL_LITERAL("="), 0);
    HlString key = hl_string_trim(hl_string_slice(rest, 0, hl_min(equals, rest.length)));
    if (equals != HL_NOT_FOUND) {
        command->value = hl_string_to_text(arena, hl_string_trim(hl_string_skip(rest, equals + 1)));
    }
    if (command->value || (key.length > 0 && !hl_string_equals(key, HL_LITERAL("-v")))) {
        command->key = hl_string_to_text(arena, key);
    }
}

static bool take_resource_kind(HlString *rest, HlResourceKind *kind) {
    static const char *const words[] = {"jar", "jars", "file", "files", "archive", "archives"};
    HlString word = take_word(rest);
    for (size_t i = 0; i < HL_COUNT_OF(words); i++) {
        if (hl_string_equals_ignoring_case(word, words[i])) {
            *kind = (HlResourceKind)(i / 2);
            return true;
        }
    }
    return false;
}

/* Without a final semicolon, or the comment that may follow it. */
static HlString without_terminator(HlString text) {
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == ';' && hl_skip_blanks(text, i + 1) == text.length) {
            return hl_string_slice(text, 0, i);
        }
    }
    return text;
}

HlStatus hl_parse_session_command(HlArena *arena, HlString text, HlAstSessionCommand **command,
                                  HlError *err) {
    size_t start = hl_skip_blanks(text, 0);
    size_t end = start;
    while (end < text.length && !hl_is_space(text.data[end]) && text.data[end] != ';') {
        end++;
    }
    HlString verb = hl_string_slice(text, start, end);
    HlString rest = hl_string_skip(text, end);
    HlAstSessionCommand parsed = {0};
    *command = NULL;
    if (hl_string_equals_ignoring_case(verb, "set")) {
        parse_set(arena, without_terminator(rest), &parsed);
    } else if (hl_string_equals_ignoring_case(verb, "reset")) {
        parsed = (HlAstSessionCommand){.kind = HL_COMMAND_RESET,
                                       .arguments = take_words(arena, without_terminator(rest))};
    } else if (hl_string_equals_ignoring_case(verb, "add")) {
        parsed.kind = HL_COMMAND_ADD;
        bool has_kind = take_resource_kind(&rest, &parsed.resource);
        parsed.arguments = take_words(arena, without_terminator(rest));
        if (!has_kind || parsed.arguments.count == 0) {
            return hl_fail_at(err, HL_ERROR_SYNTAX,
                              (HlSpan){(uint32_t)start, (uint32_t)verb.length},
                              "ADD takes JAR, FILE or ARCHIVE, and then one or more paths");
        }
    } else {
        return HL_OK;
    }
    *command = hl_arena_copy(arena, &parsed, sizeof parsed);
    return HL_OK;
}
