#include "commands/describe_function.h"

static void write_synonyms(const HlFunction *function, const char *name, HlBuffer *out) {
    const char *lead = "\nSynonyms: ";
    HlString names =
        hl_string(hl_arena_printf(out->arena, "%.*s %s", HL_STRING_ARGS(hl_function_name(function)),
                                  function->aliases ? function->aliases : ""));
    for (HlString other; hl_string_split(&names, ' ', &other);) {
        if (other.length > 0 && !hl_string_equals(other, hl_string(name))) {
            hl_buffer_printf(out, "%s%.*s", lead, HL_STRING_ARGS(other));
            lead = ", ";
        }
    }
}

static void write_description(const HlOverloads *overloads, const char *name, bool is_extended,
                              HlBuffer *out) {
    const HlFunction *first = overloads->items[0].function;
    if (first->summary) {
        hl_buffer_append_text(out, first->summary);
    } else {
        hl_buffer_printf(out, "There is no documentation for function '%s'", name);
    }
    for (size_t i = 0; i < overloads->count; i++) {
        const HlFunction *function = overloads->items[i].function;
        hl_buffer_printf(out, "\n%s%s", name,
                         function->signature + hl_function_name(function).length);
    }
    if (!is_extended) {
        return;
    }
    write_synonyms(first, name, out);
    if (first->example.sql) {
        hl_buffer_printf(out, "\nExample:\n  > SELECT %s;\n  %s", first->example.sql,
                         first->example.result);
    }
}

HlStatus hl_describe_function(HlStatement *statement, const HlAstFunctionCommand *command,
                              HlError *err) {
    HlArena *arena = statement->arena;
    HlBuffer out = {.arena = arena};
    HlOverloads overloads;
    if (hl_registry_find(statement->session->registry, arena, &statement->environment,
                         command->name.database, command->name.name, &overloads, err) == HL_OK) {
        write_description(&overloads, command->name.name, command->is_extended, &out);
    } else {
        hl_buffer_printf(&out, "Function '%s' does not exist.", command->name.name);
    }
    HlNameList lines = {0};
    HlString text = hl_string(hl_buffer_text(&out));
    for (HlString line; hl_string_split(&text, '\n', &line);) {
        HL_APPEND(arena, &lines, hl_string_to_text(arena, line));
    }
    hl_statement_show(statement, (const char *[]){"tab_name"}, 1, &lines);
    return HL_OK;
}
