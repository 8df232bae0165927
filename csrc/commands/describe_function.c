#include "commands/describe_function.h"

#include "binder/macro.h"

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

static void write_summary(HlString summary, bool is_extended, HlBuffer *out) {
    HlString brief = {0};
    hl_string_split(&summary, '\f', &brief);
    hl_buffer_append_string(out, brief);
    if (is_extended && summary.length > 0) {
        hl_buffer_printf(out, "\n%.*s", HL_STRING_ARGS(summary));
    }
}

static void write_description(const HlOverloads *overloads, const char *name, bool is_extended,
                              HlBuffer *out) {
    const HlFunction *first = overloads->items[0].function;
    if (first->summary) {
        write_summary(hl_string(first->summary), is_extended, out);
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

static const char *kind_of(const HlFunction *function) {
    if (function->aggregate) {
        return "aggregate";
    }
    if (function->flags & HL_FUNCTION_PARTITIONED) {
        return "partitioned table";
    }
    if (function->window) {
        return "window";
    }
    return function->flags & HL_FUNCTION_TABLE ? "table" : "scalar";
}

static void write_origin(const HlFunctionEntry *entry, HlBuffer *out) {
    static const char *const origins[] = {"BUILTIN", "TEMPORARY", "PERSISTENT", "INSTALLED"};
    if (entry->definition.class_name) {
        hl_buffer_printf(out, "\nFunction class:%s", entry->definition.class_name);
    }
    hl_buffer_printf(out, "\nFunction type:%s\nKind:%s\nLanguage:%s", origins[entry->origin],
                     kind_of(entry->overloads.items[0].function), entry->language);
    for (size_t i = 0; i < entry->definition.resources.count; i++) {
        hl_buffer_printf(out, "\nResource:%s", entry->definition.resources.items[i].value);
    }
}

HlStatus hl_describe_function(HlStatement *statement, const HlAstFunctionCommand *command,
                              HlError *err) {
    HlArena *arena = statement->arena;
    HlQualifiedName name = command->name;
    const char *shown = name.database ? hl_arena_printf(arena, "%s.%s", name.database, name.name)
                                      : name.name;
    const HlFunctionEntry *entry = NULL;
    HL_TRY(hl_registry_look_up(statement->session->registry, arena, statement->session->database,
                               name.database, name.name, &entry, err));
    HlBuffer out = {.arena = arena};
    const HlMacro *macro = name.database ? NULL
                                         : hl_macro_find(statement->session->macros, name.name);
    if (macro) {
        hl_buffer_printf(&out, "%s%s", macro->name, macro->definition);
    } else if (entry) {
        write_description(&entry->overloads, shown, command->is_extended, &out);
    } else {
        hl_buffer_printf(&out, "Function '%s' does not exist.", shown);
    }
    if (entry && !macro && command->is_extended) {
        write_origin(entry, &out);
    }
    HlNameList lines = {0};
    HlString text = hl_string(hl_buffer_text(&out));
    for (HlString line; hl_string_split(&text, '\n', &line);) {
        HL_APPEND(arena, &lines, hl_string_to_text(arena, line));
    }
    hl_statement_show(statement, (const char *[]){"tab_name"}, 1, &lines);
    return HL_OK;
}
