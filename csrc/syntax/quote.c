#include "syntax/quote.h"

#include "base/buffer.h"
#include "syntax/lexer.h"

bool hl_quoting_is(const HlProperties *settings, const char *style) {
    return hl_string_equals_ignoring_case(
        hl_string(hl_properties_get(settings, "hive.support.quoted.identifiers", "column")), style);
}

/* Gives the position after the name whose double quote is at `start`. */
static size_t requote_name(HlString text, size_t start, HlBuffer *out) {
    hl_buffer_append_byte(out, '`');
    for (size_t i = start + 1; i < text.length; i++) {
        if (text.data[i] == '"' && (++i == text.length || text.data[i] != '"')) {
            hl_buffer_append_byte(out, '`');
            return i;
        }
        hl_buffer_append_repeated(out, text.data[i], text.data[i] == '`' ? 2 : 1);
    }
    return text.length;
}

HlString hl_requote_names(HlArena *arena, HlString statement) {
    HlBuffer out = {.arena = arena};
    for (size_t start = 0, end = 0; start < statement.length; start = end) {
        char first = statement.data[start];
        if (first == '"') {
            end = requote_name(statement, start, &out);
            continue;
        }
        end = (first == '\'' || first == '`' ? hl_skip_quoted : hl_skip_blanks)(statement, start);
        end = hl_max(end, start + 1);
        hl_buffer_append_string(&out, hl_string_slice(statement, start, end));
    }
    return (HlString){hl_buffer_text(&out), out.length};
}

const char *hl_quote_name(HlArena *arena, const char *name) {
    HlBuffer quoted = {.arena = arena};
    hl_buffer_append_byte(&quoted, '`');
    for (; *name; name++) {
        hl_buffer_append_repeated(&quoted, *name, *name == '`' ? 2 : 1);
    }
    hl_buffer_append_byte(&quoted, '`');
    return hl_buffer_text(&quoted);
}

const char *hl_quote_names(HlArena *arena, const HlNameList *names, const char *separator) {
    HlBuffer list = {.arena = arena};
    for (size_t i = 0; i < names->count; i++) {
        hl_buffer_printf(&list, "%s%s", i > 0 ? separator : "",
                         hl_quote_name(arena, names->items[i]));
    }
    return hl_buffer_text(&list);
}

const char *hl_escape_text(HlArena *arena, const char *text, char quote) {
    static const char controls[] = "\b\t\n\r";
    HlBuffer escaped = {.arena = arena};
    for (; *text; text++) {
        const char *control = strchr(controls, *text);
        if (control || *text == '\\' || *text == quote) {
            hl_buffer_printf(&escaped, "\\%c", control ? "btnr"[control - controls] : *text);
        } else if ((unsigned char)*text < ' ') {
            hl_buffer_printf(&escaped, "\\u%04X", *text);
        } else {
            hl_buffer_append_byte(&escaped, *text);
        }
    }
    return hl_buffer_text(&escaped);
}

const char *hl_quote_string(HlArena *arena, const char *text) {
    return hl_arena_printf(arena, "'%s'", hl_escape_text(arena, text, '\''));
}
