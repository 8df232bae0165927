#include "syntax/raw_command.h"

#include "syntax/lexer.h"

HlRawCommand hl_raw_command(HlString text) {
    size_t start = hl_skip_blanks(text, 0);
    size_t end = start;
    while (end < text.length && !hl_is_space(text.data[end]) && text.data[end] != ';') {
        end++;
    }
    return (HlRawCommand){hl_string_slice(text, start, end),
                          {(uint32_t)start, (uint32_t)(end - start)},
                          hl_string_skip(text, end)};
}

HlString hl_raw_without_terminator(HlString text) {
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] == ';' && hl_skip_blanks(text, i + 1) == text.length) {
            return hl_string_slice(text, 0, i);
        }
    }
    return text;
}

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

HlNameList hl_raw_words(HlArena *arena, HlString text) {
    HlNameList words = {0};
    for (HlString rest = hl_raw_without_terminator(text); hl_string_trim(rest).length > 0;) {
        HL_APPEND(arena, &words, hl_string_to_text(arena, take_word(&rest)));
    }
    return words;
}
