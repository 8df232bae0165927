/* The functions that one connection can call: its own, and behind them the built-ins. */
#pragma once

#include "functions/builtins.h"

typedef struct HlRegistry HlRegistry;

/* The arena releases the registry's functions. */
HlRegistry *hl_registry_new(HlArena *arena);

/* Replaces a function of the same name. Takes the handle, even on failure. */
HlStatus hl_registry_add(HlRegistry *registry, const char *name, HlUdfHandle handle, HlError *err);
/* False if the connection has no such function. */
bool hl_registry_remove(HlRegistry *registry, const char *name);

/* Appends every name that can be called, in no order and perhaps more than once. */
HlStatus hl_registry_list(HlRegistry *registry, HlArena *arena, HlNameList *names, HlError *err);
/* Fails if there is no such function. It stays loaded until `arena` is freed. */
HlStatus hl_registry_find(HlRegistry *registry, HlArena *arena, const HlEnvironment *environment,
                          const char *database, const char *name, HlOverloads *overloads,
                          HlError *err);
