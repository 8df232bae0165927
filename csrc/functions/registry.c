#include "functions/registry.h"

#include "base/suggest.h"
#include "functions/foreign.h"

/* Counted, because an open result may outlive DROP FUNCTION. */
typedef struct UserFunction {
    struct UserFunction *next;
    HlArena *arena;
    size_t references;
    const char *name;
    HlOverloads overloads;
} UserFunction;

struct HlRegistry {
    UserFunction *functions;
};

static void release(void *resource) {
    UserFunction *function = resource;
    if (--function->references == 0) {
        hl_arena_free(function->arena);
    }
}

static void release_all(void *resource) {
    HlRegistry *registry = resource;
    while (registry->functions) {
        hl_registry_remove(registry, registry->functions->name);
    }
}

HlRegistry *hl_registry_new(HlArena *arena) {
    HlRegistry *registry = HL_NEW(arena, HlRegistry);
    hl_arena_defer(arena, release_all, registry);
    return registry;
}

static UserFunction **find_link(HlRegistry *registry, const char *name) {
    UserFunction **link = &registry->functions;
    while (*link && !hl_text_equals((*link)->name, name)) {
        link = &(*link)->next;
    }
    return link;
}

HlStatus hl_registry_add(HlRegistry *registry, const char *name, HlUdfHandle handle, HlError *err) {
    HlArena *arena = hl_arena_new(NULL);
    hl_arena_defer(arena, handle.release, handle.owner);
    UserFunction *function = HL_NEW(arena, UserFunction);
    *function = (UserFunction){
        .arena = arena, .references = 1, .name = hl_string_to_lower_text(arena, hl_string(name))};
    if (hl_foreign_overloads(arena, handle.udf, &function->overloads, err) != HL_OK) {
        release(function);
        return hl_error_append(err, " of function %s", name);
    }
    hl_registry_remove(registry, function->name);
    function->next = registry->functions;
    registry->functions = function;
    return HL_OK;
}

bool hl_registry_remove(HlRegistry *registry, const char *name) {
    UserFunction **link = find_link(registry, name);
    UserFunction *function = *link;
    if (!function) {
        return false;
    }
    *link = function->next;
    release(function);
    return true;
}

HlStatus hl_registry_list(HlRegistry *registry, HlArena *arena, HlNameList *names, HlError *) {
    for (const UserFunction *function = registry->functions; function; function = function->next) {
        HL_APPEND(arena, names, function->name);
    }
    hl_builtins_list(arena, names);
    return HL_OK;
}

static HlStatus fail_to_find(HlRegistry *registry, HlArena *arena, const char *name, HlError *err) {
    HlNameList names = {0};
    HL_TRY(hl_registry_list(registry, arena, &names, err));
    (void)hl_fail(err, HL_ERROR_NO_FUNCTION, "Invalid function %s", name);
    return hl_suggest_from(name, &names, err);
}

HlStatus hl_registry_find(HlRegistry *registry, HlArena *arena, const HlEnvironment *,
                          const char *database, const char *name, HlOverloads *overloads,
                          HlError *err) {
    name = database ? hl_arena_printf(arena, "%s.%s", database, name) : name;
    UserFunction *function = *find_link(registry, name);
    if (function) {
        function->references++;
        hl_arena_defer(arena, release, function);
        *overloads = function->overloads;
        return HL_OK;
    }
    *overloads = (HlOverloads){0};
    HL_TRY(hl_builtins_find(arena, name, overloads, err));
    return overloads->count > 0 ? HL_OK : fail_to_find(registry, arena, name, err);
}
