#include "functions/registry.h"

#include "base/suggest.h"
#include "functions/foreign.h"

/* Counted, because an open result may outlive DROP FUNCTION. */
typedef struct Loaded {
    struct Loaded *next;
    HlArena *arena;
    size_t references;
    HlFunctionEntry entry;
} Loaded;

struct HlRegistry {
    HlFunctionSources sources;
    Loaded *functions;
};

static void release(void *resource) {
    Loaded *function = resource;
    if (--function->references == 0) {
        hl_arena_free(function->arena);
    }
}

static void unlink_function(Loaded **link) {
    Loaded *function = *link;
    *link = function->next;
    release(function);
}

static void release_all(void *resource) {
    HlRegistry *registry = resource;
    while (registry->functions) {
        unlink_function(&registry->functions);
    }
}

HlRegistry *hl_registry_new(HlArena *arena, HlFunctionSources sources) {
    HlRegistry *registry = HL_NEW(arena, HlRegistry);
    registry->sources = sources;
    hl_arena_defer(arena, release_all, registry);
    return registry;
}

static bool is_same_text(const char *left, const char *right) {
    return left && right ? hl_text_equals(left, right) : left == right;
}

static Loaded **find_link(HlRegistry *registry, const char *database, const char *name) {
    Loaded **link = &registry->functions;
    while (*link && !(hl_text_equals((*link)->entry.definition.name, name) &&
                      is_same_text((*link)->entry.definition.database, database))) {
        link = &(*link)->next;
    }
    return link;
}

static const char *copy_text(HlArena *arena, const char *text) {
    return text ? hl_string_to_text(arena, hl_string(text)) : NULL;
}

static HlStoredFunction copy_definition(HlArena *arena, const HlStoredFunction *definition) {
    HlStoredFunction copy = {copy_text(arena, definition->database),
                             hl_string_to_lower_text(arena, hl_string(definition->name)),
                             copy_text(arena, definition->class_name)};
    for (size_t i = 0; i < definition->resources.count; i++) {
        HlProperty resource = definition->resources.items[i];
        HL_APPEND(arena, &copy.resources,
                  {copy_text(arena, resource.key), copy_text(arena, resource.value)});
    }
    return copy;
}

HlStatus hl_registry_add(HlRegistry *registry, HlFunctionOrigin origin,
                         const HlStoredFunction *definition, HlUdfHandle handle, HlError *err) {
    HlArena *arena = hl_arena_new(NULL);
    hl_arena_defer(arena, handle.release, handle.owner);
    Loaded *function = HL_NEW(arena, Loaded);
    *function = (Loaded){.arena = arena,
                         .references = 1,
                         .entry = {origin, copy_definition(arena, definition), handle.language}};
    if (hl_foreign_overloads(arena, handle.udf, &function->entry.overloads, err) != HL_OK) {
        release(function);
        return hl_error_append(err, " of function %s", definition->name);
    }
    hl_registry_remove(registry, definition->database, function->entry.definition.name);
    function->next = registry->functions;
    registry->functions = function;
    return HL_OK;
}

bool hl_registry_remove(HlRegistry *registry, const char *database, const char *name) {
    Loaded **link = find_link(registry, database, name);
    if (!*link) {
        return false;
    }
    unlink_function(link);
    return true;
}

void hl_registry_reload(HlRegistry *registry) {
    for (Loaded **link = &registry->functions; *link;) {
        if ((*link)->entry.origin == HL_ORIGIN_TEMPORARY) {
            link = &(*link)->next;
        } else {
            unlink_function(link);
        }
    }
}

HlFunctionEntryList hl_registry_in_use(const HlRegistry *registry, HlArena *arena) {
    HlFunctionEntryList entries = {0};
    for (const Loaded *function = registry->functions; function; function = function->next) {
        if (function->references > 1) {
            HL_APPEND(arena, &entries, &function->entry);
        }
    }
    return entries;
}

/* ---- Looking names up ---- */

static HlStatus list_installed(const HlHost *host, HlArena *arena, HlNameList *names,
                               HlError *err) {
    const char *lines = NULL;
    HL_TRY(host->list_installed(host->context, &lines, err));
    for (HlString rest = hl_string(lines), name; hl_string_split(&rest, '\n', &name);) {
        if (name.length > 0) {
            HL_APPEND(arena, names, hl_string_to_text(arena, name));
        }
    }
    return HL_OK;
}

HlStatus hl_registry_list(HlRegistry *registry, HlArena *arena, HlNameList *names, HlError *err) {
    for (const Loaded *function = registry->functions; function; function = function->next) {
        /* One that is named "class.method" stands in for Java, and no query can name it. */
        if (function->entry.origin == HL_ORIGIN_TEMPORARY &&
            !strchr(function->entry.definition.name, '.')) {
            HL_APPEND(arena, names, function->entry.definition.name);
        }
    }
    hl_builtins_list(arena, names);
    HL_TRY(hl_catalog_list_functions(registry->sources.catalog, arena, names, err));
    return list_installed(registry->sources.host, arena, names, err);
}

static const HlFunctionEntry *retain(HlArena *arena, Loaded *function) {
    if (!function) {
        return NULL;
    }
    function->references++;
    hl_arena_defer(arena, release, function);
    return &function->entry;
}

static HlStatus load(HlRegistry *registry, HlArena *arena, HlFunctionOrigin origin,
                     const HlStoredFunction *definition, HlError *err) {
    HlUdfHandle handle;
    HL_TRY(registry->sources.load(registry->sources.context, arena, definition, &handle, err));
    return hl_registry_add(registry, origin, definition, handle, err);
}

static bool is_same_definition(const HlStoredFunction *left, const HlStoredFunction *right) {
    bool is_same = hl_text_equals(left->class_name, right->class_name) &&
                   left->resources.count == right->resources.count;
    for (size_t i = 0; is_same && i < left->resources.count; i++) {
        is_same = hl_text_equals(left->resources.items[i].value, right->resources.items[i].value);
    }
    return is_same;
}

/* The metastore is asked every time, since another connection may have dropped or replaced it. */
static HlStatus find_permanent(HlRegistry *registry, HlArena *arena, const char *database,
                               const char *name, const HlFunctionEntry **entry, HlError *err) {
    HlStoredFunction *stored = NULL;
    HL_TRY(
        hl_catalog_find_function(registry->sources.catalog, arena, database, name, &stored, err));
    const Loaded *function = *find_link(registry, database, name);
    if (!stored) {
        hl_registry_remove(registry, database, name);
    } else if (!function || !is_same_definition(&function->entry.definition, stored)) {
        HL_TRY(load(registry, arena, HL_ORIGIN_PERSISTENT, stored, err));
    }
    *entry = retain(arena, *find_link(registry, database, name));
    return HL_OK;
}

static HlStatus find_builtin(HlArena *arena, const char *name, const HlFunctionEntry **entry,
                             HlError *err) {
    HlFunctionEntry builtin = {HL_ORIGIN_BUILTIN, {.name = name}, "C"};
    HL_TRY(hl_builtins_find(arena, name, &builtin.overloads, err));
    *entry = builtin.overloads.count > 0 ? hl_arena_copy(arena, &builtin, sizeof builtin) : NULL;
    return HL_OK;
}

static HlStatus find_installed(HlRegistry *registry, HlArena *arena, const char *name,
                               const HlFunctionEntry **entry, HlError *err) {
    HlNameList names = {0};
    HL_TRY(list_installed(registry->sources.host, arena, &names, err));
    if (hl_names_find(&names, name) != HL_NOT_FOUND) {
        HL_TRY(load(registry, arena, HL_ORIGIN_INSTALLED, &(HlStoredFunction){.name = name}, err));
    }
    *entry = retain(arena, *find_link(registry, NULL, name));
    return HL_OK;
}

const HlFunctionEntry *hl_registry_find_temporary(HlRegistry *registry, HlArena *arena,
                                                  const char *name) {
    Loaded *found = *find_link(registry, NULL, name);
    return found && found->entry.origin == HL_ORIGIN_TEMPORARY ? retain(arena, found) : NULL;
}

HlStatus hl_registry_look_up(HlRegistry *registry, HlArena *arena, const char *current_database,
                             const char *database, const char *name, const HlFunctionEntry **entry,
                             HlError *err) {
    if (database) {
        return find_permanent(registry, arena, database, name, entry, err);
    }
    Loaded *unqualified = *find_link(registry, NULL, name);
    *entry = hl_registry_find_temporary(registry, arena, name);
    if (!*entry && *find_link(registry, current_database, name)) {
        HL_TRY(find_permanent(registry, arena, current_database, name, entry, err));
    }
    if (!*entry) {
        HL_TRY(find_builtin(arena, name, entry, err));
    }
    if (!*entry) {
        HL_TRY(find_permanent(registry, arena, current_database, name, entry, err));
    }
    if (!*entry) {
        *entry = retain(arena, unqualified);
    }
    return *entry ? HL_OK : find_installed(registry, arena, name, entry, err);
}

static HlStatus fail_to_find(HlRegistry *registry, HlArena *arena, const char *name, HlError *err) {
    HlNameList names = {0};
    HL_TRY(hl_registry_list(registry, arena, &names, err));
    (void)hl_fail(err, HL_ERROR_NO_FUNCTION, "Invalid function %s", name);
    for (size_t i = 0; i < names.count; i++) {
        const char *dot = strchr(names.items[i], '.');
        if (dot && hl_text_equals(dot + 1, name)) {
            return hl_error_append(err, "; did you mean %s?", names.items[i]);
        }
    }
    return hl_suggest_from(name, &names, err);
}

HlStatus hl_registry_find(HlRegistry *registry, HlArena *arena, const HlEnvironment *environment,
                          const char *database, const char *name, HlOverloads *overloads,
                          HlError *err) {
    const HlFunctionEntry *entry = NULL;
    HL_TRY(
        hl_registry_look_up(registry, arena, environment->database, database, name, &entry, err));
    if (!entry) {
        return fail_to_find(registry, arena,
                            database ? hl_arena_printf(arena, "%s.%s", database, name) : name, err);
    }
    *overloads = entry->overloads;
    return HL_OK;
}
