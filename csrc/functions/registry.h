/* The functions that one connection can call. A name means, in this order: a temporary function, a
 * permanent one that is loaded already, a built-in, a permanent one, or one from an installed
 * package. */
#pragma once

#include "catalog/function.h"
#include "functions/builtins.h"

typedef enum HlFunctionOrigin {
    HL_ORIGIN_BUILTIN,
    HL_ORIGIN_TEMPORARY,
    HL_ORIGIN_PERSISTENT,
    HL_ORIGIN_INSTALLED,
} HlFunctionOrigin;

typedef struct HlFunctionEntry {
    HlFunctionOrigin origin;
    HlStoredFunction
        definition; /* Only a permanent one has a database, and not all have a class. */
    const char *language;
    HlOverloads overloads;
} HlFunctionEntry;

/* Where a registry finds the functions that it has not been given. */
typedef struct HlFunctionSources {
    const HlHost *host;
    HlCatalog *catalog;
    HlStatus (*load)(void *context, HlArena *arena, const HlStoredFunction *definition,
                     HlUdfHandle *loaded, HlError *err);
    void *context;
} HlFunctionSources;

typedef struct HlRegistry HlRegistry;

/* The arena releases the registry's functions. */
HlRegistry *hl_registry_new(HlArena *arena, HlFunctionSources sources);

/* Replaces a function of the same name. Copies the definition, and takes the handle even on
 * failure. */
HlStatus hl_registry_add(HlRegistry *registry, HlFunctionOrigin origin,
                         const HlStoredFunction *definition, HlUdfHandle handle, HlError *err);
/* Unloads a function. False if it was not loaded. A temporary one has a null `database`. */
bool hl_registry_remove(HlRegistry *registry, const char *database, const char *name);
/* Unloads all but the temporary functions, so that each is read again when it is next called. */
void hl_registry_reload(HlRegistry *registry);

typedef HL_LIST(const HlFunctionEntry *) HlFunctionEntryList;

/* The users' functions that statements have looked up and still hold. */
HlFunctionEntryList hl_registry_in_use(const HlRegistry *registry, HlArena *arena);
/* Appends every name that can be called, in no order and perhaps more than once. */
HlStatus hl_registry_list(HlRegistry *registry, HlArena *arena, HlNameList *names, HlError *err);
/* Null if there is none. It stays loaded until `arena` is freed. */
const HlFunctionEntry *hl_registry_find_temporary(HlRegistry *registry, HlArena *arena,
                                                  const char *name);
/* `*entry` is null if there is no such function. It stays loaded until `arena` is freed. */
HlStatus hl_registry_look_up(HlRegistry *registry, HlArena *arena, const char *current_database,
                             const char *database, const char *name, const HlFunctionEntry **entry,
                             HlError *err);
/* The same, but fails if there is none. */
HlStatus hl_registry_find(HlRegistry *registry, HlArena *arena, const HlEnvironment *environment,
                          const char *database, const char *name, HlOverloads *overloads,
                          HlError *err);
