#include "functions/builtins.h"

#include "base/map.h"
#include "base/thread.h"

typedef struct {
    HlString name;
    HL_LIST(const HlFunction *) overloads;
} Entry;

/* Built on first use and kept for the life of the process. Signatures are parsed only when a
 * statement names their function, since start-up cannot afford all of them. */
static HlOnce once = HL_ONCE_INIT;
static HlArena *index_arena;
static HlMap entries_by_name;
static HL_LIST(Entry *) entries;

static void add_name(HlString name, const HlFunction *function) {
    Entry *entry = hl_map_get(&entries_by_name, name);
    if (!entry) {
        entry = HL_NEW(index_arena, Entry);
        entry->name = name;
        hl_map_put(&entries_by_name, index_arena, name, entry);
        HL_APPEND(index_arena, &entries, entry);
    }
    HL_APPEND(index_arena, &entry->overloads, function);
}

static void build_index(void) {
    index_arena = hl_arena_new(NULL);
    for (const HlFunction *const *family = hl_builtin_families; *family; family++) {
        for (const HlFunction *function = *family; function->signature; function++) {
            add_name(hl_function_name(function), function);
            HlString aliases = function->aliases ? hl_string(function->aliases) : (HlString){0};
            for (HlString alias; hl_string_split(&aliases, ' ', &alias);) {
                add_name(alias, function);
            }
        }
    }
}

HlStatus hl_builtins_find(HlArena *arena, const char *name, HlOverloads *overloads, HlError *err) {
    hl_once(&once, build_index);
    const Entry *entry = hl_map_get(&entries_by_name, hl_string(name));
    for (size_t i = 0; entry && i < entry->overloads.count; i++) {
        HlOverload overload = {.function = entry->overloads.items[i]};
        HL_TRY(hl_signature_parse(arena, overload.function->signature, &overload.signature, err));
        HL_APPEND(arena, overloads, overload);
    }
    return HL_OK;
}

void hl_builtins_list(HlArena *arena, HlNameList *names) {
    hl_once(&once, build_index);
    for (size_t i = 0; i < entries.count; i++) {
        if (!(entries.items[i]->overloads.items[0]->flags & HL_FUNCTION_INTERNAL)) {
            HL_APPEND(arena, names, hl_string_to_text(arena, entries.items[i]->name));
        }
    }
}
