/* Cutting a script into statements. */
#include "syntax/lexer.h"
#include "syntax/raw_command.h"

/* These take paths and free text, in which a star after a slash or a lone quote means nothing. */
static bool is_raw(HlString statement) {
    static const char *const verbs[] = {"set", "reset", "dfs", "add", "list", "source"};
    HlString verb = hl_raw_command(statement).verb;
    for (size_t i = 0; i < HL_COUNT_OF(verbs); i++) {
        if (hl_string_equals_ignoring_case(verb, verbs[i])) {
            return true;
        }
    }
    return statement.data[0] == '!';
}

/* What follows the character, comment or quoted text at `position`. */
static size_t step_over(HlString text, size_t position, bool is_raw_text) {
    char byte = text.data[position];
    size_t end = is_raw_text ? position : hl_skip_blanks(text, position);
    if (byte == '\'' || byte == '"' || byte == '`') {
        const char *line_end =
            is_raw_text ? memchr(text.data + position, '\n', text.length - position) : NULL;
        end = hl_skip_quoted(
            line_end ? hl_string_slice(text, 0, (size_t)(line_end - text.data)) : text, position);
        end = end == position && !is_raw_text
                  ? text.length
                  : end; /* The parser will say that it is never closed. */
    }
    return hl_max(end, position + 1);
}

bool hl_script_next(HlString script, size_t *position, HlString *statement) {
    size_t start = hl_skip_blanks(script, *position);
    while (start < script.length && script.data[start] == ';') {
        start = hl_skip_blanks(script, start + 1);
    }
    if (start == script.length) {
        return false;
    }
    bool is_raw_text = is_raw(hl_string_skip(script, start));
    size_t end = start;
    while (end < script.length && script.data[end] != ';') {
        end = step_over(script, end, is_raw_text);
    }
    *statement = hl_string_trim(hl_string_slice(script, start, end));
    *position = end;
    return true;
}
