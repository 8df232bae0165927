#include "syntax/raw_command.h"
#include "syntax/session_command.h"

static void parse_set(HlArena *arena, HlString rest, HlAstSessionCommand *command) {
    HlRawCommand first = hl_raw_command(rest);
    HlRawCommand second = hl_raw_command(first.rest);
    if (hl_string_equals_ignoring_case(first.verb, "time") &&
        hl_string_equals_ignoring_case(second.verb, "zone")) {
        command->key = "hive.local.time.zone";
        command->value = hl_string_to_text(arena, hl_string_trim(second.rest));
        return;
    }
    size_t equals = hl_string_find(rest, HL_LITERAL("="), 0);
    HlString key = hl_string_trim(hl_string_slice(rest, 0, hl_min(equals, rest.length)));
    if (equals != HL_NOT_FOUND) {
        command->value = hl_string_to_text(arena, hl_string_trim(hl_string_skip(rest, equals + 1)));
    }
    if (command->value || (key.length > 0 && !hl_string_equals(key, HL_LITERAL("-v")))) {
        command->key = hl_string_to_text(arena, key);
    }
}

HlStatus hl_parse_session_command(HlArena *arena, HlString text, HlAstSessionCommand **command,
                                  HlError *) {
    HlRawCommand raw = hl_raw_command(text);
    HlAstSessionCommand parsed = {0};
    *command = NULL;
    if (hl_string_equals_ignoring_case(raw.verb, "set")) {
        parse_set(arena, hl_raw_without_terminator(raw.rest), &parsed);
    } else if (hl_string_equals_ignoring_case(raw.verb, "reset")) {
        parsed = (HlAstSessionCommand){.kind = HL_COMMAND_RESET,
                                       .arguments = hl_raw_words(arena, raw.rest)};
    } else {
        return HL_OK;
    }
    *command = hl_arena_copy(arena, &parsed, sizeof parsed);
    return HL_OK;
}
