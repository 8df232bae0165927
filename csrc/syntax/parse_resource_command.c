#include "syntax/raw_command.h"
#include "syntax/resource_command.h"

static size_t find_word(HlString word, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (hl_string_equals_ignoring_case(word, words[i])) {
            return i;
        }
    }
    return HL_NOT_FOUND;
}

HlStatus hl_parse_resource_command(HlArena *arena, HlString text, HlAstResourceCommand **command,
                                   HlError *err) {
    static const char *const verbs[] = {"add", "list", "delete"};
    static const char *const nouns[] = {"jar", "jars", "file", "files", "archive", "archives"};
    HlRawCommand raw = hl_raw_command(text);
    size_t verb = find_word(raw.verb, verbs, HL_COUNT_OF(verbs));
    *command = NULL;
    if (verb == HL_NOT_FOUND) {
        return HL_OK;
    }
    HlNameList words = hl_raw_words(arena, raw.rest);
    size_t noun = words.count > 0 ? find_word(hl_string(words.items[0]), nouns, HL_COUNT_OF(nouns))
                                  : HL_NOT_FOUND;
    if (noun == HL_NOT_FOUND && verb == HL_COMMAND_DELETE_RESOURCES) {
        return HL_OK; /* DELETE FROM. */
    }
    if (noun == HL_NOT_FOUND || (verb == HL_COMMAND_ADD_RESOURCES && words.count == 1)) {
        return hl_fail_at(err, HL_ERROR_SYNTAX, raw.span,
                          "%.*s takes JAR, FILE or ARCHIVE, and then paths",
                          HL_STRING_ARGS(raw.verb));
    }
    *command = HL_NEW(arena, HlAstResourceCommand);
    **command = (HlAstResourceCommand){(HlResourceCommandKind)verb,
                                       (HlResourceKind)(noun / 2),
                                       {words.items + 1, words.count - 1, words.count - 1}};
    return HL_OK;
}
