#include "syntax/quote.h"

#include "base/buffer.h"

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
