/* Text keys with text values, in the order first set: settings, and a table's properties. */
#pragma once

#include "base/string.h"

typedef struct HlProperty {
    const char *key;
    const char *value;
} HlProperty;

typedef HL_LIST(HlProperty) HlProperties;

/* `fallback`, which may be null, if the key is absent. */
const char *hl_properties_get(const HlProperties *properties, const char *key,
                              const char *fallback);
bool hl_properties_get_boolean(const HlProperties *properties, const char *key, bool fallback);
/* Copies both strings into the arena. */
void hl_properties_set(HlProperties *properties, HlArena *arena, const char *key,
                       const char *value);
void hl_properties_set_all(HlProperties *properties, HlArena *arena, const HlProperties *others);
void hl_properties_remove(HlProperties *properties, const char *key);
